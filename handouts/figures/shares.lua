-- Eleven elements shared among the devices 2, 0 and 3.
local draw = require("draw")
local p = draw.picture(240)
local SHARES = { { first = 0, length = 4, device = 2, tone = "blue" },
  { first = 4, length = 4, device = 0, tone = "green" }, { first = 8, length = 3, device = 3, tone = "violet" } }
local LEFT, CELL = 84, 39

p:label(2, 19, "elements")
p:label(2, 58, "the list")
p:label(2, 146, "the cards")
p:box(LEFT + 110, 124, 96, 44, "device 1\nnot listed", { tone = "faint", dashed = true })
for i, share in ipairs(SHARES) do
  local x, width = LEFT + share.first * CELL, share.length * CELL
  local card = LEFT + 110 * share.device
  p:cells(x, 4, CELL, 30, draw.range(share.length, function(j) return share.first + j end), share)
  p:bracket(x + 2, x + width - 2, 44, 1, ("devices[%d] = %d"):format(i - 1, share.device), share.tone)
  p:arrow({ x + width / 2, 70, card + 48, 123 }, share)
  p:box(card, 124, 96, 44, "device " .. share.device, { tone = share.tone, solid = true })
  p:arrow({ card + 48, 168, card + 48, 206 }, share)
end
p:box(LEFT, 206, 426, 30, "the host adds the three results")
return p

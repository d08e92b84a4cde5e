-- Each block leaves one partial sum, and a second launch adds those.
local draw = require("draw")
local p = draw.picture(246)
local TONES = { "blue", "green", "violet" }

p:heading(4, 40, "First\nlaunch")
p:label(4, 113, "partial")
p:heading(4, 178, "Second\nlaunch")
local x_of = p:cells(190, 100, 44, 26, { "", "", "", "?", "?", "?", "…" }, function(i)
  return { tone = TONES[i + 1] or "faint", solid = i < 3 }
end)
for block, tone in ipairs(TONES) do
  local x = 140 * block - 54
  p:box(x, 6, 128, 62, nil, { tone = tone })
  p:text(x + 64, 22, "block " .. block - 1, { size = 14 })
  p:cells(x + 8, 40, 14, 18, draw.range(8, function() return "" end), { tone = tone, solid = true })
  p:arrow({ x + 64, 68, x_of(block - 1), 99 }, { tone = tone })
  p:arrow({ x_of(block - 1), 126, x_of(block - 1), 158 }, { tone = tone })
end
p:bracket(324, 496, 134, 1, "never written: do not add", "red")
p:box(192, 158, 128, 40, "one block", { tone = "amber" })
p:arrow({ 256, 198, 256, 216 }, { tone = "amber" })
p:box(216, 216, 80, 26, "*result", { tone = "amber", solid = true, mono = true })
return p

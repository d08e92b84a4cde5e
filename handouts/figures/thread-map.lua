-- Three blocks of four threads over ten elements.
local draw = require("draw")
local p = draw.picture(208)
local LEFT, CELL, N = 106, 34, 10
local TONES = { "blue", "green", "violet" }
local function style(i) return { tone = i < N and TONES[i // 4 + 1] or "red" } end

for block = 0, 2 do
  local x = LEFT + block * 4 * CELL
  p:bracket(x + 2, x + 4 * CELL - 2, 28, -1, block, TONES[block + 1])
end
for row, name in ipairs({ "blockIdx.x", "threadIdx.x", "i" }) do
  p:text(LEFT - 8, 37 * row - 22, name, { anchor = "end", mono = true, size = 14 })
end
local x_of = p:cells(LEFT, 36, CELL, 30, draw.range(12, function(i) return i % 4 end), style)
for i = 0, 11 do
  p:text(x_of(i), 91, i, { tone = style(i).tone, bold = true })
  p:arrow({ x_of(i), 104, x_of(i), 136 }, { tone = style(i).tone, dashed = i >= N })
end
p:text(LEFT - 8, 153, "the array", { anchor = "end", size = 14 })
p:cells(LEFT, 138, CELL, 30, draw.range(N, function(i) return "[" .. i .. "]" end))
p:cells(LEFT + N * CELL, 138, CELL, 30, { "?", "?" }, { tone = "red", dashed = true, hollow = true })
p:bracket(LEFT + 2, LEFT + N * CELL - 2, 178, 1, "n = 10", "grey")
p:bracket(LEFT + N * CELL + 2, LEFT + 12 * CELL - 2, 178, 1, "not yours", "red")
return p

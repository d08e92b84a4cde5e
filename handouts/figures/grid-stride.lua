-- Two blocks of three threads looping over sixteen elements.
local draw = require("draw")
local p = draw.picture(176)
local CELL, GRID = 32, 6
local function style(i) return { tone = i % GRID < 3 and "blue" or "green", solid = i % GRID == 1 } end

local x_of = p:cells(4, 62, CELL, 30, draw.range(16), style)
for i = 0, 15 do
  p:text(x_of(i), 106, "t" .. i % GRID, { tone = style(i).tone, size = 14, bold = style(i).solid })
end
for turn = 0, 2 do
  p:bracket(6 + turn * GRID * CELL, 2 + math.min(16, (turn + 1) * GRID) * CELL, 126, 1, "turn " .. turn + 1, "grey")
end
for i = 1, 7, GRID do
  p:arrow({ x_of(i) + 5, 62, x_of(i) + 5, 36, x_of(i + GRID) - 5, 36, x_of(i + GRID) - 5, 61 }, { tone = "blue" })
  p:text(x_of(i + 3), 22, "+ 6, the size of the grid", { size = 14, tone = "blue" })
end
p:text(260, 164, "Threads t4 and t5 have no element on the last turn.", { size = 14, tone = "grey" })
return p

-- A thread's square of cells, fed by one column of A's tile and one row of B's.
local draw = require("draw")
local p = draw.picture(226)
local SIDE = 24

local function panel(x, title, rows, columns)
  local left, top = x + 80 - columns * SIDE / 2 + 16, 72 + (4 - rows) * SIDE / 2
  p:text(x + 80, 12, title, { bold = true })
  p:matrix(left - 32, top, SIDE, rows, 1, function() return { tone = "blue" }, "a" end)
  p:matrix(left, top - 32, SIDE, 1, columns, function() return { tone = "amber" }, "b" end)
  p:matrix(left, top, SIDE, rows, columns, function() return { tone = "green", solid = true } end)
  p:text(x + 80, 200, ("%d loads feed\n%d multiply-add%s"):format(rows + columns, rows * columns,
    rows > 1 and "s" or ""), { size = 14 })
end

panel(2, "One cell", 1, 1)
panel(176, "A column", 4, 1)
panel(354, "A square", 4, 4)
return p

-- A 2 x 3 matrix times a 3 x 2 one, and the first as it lies in memory.
local draw = require("draw")
local p = draw.picture(262)
local A = { { 1, 2, 3 }, { 4, 5, 6 } }
local B = { { 7, 8 }, { 9, 10 }, { 11, 12 } }
local C = { { 58, 64 }, { 139, 154 } }

local function matrix(x, title, values, tone_of)
  p:text(x + 19 * #values[1], 12, title, { bold = true })
  p:matrix(x, 85 - 19 * #values, 38, #values, #values[1], function(row, column)
    return { tone = tone_of(row, column) or "grey" }, values[row + 1][column + 1]
  end)
end

matrix(50, "A: m × k", A, function(row) return row == 1 and "blue" end)
p:text(196, 85, "×", { size = 22 })
matrix(228, "B: k × n", B, function(_, column) return column == 0 and "amber" end)
p:text(338, 85, "=", { size = 22 })
matrix(372, "C: m × n", C, function(row, column) return row == 1 and column == 0 and "green" end)

local function memory(x, title, values, tone_of)
  p:text(x + 114, 180, title, { bold = true })
  local x_of = p:cells(x, 198, 38, 32, values, function(i) return { tone = tone_of(i) or "grey" } end)
  for i = 0, 5 do
    p:text(x_of(i), 245, "[" .. i .. "]", { tone = "grey", size = 14 })
  end
end

memory(12, "A in memory", { 1, 2, 3, 4, 5, 6 }, function(i) return i >= 3 and "blue" end)
memory(280, "B in memory", { 7, 8, 9, 10, 11, 12 }, function(i) return i % 2 == 0 and "amber" end)
return p

-- Blocks of 4 x 4 threads over a matrix of 6 rows and 10 columns.
local draw = require("draw")
local p = draw.picture(262)
local LEFT, TOP, SIDE = 56, 48, 26

p:matrix(LEFT, TOP, SIDE, 8, 12, function(row, column)
  if row >= 6 or column >= 10 then
    return { tone = "red", hollow = true, dashed = true }
  end
  return { tone = "green", solid = row == 5 and column == 6 }
end)
for y = 0, 1 do
  p:text(LEFT - 14, TOP + (4 * y + 2) * SIDE, y, { tone = "blue", bold = true })
  for x = 0, 2 do
    p:box(LEFT + 4 * x * SIDE, TOP + 4 * y * SIDE, 4 * SIDE, 4 * SIDE, nil,
      { tone = "blue", hollow = true, width = 2.5 })
  end
end
for x = 0, 2 do
  p:text(LEFT + (4 * x + 2) * SIDE, TOP - 13, x, { tone = "blue", bold = true })
end
p:text(LEFT + 6 * SIDE, 12, "blockIdx.x", { mono = true, tone = "blue", size = 14 })
p:text(18, TOP + 4 * SIDE, ".y", { mono = true, tone = "blue", size = 14 })
p:arrow({ 382, 110, LEFT + 7 * SIDE, TOP + 5.3 * SIDE }, { tone = "ink" })
p:label(388, 92, "block (1, 1),\nthread (2, 1):\ncol 1 × 4 + 2 = 6\nrow 1 × 4 + 1 = 5")
p:arrow({ 382, 226, LEFT + 11.5 * SIDE, 226 }, { tone = "red" })
p:label(388, 226, "threads with\nno cell", "red")
return p

-- The parts of a GPU, with one multiprocessor enlarged.
local draw = require("draw")
local p = draw.picture(270)

p:box(2, 2, 288, 166, nil, { tone = "faint" })
p:heading(14, 20, "The chip")
p:matrix(14, 36, 44, 2, 6, function(row, column)
  return { tone = "green", solid = row == 0 and column == 5 }, "SM"
end)
p:box(15, 130, 262, 28, "L2 cache", { tone = "amber" })
for x = 40, 130, 10 do
  p:line({ x, 168, x, 216 }, { tone = "blue" })
end
p:label(142, 192, "the memory bus:\none wire for each bit", "blue")
p:box(2, 216, 288, 50, "global memory", { tone = "blue" })

p:line({ 277, 38, 330, 3 }, { dashed = true, tone = "green" })
p:line({ 277, 78, 330, 265 }, { dashed = true, tone = "green" })
p:box(330, 2, 188, 264, nil, { tone = "green" })
p:heading(342, 20, "One SM")
p:box(342, 38, 164, 28, "warp schedulers", { tone = "ink" })
p:box(342, 74, 164, 110, nil, { tone = "ink" })
p:matrix(352, 102, 9, 8, 16, function() return { tone = "green", solid = true, width = 0 } end)
p:text(424, 88, "CUDA cores", { size = 14 })
p:box(342, 192, 164, 28, "registers", { tone = "ink" })
p:box(342, 228, 164, 28, "shared memory and L1", { tone = "violet" })
return p

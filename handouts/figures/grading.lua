-- One compiled program, run on the simulated GPU and on a real one.
local draw = require("draw")
local p = draw.picture(196)

p:box(2, 76, 76, 44, "your\n.cu file", { tone = "blue" })
p:arrow({ 78, 98, 106, 98 })
p:box(106, 76, 56, 44, "nvcc", { mono = true })
p:arrow({ 162, 92, 176, 92, 176, 46, 200, 46 })
p:arrow({ 162, 104, 176, 104, 176, 150, 200, 150 }, { dashed = true })
p:box(200, 4, 210, 84, nil, { tone = "green" })
p:text(305, 24, "Simulated GPU: always", { bold = true })
p:text(305, 58, "results, mistakes by line,\nmethod, modelled time", { size = 14 })
p:box(200, 108, 210, 84, nil, { tone = "amber", dashed = true })
p:text(305, 128, "Real GPU: if there is one", { bold = true })
p:text(305, 162, "results at full size,\nmeasured time", { size = 14 })
p:arrow({ 410, 46, 480, 46, 480, 76 })
p:arrow({ 410, 150, 480, 150, 480, 120 }, { dashed = true })
p:box(442, 76, 76, 44, "report", { tone = "blue" })
return p

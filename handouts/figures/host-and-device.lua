-- A CPU and a GPU, each with its own memory.
local draw = require("draw")
local p = draw.picture(236)

p:box(2, 2, 176, 232, nil, { tone = "faint" })
p:heading(14, 22, "Host")
p:box(14, 42, 152, 96, nil, { tone = "blue" })
p:text(90, 58, "CPU: a few big cores", { size = 14 })
p:cells(22, 78, 34, 48, { "", "", "", "" }, { tone = "blue", solid = true })
p:line({ 90, 138, 90, 170 }, { width = 5, tone = "blue" })
p:box(14, 170, 152, 52, "host memory\n(malloc)", { tone = "blue" })

p:box(282, 2, 236, 232, nil, { tone = "faint" })
p:heading(294, 22, "Device")
p:box(294, 42, 212, 96, nil, { tone = "green" })
p:text(400, 58, "GPU: thousands of small cores", { size = 14 })
p:matrix(304, 78, 8, 6, 24, function() return { tone = "green", solid = true, width = 0 } end)
p:line({ 400, 138, 400, 170 }, { width = 60, tone = "green" })
p:box(294, 170, 212, 52, "device memory\n(cudaMalloc)", { tone = "green" })

p:arrow({ 166, 90, 294, 90 })
p:text(230, 76, "launches", { size = 14 })
p:arrow({ 166, 190, 294, 190 }, { tone = "amber" })
p:arrow({ 294, 204, 166, 204 }, { tone = "amber" })
p:text(230, 166, "copies, over\nthe PCIe bus", { size = 14, tone = "amber" })
return p

-- How pageable, pinned and mapped memory reach a kernel.
local draw = require("draw")
local p = draw.picture(300)

p:box(254, 24, 54, 272, nil, { tone = "grey", width = 0 })
p:text(126, 12, "Host", { bold = true })
p:text(281, 12, "PCIe", { bold = true })
p:text(414, 12, "Device", { bold = true })

local function path(y, title, first, copied)
  p:heading(2, y, title)
  p:box(2, y + 16, 92, 44, "your array", { tone = first })
  p:box(450, y + 16, 68, 44, "kernel", { tone = "green", solid = true })
  if copied then
    p:box(324, y + 16, 84, 44, "device\nmemory", { tone = "green" })
    p:arrow({ 408, y + 38, 450, y + 38 }, { tone = "green", width = 5 })
  end
  return y + 38
end

local y = path(42, "Pageable: two copies", "blue", true)
p:arrow({ 94, y, 150, y }, { tone = "red", width = 2 })
p:text(120, y - 14, "CPU", { size = 14, tone = "red" })
p:box(150, y - 22, 94, 44, "the driver's\npinned buffer", { tone = "amber" })
p:arrow({ 244, y, 324, y }, { tone = "amber", width = 2 })
p:text(281, y - 14, "DMA", { size = 14, tone = "amber" })

y = path(134, "Pinned: one copy", "amber", true)
p:arrow({ 94, y, 324, y }, { tone = "amber", width = 2 })
p:text(281, y - 14, "DMA", { size = 14, tone = "amber" })

y = path(226, "Mapped: no copy", "amber", false)
p:arrow({ 94, y, 450, y }, { tone = "violet", width = 2 })
p:text(378, y - 14, "on every read", { size = 14, tone = "violet" })
return p

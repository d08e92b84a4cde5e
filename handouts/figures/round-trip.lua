-- The five steps that take host arrays through the GPU.
local draw = require("draw")
local p = draw.picture(236)

p:box(2, 2, 110, 232, nil, { tone = "faint" })
p:text(57, 22, "Host", { bold = true })
p:box(290, 2, 228, 232, nil, { tone = "faint" })
p:text(404, 22, "Device", { bold = true })
for row, name in ipairs({ "a", "b", "c" }) do
  local y = ({ 66, 106, 168 })[row]
  p:box(16, y, 82, 30, name, { tone = "blue", mono = true })
  p:box(304, y, 82, 30, "dev_" .. name, { tone = "green", mono = true })
end
p:label(304, 48, "1. allocate all three")
p:arrow({ 98, 81, 304, 81 }, { tone = "blue", width = 2 })
p:arrow({ 98, 121, 304, 121 }, { tone = "blue", width = 2 })
p:text(201, 101, "2. copy host to device", { size = 14 })
p:box(422, 116, 86, 44, "3. launch\nthe kernel", { tone = "green", solid = true })
p:arrow({ 386, 81, 465, 81, 465, 116 }, { tone = "green" })
p:arrow({ 386, 126, 422, 126 }, { tone = "green" })
p:arrow({ 465, 160, 465, 183, 386, 183 }, { tone = "green" })
p:arrow({ 304, 183, 98, 183 }, { tone = "amber", width = 2 })
p:text(201, 167, "4. copy device to host", { size = 14 })
p:label(304, 216, "5. free all three")
return p

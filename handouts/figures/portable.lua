-- One pinned allocation, read in place by three devices.
local draw = require("draw")
local p = draw.picture(232)
local TONES = { "blue", "green", "violet" }

p:box(2, 2, 516, 84, nil, { tone = "amber" })
p:heading(14, 22, "Host memory: one allocation, pinned, mapped and portable")
p:box(2, 110, 516, 28, nil, { tone = "grey", width = 0 })
p:label(10, 124, "PCIe", "grey")
for i, tone in ipairs(TONES) do
  local x = 164 * i - 150
  p:box(x, 42, 163, 32, "share " .. i - 1, { tone = tone })
  p:arrow({ x + 70, 74, x + 70, 164 }, { tone = tone, width = 3 })
  p:arrow({ x + 100, 164, x + 100, 87 }, { tone = tone, dashed = true })
  p:box(x + 12, 164, 140, 40, ("devices[%d]"):format(i - 1), { tone = tone, solid = true, mono = true })
end
p:text(260, 222, "Solid: the kernel's reads. Dashed: its few partial sums.", { size = 14, tone = "grey" })
return p

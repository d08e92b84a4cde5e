-- Seven chunks take turns in three slots of device memory.
local draw = require("draw")
local p = draw.picture(214)
local TONES = { "blue", "green", "violet" }

p:heading(4, 12, "Host: n elements, in chunks")
for chunk = 0, 6 do
  p:box(4 + 78 * chunk, 28, chunk < 6 and 76 or 44, 30, chunk, { tone = TONES[chunk % 3 + 1] })
end
p:text(516, 72, "shorter", { anchor = "end", size = 14, tone = "grey" })
for slot, tone in ipairs(TONES) do
  local x = 150 * slot - 110
  for chunk = slot - 1, 6, 3 do
    p:arrow({ math.min(42 + 78 * chunk, 478), 58, x + 50 + chunk // 3 * 20, 113 }, { tone = tone, width = 1 })
  end
  p:box(x, 114, 140, 62, nil, { tone = tone })
  p:text(x + 70, 128, "stream " .. slot - 1, { size = 14, bold = true })
  p:cells(x + 7, 144, 42, 24, { "a", "b", "c" }, { tone = tone, solid = true, mono = true })
end
p:bracket(40, 480, 188, 1, "Device: at most device_bytes in all", "ink")
return p

-- One pair of tiles against two.
local draw = require("draw")
local p = draw.picture(248)

local function bars(count, start, every, length, tone, text)
  return draw.range(count, function(i) return { start + i * every, length, text .. " " .. i, tone } end)
end

p:heading(4, 12, "One buffer: the cores wait for each load")
p:track(32, "memory", bars(3, 0, 142, 58, "blue", "load"))
p:track(64, "cores", bars(3, 58, 142, 84, "green", "multiply"))
p:heading(4, 126, "Two buffers: the next tiles arrive during the work")
p:track(146, "memory", { { 0, 58, "load 0", "blue" }, { 58, 58, "load 1", "blue" }, { 142, 58, "load 2", "blue" } })
p:track(178, "cores", bars(3, 58, 84, 84, "green", "multiply"))
p:time_axis(230)
return p

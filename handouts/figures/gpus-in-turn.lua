-- Two devices driven one after the other, and at once.
local draw = require("draw")
local p = draw.picture(248)

local function share(start)
  return { { start, 116, "copy in", "blue" }, { start + 117, 52, "kernel", "green" },
    { start + 170, 36, "out", "amber" } }
end

p:heading(4, 12, "One host thread that waits for each device")
p:track(32, "device 0", share(0))
p:track(64, "device 1", share(210))
p:heading(4, 126, "A host thread for each device")
p:track(146, "device 0", share(0))
p:track(178, "device 1", share(6))
p:bracket(300, 499, 180, -1, "time saved", "green")
p:time_axis(230)
return p

-- A launch returns at once: what the host's clock and a pair of events each see.
local draw = require("draw")
local p = draw.picture(178)

p:bracket(166, 218, 26, -1, "a host clock around the launch", "red")
p:track(36, "CPU", { { 0, 80, "copy in", "blue" }, { 82, 54, "launch", "grey" },
  { 138, 192, "waits for the GPU", "faint" }, { 332, 84, "copy out", "amber" } })
p:arrow({ 196, 62, 218, 92 })
p:arrow({ 410, 92, 415, 62 })
p:track(92, "GPU", { { 134, 194, "the kernel runs", "green" } })
p:bracket(218, 411, 128, 1, "two events around the launch", "green")
p:time_axis(166)
return p

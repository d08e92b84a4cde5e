-- Two warps that share a tile, with and without the barrier after its use.
local draw = require("draw")
local p = draw.picture(246)

local function barrier(x, y)
  p:line({ 84 + x, y - 4, 84 + x, y + 62 }, { tone = "ink", width = 3 })
end

p:heading(4, 12, "Two barriers a step")
p:track(32, "fast warp", { { 0, 50, "fill 1", "blue" }, { 84, 70, "use 1", "green" }, { 238, 50, "fill 2", "blue" },
  { 322, 70, "use 2", "green" } })
p:track(64, "slow warp", { { 0, 76, "fill 1", "blue" }, { 84, 146, "use 1", "green" }, { 238, 76, "fill 2", "blue" },
  { 322, 108, "use 2", "green" } })
for _, x in ipairs({ 79, 233, 317 }) do
  barrier(x, 32)
end

p:heading(4, 126, "No barrier after the use")
p:track(146, "fast warp", { { 0, 50, "fill 1", "blue" }, { 84, 70, "use 1", "green" }, { 156, 50, "fill 2", "red" },
  { 316, 70, "use 2", "green" } })
p:track(178, "slow warp", { { 0, 76, "fill 1", "blue" }, { 84, 146, "use 1", "green" }, { 232, 76, "fill 2", "blue" },
  { 316, 114, "use 2", "green" } })
barrier(79, 146)
barrier(311, 146)
p:bracket(240, 289, 216, 1, "the tile is overwritten while it is being read", "red")
return p

-- Eight values summed in three rounds, with a barrier before each.
local draw = require("draw")
local p = draw.picture(286)
local LEFT, CELL, HEIGHT, STEP = 92, 46, 28, 76
local values = { 3, 1, 4, 1, 5, 9, 2, 6 }

local x_of
for round = 0, 3 do
  local live, y = 8 >> round, 26 + round * STEP
  for t = 0, round > 0 and live - 1 or -1 do
    values[t + 1] = values[t + 1] + values[t + live + 1]
    p:arrow({ x_of(t), y - STEP + HEIGHT, x_of(t), y }, { tone = "green" })
    p:arrow({ x_of(t + live), y - STEP + HEIGHT, x_of(t + live), y - STEP + HEIGHT + 12, x_of(t) + 8, y - 1 },
      { tone = "amber" })
  end
  x_of = p:cells(LEFT, y, CELL, HEIGHT, draw.range(8, function(i) return i < live and values[i + 1] or "" end),
    function(i) return { tone = i < live and "green" or "faint", solid = live == 1 and i == 0 } end)
  p:text(LEFT - 10, y + 14, round == 0 and "start" or "stride " .. live, { anchor = "end", size = 14 })
  if round < 3 then
    p:line({ LEFT, y + HEIGHT + 7, LEFT + 8 * CELL, y + HEIGHT + 7 }, { tone = "red", dashed = true })
    p:label(LEFT + 8 * CELL + 6, y + HEIGHT + 7, "barrier", "red")
  end
end
p:text(LEFT - 10, 11, "thread", { anchor = "end", size = 14, tone = "grey" })
for t = 0, 7 do
  p:text(x_of(t), 11, t, { size = 14, tone = "grey" })
end
return p

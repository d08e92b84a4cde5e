-- The floats on either side of 2 to the 24th.
local draw = require("draw")
local p = draw.picture(168)
local MIDDLE, UNIT, Y = 260, 40, 84

p:line({ 4, Y, 516, Y })
for step = -6, 6 do
  local x, exists = MIDDLE + step * UNIT, step <= 0 or step % 2 == 0
  p:box(x - 5, Y - 5, 10, 10, nil, { tone = exists and "blue" or "red", solid = exists })
  p:text(x, Y + 20, step == 0 and "0" or ("%+d"):format(step):gsub("-", "−"), { size = 14, tone = exists and "ink" or "red" })
end
p:text(MIDDLE, 12, "16,777,216", { bold = true })
p:line({ MIDDLE, 24, MIDDLE, Y - 34 }, { dashed = true })
p:arrow({ MIDDLE + UNIT, Y - 7, MIDDLE + UNIT, Y - 30, MIDDLE, Y - 30, MIDDLE, Y - 6 }, { tone = "red" })
p:label(MIDDLE + UNIT + 10, Y - 30, "adding 1 rounds back", "red")
p:bracket(18, MIDDLE - 6, Y + 42, 1, "every integer is a float", "blue")
p:bracket(MIDDLE + 6, 502, Y + 42, 1, "every second one is", "blue")
return p

-- Three ways to deal sixteen elements to blocks of four threads.
local draw = require("draw")
local p = draw.picture(250)
local TONES = { "blue", "green", "violet", "amber" }

-- owner(i) gives element i's block and thread, and whether it is that thread's second element.
local function row(y, title, owner)
  p:heading(4, y, title)
  for i = 0, 15 do
    local block, thread, second = owner(i)
    p:box(5 + 32 * i, y + 16, 30, 30, thread, { tone = TONES[block + 1], solid = not second })
  end
end

row(12, "One element a thread", function(i) return i // 4, i % 4 end)
row(84, "Two adjacent elements", function(i) return i // 8, i % 8 // 2, i % 2 == 1 end)
row(156, "Two elements, a block apart", function(i) return i // 8, i % 4, i % 8 >= 4 end)
p:text(260, 230, "The number is threadIdx.x, and the colour is the block.\n"
  .. "Dark cells are read first, all at once; pale cells second.", { size = 14, tone = "grey" })
return p

-- The threads of a 2 x 2 grid of 3 x 2 blocks, numbered three ways.
local draw = require("draw")
local p = draw.picture(208)
local TONES, SIDE = { "blue", "green", "amber", "violet" }, 26

local function panel(left, title, verdict, tone, number)
  p:text(left + 80, 12, title, { bold = true })
  for block = 0, 3 do
    local bx, by = block % 2, block // 2
    p:matrix(left + bx * 82, 32 + by * 56, SIDE, 2, 3, function(y, x)
      return { tone = TONES[block + 1], size = 13 }, number(3 * bx + x, 2 * by + y, block, 3 * y + x)
    end)
  end
  p:text(left + 80, 174, verdict, { size = 14, bold = true, tone = tone })
end

panel(2, "x alone", "each number\nfour times", "red", function(x) return x end)
panel(180, "x + y", "some four times,\nsome once", "red", function(x, y) return x + y end)
panel(358, "Flattened", "each number\nexactly once", "green", function(_, _, block, thread)
  return 6 * block + thread
end)
return p

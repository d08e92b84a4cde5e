-- What a warp's load costs along a row and down a column.
local draw = require("draw")
local p = draw.picture(262)
local SIDE = 15

-- Eight rows of a matrix, each two sectors wide.
local function panel(x, title, verdict, tone, wanted, moved)
  p:text(x + 8 * SIDE, 12, title, { bold = true })
  p:matrix(x, 30, SIDE, 8, 16, function(row, column)
    if wanted(row, column) then
      return { tone = "blue", solid = true }
    end
    return { tone = moved(row, column) and "amber" or "faint" }
  end)
  p:bracket(x + 1, x + 8 * SIDE - 1, 158, 1, "one sector", "grey")
  p:text(x + 8 * SIDE, 204, verdict, { tone = tone, size = 14, bold = true })
end

panel(6, "Eight threads along a row", "1 sector moves;\nall of it is used", "green",
  function(row, column) return row == 2 and column < 8 end, function() return false end)
panel(274, "Eight threads down a column", "8 sectors move;\nan eighth is used", "red",
  function(_, column) return column == 2 end, function(_, column) return column < 8 end)
p:box(96, 240, 13, 13, nil, { tone = "blue", solid = true })
p:label(116, 247, "a float that is wanted")
p:box(284, 240, 13, 13, nil, { tone = "amber" })
p:label(304, 247, "moved for nothing")
return p

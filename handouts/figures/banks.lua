-- The banks of a tile's cells, drawn for four banks.
local draw = require("draw")
local p = draw.picture(218)
local TONES = { "blue", "green", "amber", "violet" }

local function panel(x, title, width, read, verdict, tone)
  p:text(x + 15 * width, 12, title, { bold = true })
  p:matrix(x, 32, 30, 4, width, function(row, column)
    local bank = (row * width + column) % 4
    return { tone = TONES[bank + 1], solid = read(row, column), dashed = column == 4 }, bank
  end)
  p:text(x + 15 * width, 184, verdict, { size = 14, bold = true, tone = tone })
end

panel(14, "Along a row", 4, function(row) return row == 1 end, "four banks:\none pass", "green")
panel(180, "Down a column", 4, function(_, column) return column == 1 end, "one bank:\nfour passes", "red")
panel(350, "The same, padded", 5, function(_, column) return column == 1 end, "four banks:\none pass", "green")
return p

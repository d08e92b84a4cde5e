-- One block's walk along k, in its second step of three.
local draw = require("draw")
local p = draw.picture(388)
local SIDE, TILE = 14, 4
local X, Y = 250, 208 -- C's corner: A lies to its left and B above it

local function matrix(x, y, tone, state)
  p:matrix(x, y, SIDE, 12, 12, function(row, column)
    local on_the_way, now = state(row // TILE, column // TILE)
    return { tone = on_the_way and tone or "faint", solid = now }
  end)
end

matrix(X - 196, Y, "blue", function(row, column) return row == 1, row == 1 and column == 1 end)
matrix(X, Y - 196, "amber", function(row, column) return column == 2, row == 1 and column == 2 end)
matrix(X, Y, "green", function(row, column) return row == 1 and column == 2, row == 1 and column == 2 end)
p:text(X - 216, Y + 84, "A", { bold = true, size = 20, tone = "blue" })
p:text(X + 188, 24, "B", { bold = true, size = 20, tone = "amber" })
p:text(X + 188, Y + 12, "C", { bold = true, size = 20, tone = "green" })
p:label(X + 178, Y + 84, "this block's\ntile of C", "green")
p:arrow({ X - 186, Y - 12, X - 36, Y - 12 }, { tone = "blue" })
p:arrow({ X + 182, 50, X + 182, 172 }, { tone = "amber" })
p:label(X + 192, 110, "steps\nalong k", "amber")

p:box(14, 24, 196, 126, nil, { tone = "violet", dashed = true })
p:text(112, 44, "shared memory, this step", { size = 14, bold = true })
for i, tone in ipairs({ "blue", "amber" }) do
  p:matrix(84 * i - 42, 62, SIDE, TILE, TILE, function() return { tone = tone, solid = true } end)
  p:text(84 * i - 14, 132, i == 1 and "A's tile" or "B's tile", { size = 14 })
end
p:arrow({ X + 112, 90, 184, 90 }, { tone = "ink" })
p:arrow({ X - 126, Y + 56, 70, 142 }, { tone = "ink" })
return p

-- Four chunks through three engines, in one stream and in several.
local draw = require("draw")
local p = draw.picture(318)
local TONES = { "blue", "green", "violet", "amber" }
local STAGES = { { "upload", 0, 56 }, { "kernel", 56, 18 }, { "download", 74, 32 } }

local function schedule(y, title, chunk_every)
  p:heading(4, y, title)
  for row, stage in ipairs(STAGES) do
    p:track(y + 32 * row - 14, stage[1], draw.range(4, function(chunk)
      return { chunk * chunk_every + stage[2], stage[3], chunk, TONES[chunk + 1] }
    end))
  end
end

schedule(12, "One stream: one engine works at a time", 106)
schedule(160, "Several streams: the upload never stops", 56)
p:bracket(362, 507, 236, -1, "time saved", "green")
p:time_axis(298)
return p

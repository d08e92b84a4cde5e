-- What the grader and the experiments really print, on the simulated GPU.
local course = require("course")
local outputs = {}

local function output_block(text, class)
  return { pandoc.CodeBlock(text:gsub("^\n+", ""):gsub("%s+$", ""), { class = class }) }
end

-- "starter", "solution", the name of an answer with a known verdict, or a path.
local function source_path(lab, name)
  if name == "starter" then
    local pristine = lab.folder .. "/harness/starter.cu" -- The student's own file may be edited.
    return course.exists(pristine) and pristine or lab.file
  elseif name == "solution" then
    return lab.solution
  end
  return name:find("/") and name or ("tests/answers/%s/%s.cu"):format(lab.lab, name)
end

function outputs.starter(lab)
  return course.read(source_path(lab, "starter"))
end

-- Runs `cudalab COMMAND` on a file, unless its output is kept from an earlier build. The output
-- names the student's file in that file's place.
local function run(lab, name, command, ...)
  local path = source_path(lab, name)
  local arguments = { command, lab.lab, "--backend", "sim", "--source", path, ... }
  local key = pandoc.utils.sha1(table.concat(arguments, " ") .. course.read(path))
  local kept = ("%s/%s/%s.txt"):format(course.work, lab.lab, key)
  if not course.exists(kept) then
    local ran, output = pcall(pandoc.pipe, course.cudalab, arguments, "")
    if not ran then
      course.fail("cudalab %s failed\n%s", table.concat(arguments, " "), output.output or output)
    end
    course.write(kept, output)
  end
  return (course.read(kept):gsub(path:gsub("%p", "%%%0"), lab.file))
end

function outputs.experiment(lab, options)
  return output_block(run(lab, options.of or "solution", "experiment"), "output columns")
end

return outputs

-- What the grader and the experiments really print, on the simulated GPU.
local course = require("course")
local outputs = {}

-- The pristine starter: the student's own file may have been edited.
local function starter_path(lab)
  return lab.folder .. "/harness/starter.cu"
end

function outputs.starter(lab)
  return course.read(course.exists(starter_path(lab)) and starter_path(lab) or lab.file)
end

function outputs.report(lab, options)
  return { pandoc.CodeBlock("report", { class = "output" }) }
end

function outputs.experiment(lab, options)
  return { pandoc.CodeBlock("experiment", { class = "output columns" }) }
end

return outputs

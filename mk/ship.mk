# Handing the course to students and to grading services.

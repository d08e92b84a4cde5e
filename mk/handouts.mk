# The HTML report's style sheet is built into the program.
$(BUILD)/obj/grader/report/html.o: grader/report/html.css

BENCHES += bench-loop

.PHONY: bench-loop
bench-loop: cudalab ## time an edit, a build and a grading against nvcc alone
	@BUILD='$(BUILD)' LAB='$(LAB)' bench/loop/run.sh

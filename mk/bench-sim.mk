# How the simulated GPU's executor is compiled, and its benchmark.
# Its loops over lanes must be vectorised, and must round after every operation as a GPU does.
$(BUILD)/obj/grader/sim/exec/%.o $(BUILD)/obj/grader/sim/check/%.o \
$(BUILD)/obj/grader/sim/model/pattern.o: MODULE_FLAGS += \
    $(if $(filter -O2,$(CFLAGS)),-O3) \
    -ftree-vectorize -fno-math-errno -fno-trapping-math -ffp-contract=off -fno-strict-aliasing

BENCHES += bench-sim

$(BUILD)/bench/sim/speed: $(wildcard bench/sim/s*) $(BUILD)/setup/headers
	@mkdir -p $(@D)
	@$(CC) -O2 -fno-tree-vectorize -c bench/sim/scalar.c -o $@.o
	@$(NVCC) -lineinfo -arch=compute_80 -cudart shared bench/sim/speed.cu $@.o -o $@

.PHONY: bench-sim
bench-sim: cudalab $(BUILD)/bench/sim/speed ## time the simulated GPU against scalar loops
	@BUILD='$(BUILD)' bench/sim/run.sh

# How the simulated GPU's executor is compiled, and its benchmark.
# Its loops over lanes must be vectorised, and must round after every operation as a GPU does.
$(BUILD)/obj/grader/sim/exec/%.o $(BUILD)/obj/grader/sim/check/%.o: MODULE_FLAGS += \
    -ftree-vectorize -fno-math-errno -fno-trapping-math -ffp-contract=off -fno-strict-aliasing

# The kernels that the device-side checkers are tested on, as nvcc compiles them with and without -G.
CHECKED := $(patsubst %.cu,$(BUILD)/%,$(wildcard tests/sim/check/kernels/*.cu))
to_ptx = mkdir -p $(@D) && $(NVCC) -std=c++17 -arch=compute_80 -w -ptx $(1) $< -o $@

$(CHECKED:=.ptx): $(BUILD)/%.ptx: %.cu tests/sim/check/kernels/kernels.h $(BUILD)/setup/headers
	@$(call to_ptx,-lineinfo)
$(CHECKED:=.debug.ptx): $(BUILD)/%.debug.ptx: %.cu tests/sim/check/kernels/kernels.h $(BUILD)/setup/headers
	@$(call to_ptx,-G)

$(BUILD)/tests/sim/check/test_kernels: | $(CHECKED:=.ptx) $(CHECKED:=.debug.ptx)

# The cost model against a real card. One program holds every answer, and runs on both.
MODEL_BENCH := $(BUILD)/bench/model
MODEL_ANSWERS := $(patsubst bench/model/%,$(MODEL_BENCH)/%.o,\
                   $(wildcard bench/model/answers/main.cpp bench/model/answers/*/*.cu))
MODEL_MICRO := $(patsubst bench/model/%,$(MODEL_BENCH)/%.o,$(wildcard bench/model/micro/*.cu))
MODEL_NVCC = $(NVCC) -O3 -std=c++17 -Icommon -cudart shared -Wno-deprecated-gpu-targets

# The simulator reads the PTX and sm_80's register counts, as it does when grading.
$(MODEL_BENCH)/answers/%.o: bench/model/answers/% $(wildcard bench/model/answers/*.h)
	@mkdir -p $(@D)
	@$(MODEL_NVCC) -lineinfo -gencode 'arch=compute_80,code=[compute_80,sm_80,sm_90]' -c $< -o $@

$(MODEL_BENCH)/micro/%.o: bench/model/micro/% bench/model/micro/micro.h
	@mkdir -p $(@D)
	@$(MODEL_NVCC) -arch=sm_80 --extended-lambda -c $< -o $@

$(MODEL_BENCH)/time-answers: $(MODEL_ANSWERS)
$(MODEL_BENCH)/time-mechanisms: $(MODEL_MICRO)
$(MODEL_BENCH)/time-answers $(MODEL_BENCH)/time-mechanisms:
	@$(MODEL_NVCC) -arch=sm_80 $^ -o $@

.PHONY: bench-model
bench-model: cudalab $(MODEL_BENCH)/time-answers ## compare modelled times with a card's
	@if nvidia-smi -L >/dev/null 2>&1; then $(MAKE) $(MODEL_BENCH)/time-mechanisms; fi
	@BUILD='$(BUILD)' bench/model/compare.sh

# The benchmarks. Each area adds its own target to BENCHES, in its own file.
KERNEL_BENCH := $(BUILD)/bench/kernels
KERNEL_BENCH_SOURCES := $(wildcard bench/kernels/*.cu) solutions/lab02/tuned.cu solutions/lab05/tuned.cu
KERNEL_BENCH_ARCH ?= native
KERNEL_BENCH_NVCC = $(NVCC) -O3 -std=c++17 -arch=$(KERNEL_BENCH_ARCH) -cudart shared

# A solution's lab.h is in the lab of the same name.
$(KERNEL_BENCH)/solutions/%.o: LAB_HEADERS = -Ilabs/$(notdir $(@D))
$(KERNEL_BENCH)/bench/%.o: LAB_HEADERS = -Ilabs/lab11
$(KERNEL_BENCH)/bench/kernels/races.o: solutions/lab11/sgemm.cu

$(KERNEL_BENCH)/%.o: %.cu bench/kernels/bench.h common/book.h
	@mkdir -p $(@D)
	@$(KERNEL_BENCH_NVCC) -Icommon $(LAB_HEADERS) -c $< -o $@

$(KERNEL_BENCH)/race: $(patsubst %.cu,$(KERNEL_BENCH)/%.o,$(KERNEL_BENCH_SOURCES))
	@$(KERNEL_BENCH_NVCC) $^ -L'$(CUDA_LIBRARY)' -lcublas -Xlinker -rpath='$(CUDA_LIBRARY)' -o $@

.PHONY: bench bench-kernels
bench-kernels: ## time the tuned kernels beside CUB and cuBLAS, on a card
	@if nvidia-smi -L >/dev/null 2>&1; then \
	    $(MAKE) $(KERNEL_BENCH)/race && $(KERNEL_BENCH)/race $(KERNEL_BENCH)/ladder.svg; \
	else \
	    echo "Skipped: the tuned kernels are timed on a card, and this machine has none."; \
	fi

# One after another, since each would disturb the others' times. One that fails stops no other.
bench: ## run every benchmark
	@status=0; for name in bench-kernels $(sort $(BENCHES)); do \
	    printf '\n== make %s\n' $$name; $(MAKE) $$name || status=1; \
	done; exit $$status

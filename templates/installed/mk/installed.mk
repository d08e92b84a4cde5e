# This course uses an installed cudalab: the one that made it, or else the one on PATH.
INSTALLED := @PROGRAM@
# The CUDA releases that its simulated GPU was built for.
CUDA_CHOICES := @CUDA@
# An archive brings its own bubblewrap, so the set-up need not look for one to install.
BUNDLED := $(shell program=$$(command -v $(INSTALLED) || command -v cudalab) && \
                   realpath -m "$$(realpath "$$program")/../../lib/cudalab/bin")

.PHONY: cudalab
cudalab:
	@program=$$(command -v $(INSTALLED) || command -v cudalab) || { \
	    echo "cudalab is no longer at "$(INSTALLED)": put its bin folder on PATH" >&2; exit 2; }; \
	[ "$$program" -ef $(BUILD)/cudalab ] || { mkdir -p $(BUILD) && ln -sf "$$program" $(BUILD)/cudalab; }

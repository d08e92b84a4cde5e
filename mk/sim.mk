# The simulated GPU: a library that takes the place of the toolkit's libcudart.
NVIDIA_CUDART := $(lastword $(sort $(wildcard $(foreach folder,lib64 lib lib/*-linux-gnu targets/*/lib,\
                     $(CUDA_HOME)/$(folder)/libcudart.so.[0-9][0-9]))))
CUDART_NAME := $(or $(notdir $(NVIDIA_CUDART)),libcudart.so.13)
SIM_LIBRARY := $(BUILD)/sim/$(CUDART_NAME)
SIM_SOURCES := $(wildcard grader/sim/*/*.c)
SIM_LIBS = $(shell pkg-config --libs glib-2.0 jansson libzstd libdw) -pthread -ldl -lm

# Other files may add flags for their own folders with `MODULE_FLAGS +=`.
$(BUILD)/obj/grader/sim/%.o: MODULE_FLAGS += -fPIC -fvisibility=hidden

# refused.c defines every call weakly. In an archive it could be picked ahead of the real one.
$(BUILD)/libsim.a: $(call objects,$(filter-out %/refused.c,$(SIM_SOURCES)))
	@rm -f $@ && $(AR) rcs $@ $^

# Programs ask for NVIDIA's symbols by a version that is the library's name.
$(BUILD)/generated/$(CUDART_NAME).map:
	@mkdir -p $(@D)
	@echo '$(CUDART_NAME) { global: cuda*; __cuda*; };' > $@

$(SIM_LIBRARY): $(call objects,$(SIM_SOURCES)) $(BUILD)/generated/$(CUDART_NAME).map
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(CUDART_NAME) -Wl,-z,nodelete \
	    -Wl,--version-script=$(filter %.map,$^) -Wl,-Bsymbolic-functions $(filter %.o,$^) \
	    $(SIM_LIBS) -o $@.tmp && mv $@.tmp $@

cudalab: $(SIM_LIBRARY)

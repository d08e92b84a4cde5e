# Compilers, flags and the rule that every C file is built by.
BUILD ?= build
NVCC ?= $(firstword $(shell command -v nvcc) /usr/local/cuda/bin/nvcc)
CUDA_HOME := $(abspath $(dir $(realpath $(NVCC)))..)

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -Wmissing-prototypes
PACKAGES := glib-2.0 gio-2.0 jansson libarchive libzstd libdw
INCLUDES := -Igrader -Icommon -I$(BUILD)/generated -isystem $(CUDA_HOME)/include \
            $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
C_FLAGS = -std=gnu11 -D_GNU_SOURCE $(WARNINGS) $(INCLUDES) $(CFLAGS)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	@$(CC) $(C_FLAGS) $(MODULE_FLAGS) -MMD -MP -c $< -o $@

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

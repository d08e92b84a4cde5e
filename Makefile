# The targets that people type. `make help` lists them; the rules are in mk/.
.DEFAULT_GOAL := help
MAKEFLAGS += --no-print-directory --no-builtin-rules
BUILD ?= build

FIRST := $(wildcard mk/installed.mk) mk/setup.mk mk/config.mk
include $(FIRST) $(filter-out $(FIRST),$(sort $(wildcard mk/*.mk)))

.PHONY: help clean
help: ## list the targets
	@sed -n 's/^\([a-zA-Z0-9-]*\):.*## /\1\t/p' Makefile mk/*.mk | sort | expand -t 14

clean: ## remove what was built
	rm -rf $(BUILD)

# The tests: a Check suite is tests/**/test_*.c, a script is tests/**/test_*.sh.
SUITES := $(patsubst %.c,$(BUILD)/%,$(shell find tests -name 'test_*.c' 2>/dev/null | sort))
SCRIPTS := $(shell find tests -name 'test_*.sh' 2>/dev/null | sort)
CHECK_LIBS = $(call libs,check)
ONLY ?=
chosen = $(foreach path,$(1),$(if $(strip $(foreach word,$(or $(ONLY),tests),$(findstring $(word),$(path)))),$(path)))
CHOSEN_TESTS := $(strip $(call chosen,$(SCRIPTS) $(SUITES)))

# A suite is linked with the helpers beside it: the C files in its folder that are not suites.
suite_helpers = $(call objects,$(filter-out $(1)test_%,$(wildcard $(1)*.c)))
SUITE_MAIN := $(BUILD)/obj/tests/support/main.o

$(BUILD)/obj/tests/%.o: MODULE_FLAGS = -Itests

.SECONDEXPANSION:
$(filter $(BUILD)/tests/sim/%,$(SUITES)): $(BUILD)/%: $(BUILD)/obj/%.o \
        $$(call suite_helpers,$$(dir $$*)) $(SUITE_MAIN) $(BUILD)/libsim.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(SIM_LIBS) $(CHECK_LIBS) -o $@

$(filter-out $(BUILD)/tests/sim/%,$(SUITES)): $(BUILD)/%: $(BUILD)/obj/%.o \
        $$(call suite_helpers,$$(dir $$*)) $(SUITE_MAIN) $(BUILD)/libgrader.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) $(LINK_FIRST) $^ -Wl,--no-whole-archive $(GRADER_LIBS) $(CHECK_LIBS) -o $@

# These load the labs' judges, which may call anything in the grader.
$(BUILD)/tests/judge/%: LINK_FIRST = -rdynamic -Wl,--whole-archive

.PHONY: test
test: cudalab $(CHOSEN_TESTS) ## run the tests; ONLY=word picks those with it in their path
	@BUILD='$(BUILD)' NVCC='$(NVCC)' tests/support/run.sh $(CHOSEN_TESTS)

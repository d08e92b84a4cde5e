# Small mechanical changes to the solutions, graded to show that no wrong one earns full marks.
$(BUILD)/mutate: $(call objects,tests/mutants/mutate.c)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(call libs,gio-2.0) -o $@

test: $(BUILD)/mutate

.PHONY: mutants
mutants: cudalab $(BUILD)/mutate ## grade small changes to each solution: LAB=lab05 EACH=2 FRESH=1
	@BUILD='$(BUILD)' EACH=$(call quote,$(EACH)) FRESH=$(call quote,$(FRESH)) \
	    tests/mutants/run.sh $(LAB_WORDS)

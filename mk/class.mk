# Clusters, and the benchmark of a whole class.
BENCHES += bench-class
STUDENTS ?= 200

# $(call queue_option,--queue,QUEUE) passes the variable on when it is set.
queue_option = $(if $($(2)),$(1)=$(call quote,$($(2))))

.PHONY: queue bench-class fuzz-names
queue: cudalab ## grade through sbatch or bsub: LAB=lab05 QUEUE=name ACCOUNT=name WAIT=1
	@$(CUDALAB) queue $(LAB) $(call queue_option,--queue,QUEUE) \
	    $(call queue_option,--account,ACCOUNT) $(call queue_option,--gpus,GPUS) \
	    $(call queue_option,--minutes,MINUTES) $(call queue_option,--scheduler,SCHEDULER) \
	    $(call queue_option,--options,QUEUE_OPTIONS) $(if $(WAIT),--wait)

bench-class: cudalab ## time a class against compiling it: STUDENTS=200, KILL=1 to resume one too
	@BUILD='$(BUILD)' KILL='$(KILL)' bench/class/run.sh $(STUDENTS)

$(BUILD)/fuzz/names: tests/fuzz/names.c grader/class/names.c grader/util/text.c
	@mkdir -p $(@D)/corpus
	@clang $(C_FLAGS) -fsanitize=fuzzer,address,undefined $^ $(LDFLAGS) $(call libs,glib-2.0) -o $@

fuzz-names: $(BUILD)/fuzz/names ## fuzz the reader of submissions' names, with clang: SECONDS=180
	@$< -dict=tests/fuzz/names.dict -max_len=300 -max_total_time=$(or $(SECONDS),180) \
	    -artifact_prefix=$(<D)/ $(<D)/corpus

# Clusters, and the benchmark of a whole class.
BENCHES += bench-class
STUDENTS ?= 200

# $(call queue_option,--queue,QUEUE) passes the variable on when it is set.
queue_option = $(if $($(2)),$(1)=$(call quote,$($(2))))

.PHONY: queue bench-class
queue: cudalab ## grade through sbatch or bsub: LAB=lab05 QUEUE=name ACCOUNT=name WAIT=1
	@$(CUDALAB) queue $(LAB) $(call queue_option,--queue,QUEUE) \
	    $(call queue_option,--account,ACCOUNT) $(call queue_option,--gpus,GPUS) \
	    $(call queue_option,--minutes,MINUTES) $(call queue_option,--scheduler,SCHEDULER) \
	    $(call queue_option,--options,QUEUE_OPTIONS) $(if $(WAIT),--wait)

bench-class: cudalab ## time a class against compiling it: STUDENTS=200, KILL=1 to resume one too
	@BUILD='$(BUILD)' KILL='$(KILL)' bench/class/run.sh $(STUDENTS)

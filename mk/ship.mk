# Handing the course to students and to grading services.
RELEASE ?= $(BUILD)/release
NAMED_LABS = $(filter-out 'all',$(LAB_WORDS))

.PHONY: verify gradescope release student-handouts
verify: cudalab ## check the course: sound manifests, starters at 0, solutions at full marks
	@$(CUDALAB) verify $(NAMED_LABS)

gradescope: cudalab ## build the autograder zip for LAB
	@$(CUDALAB) gradescope $(NAMED_LABS)

RELEASE_COMMAND = $(CUDALAB) release --out $(call quote,$(RELEASE)) \
                  $(if $(filter all,$(LAB)),$(LABS),$(NAMED_LABS))
RELEASE_HANDOUTS := $(if $(filter no,$(HANDOUTS)),,$(BUILD)/release-handouts)

student-handouts: $(HANDOUT_FILES)

release: cudalab ## build the students' repository: LAB="lab01 lab02" RELEASE=build/release HANDOUTS=no
ifneq ($(RELEASE_HANDOUTS),)
	@labs=$$($(RELEASE_COMMAND) --list) && rm -rf $(RELEASE_HANDOUTS) && \
	    $(MAKE) student-handouts HANDOUT_LABS="$$labs" HANDOUTS_OUT=$(RELEASE_HANDOUTS)
endif
	@$(RELEASE_COMMAND) $(call option,--handouts,RELEASE_HANDOUTS) $(call option,--also-nvcc,ALSO_NVCC)

# Handing the course to students and to grading services.
RELEASE ?= $(BUILD)/release
comma := ,
NAMED_LABS = $(foreach lab,$(filter-out all,$(subst $(comma), ,$(LAB))),$(call quote,$(lab)))

.PHONY: verify gradescope release
verify: cudalab ## check the course: sound manifests, starters at 0, solutions at full marks
	@$(CUDALAB) verify $(NAMED_LABS)

gradescope: cudalab ## build the autograder zip for LAB
	@$(CUDALAB) gradescope $(NAMED_LABS)

release: cudalab ## build the students' repository in RELEASE (build/release), for all labs or LAB="..."
	@$(CUDALAB) release --out $(call quote,$(RELEASE)) $(NAMED_LABS)

# Getting the course to other machines and services.
.PHONY: doctor
doctor: cudalab ## say what toolkit, driver and card were found, and what to do about a mismatch
	@$(CUDALAB) doctor

.PHONY: update
update: ## bring in later labs and fixes, leaving your answers alone; FROM=URL names the source
	@scripts/update.sh $(call quote,$(FROM))

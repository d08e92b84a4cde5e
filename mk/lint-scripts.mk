# The linters of the scripts and workflows that run on other people's machines.
SHIPPED_SCRIPTS := $(wildcard scripts/*.sh scripts/*/*.sh templates/*/scripts/*.sh templates/gradescope/*)
WORKFLOWS := $(wildcard .github/workflows/*.yml templates/*/.github/workflows/*.yml)

.PHONY: lint-scripts
lint: lint-scripts
lint-scripts:
	@shellcheck --external-sources $(SHIPPED_SCRIPTS)
	@if command -v actionlint >/dev/null; then actionlint $(WORKFLOWS); \
	else echo "There is no actionlint, so the workflows were not checked." >&2; fi

# `make deps` installs what building, testing and `make conformance` need. `make deps-GROUP`
# installs another of the groups that `scripts/deps --help` lists, such as deps-lint.

DEPS_GOALS := $(filter deps deps-%,$(MAKECMDGOALS))
INSTALL_DEPS = TARGETS='$(TARGETS)' scripts/deps $(patsubst deps-%,%,$(DEPS_GOALS:deps=deps-base))
DRY_RUN := $(findstring n,$(firstword -$(MAKEFLAGS)))

.PHONY: deps $(DEPS_GOALS) install-deps
install-deps:
	@$(INSTALL_DEPS)

ifeq ($(if $(DRY_RUN),,$(and $(DEPS_GOALS),$(filter-out $(DEPS_GOALS),$(MAKECMDGOALS)))),)
deps $(filter-out deps,$(DEPS_GOALS)): install-deps
else
# In `make deps test`, make has looked for the compilers before deps can install them. But it
# brings an included file up to date before any goal, and then reads everything afresh.
$(DEPS_GOALS):
	@:
ifndef MAKE_RESTARTS
include $(BUILD)/deps.mk
.PHONY: always-check-deps
$(BUILD)/deps.mk: always-check-deps
	@$(INSTALL_DEPS)
	@mkdir -p $(@D)
	@touch $@
endif
endif

# `make conformance` judges the reference decoder on the host and each built target, and the
# installed perf. The results stay in $(BUILD)/conformance, as JSON and as a page.
#
#   make conformance PERF=~/linux/tools/perf/perf    another perf; PERF= leaves it out
#   make conformance ONLY='branch/*'                 only these cases

PERF ?= perf
ONLY ?= *

.PHONY: conformance
conformance: all
	@PERF='$(PERF)' ONLY='$(ONLY)' MISSING_TARGETS='$(MISSING_TARGETS)' \
	MISSING_PACKAGES='$(foreach target,$(MISSING_TARGETS),$(call target_packages,$(target)))' \
	EVERY_TARGET=$(if $(filter file,$(origin TARGETS)),,1) \
		scripts/conformance $(BUILD)/perfconform $(BUILD)/conformance $(CROSS_TARGETS)

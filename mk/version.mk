# $(VERSION), from the one place that states it.
VERSION := $(shell sed -n 's/.*define PERFCONFORM_VERSION "\(.*\)"/\1/p' harness/version.h)

.PHONY: version
version:
	@echo $(VERSION)

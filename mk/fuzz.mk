# `make fuzz` runs each fuzzer in turn for SECONDS, or those in F: see docs/robustness.md.

FUZZ_CC ?= clang
FUZZ_OPTIMIZE ?= -O1
SECONDS ?= 600

$(BUILD)/fuzzer: $(call objects_of,$(wildcard suite/fuzz/*.c)) $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer $^ $(HOST_LIBS) -o $@

.PHONY: fuzzer fuzz
fuzzer:
	@$(MAKE) --no-print-directory $(BUILD)/fuzz/fuzzer BUILD=$(BUILD)/fuzz CC=$(FUZZ_CC) \
		CFLAGS='$(FUZZ_OPTIMIZE) -g1 -fno-omit-frame-pointer $(SANITIZERS) -fsanitize=fuzzer-no-link'

fuzz: fuzzer all
	@BUILD='$(BUILD)' scripts/fuzz $(SECONDS) $(F)

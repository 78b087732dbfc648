# Tests, fuzzers and benchmarks

.PHONY: test test-page sanitize test-foreign test-s390x test-emulated fuzz bench steady

# T='process cli' names tests/unit/test_process.c and tests/e2e/cli.sh.
chosen_tests = $(sort $(wildcard $(foreach name,$(or $(T),*),$(1)$(name)$(2))))
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(call chosen_tests,tests/unit/test_,.c))
E2E_TESTS := $(call chosen_tests,tests/e2e/,.sh)
UNKNOWN_TESTS := $(strip $(foreach name,$(T),\
	$(if $(wildcard tests/unit/test_$(name).c tests/e2e/$(name).sh),,$(name))))
TEST_SUPPORT := $(call objects_of,$(wildcard tests/support/*.c))
RUN_TESTS = BUILD='$(BUILD)' tests/run -j $(JOBS) $(if $(V),-v)

$(BUILD)/tests/%: $(BUILD)/host/tests/unit/%.o $(TEST_SUPPORT) $(LIBRARY)
	@mkdir -p $(@D)
	$(link) -lcmocka $(TEST_LIBS)

$(BUILD)/tests/test_traceevent: TEST_LIBS = -ltraceevent
$(call program,write-stacks,tests/bench/write_stacks.c)

# test_coverage.c reads the witness's header.
test: export PERF_EVENT_H := $(PERF_EVENT_H)
test: $(UNIT_TESTS) $(if $(E2E_TESTS),all $(PROGRAMS) witness) ## every test, or T='NAME...'; V=1 shows each check
	$(if $(UNKNOWN_TESTS),$(error no test is named $(UNKNOWN_TESTS)))
	@$(RUN_TESTS) $(UNIT_TESTS) $(E2E_TESTS)

# It leaves screenshots in $(BUILD)/screenshots.
test-page: $(BUILD)/perfconform ## try the results page in Chromium and Firefox, after deps-page
	@$(RUN_TESTS) tests/page/page.sh tests/page/firefox.sh

test-series: all ## try scripts/perf-series on real builds of perf, after deps-perf-builds deps-kernel-source
	@TEST_SECONDS=1200 $(RUN_TESTS) tests/series/series.sh

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

# A finding aborts, because a sanitizer's usual exit status, 1, is one that tests expect.
# Foreign programs have no sanitizers, so their objects are shared with the plain build.
sanitize: ## the tests under AddressSanitizer and UBSan
	@ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1 \
	PERFCONFORM_SANITIZED=1 $(MAKE) --no-print-directory test \
		BUILD=$(BUILD)/sanitize CROSS_OBJECTS=$(CROSS_OBJECTS) HOST_STATIC= \
		CFLAGS='-O1 -g1 -fno-omit-frame-pointer $(SANITIZERS)' CPPFLAGS='$(CPPFLAGS) -DSANITIZED'

# The whole project is built for TARGET, against Debian's libraries for it, which the first run
# downloads. Under qemu-user it must pass the unit tests, and write the corpus byte for byte.
FOREIGN = $(BUILD)/foreign/$(TARGET)
FOREIGN_PACKAGES := libc6-dev,libzstd-dev,libmd-dev,libcmocka-dev,libtraceevent-dev
FOREIGN_TRIPLE = $(call target_triple,$(TARGET))
FOREIGN_EMULATOR = $(shell command -v qemu-$(TARGET)-static || command -v qemu-$(TARGET))

test-s390x: ## test-foreign TARGET=s390x
	@$(MAKE) --no-print-directory test-foreign TARGET=s390x

test-foreign: ## the unit tests and the corpus on TARGET, under qemu-user
	$(if $(FOREIGN_TRIPLE),,$(error set TARGET to one of $(KNOWN_TARGETS)))
	$(if $(call finds_library,$(FOREIGN_TRIPLE)-gcc,libc.a),,\
		$(error no cross compiler: install $(call target_packages,$(TARGET))))
	$(if $(FOREIGN_EMULATOR),,$(error no qemu-$(TARGET)$(if $(LIKE_DEBIAN),: install qemu-user-static)))
	@$(MAKE) --no-print-directory $(FOREIGN)/sysroot
	@$(MAKE) --no-print-directory test-emulated BUILD=$(FOREIGN) TARGETS=host HOST_STATIC= \
		CC='$(FOREIGN_TRIPLE)-gcc --sysroot=$(FOREIGN)/sysroot' AR=$(FOREIGN_TRIPLE)-ar \
		HOST_LIBS='-lzstd -lmd -pthread' TEST_EMULATOR=$(FOREIGN_EMULATOR)

# They are of this release of Debian, as the cross compiler's libc is. qemu shows the guest whatever
# is here in place of the host's files, so only the libraries are copied.
$(FOREIGN)/sysroot:
	@all=$$(scripts/fetch-perf --packages $(FOREIGN_PACKAGES) \
		"$$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" $(TARGET)) && \
	rm -rf $@.new && mkdir -p $@.new/usr && cp -a "$$all/lib" $@.new && \
	cp -a "$$all/usr/include" "$$all/usr/lib" $@.new/usr && mv $@.new $@

# The half that runs with the foreign compiler as CC.
test-emulated: $(UNIT_TESTS) $(BUILD)/perfconform
	@export QEMU_LD_PREFIX="$$(realpath $(BUILD)/sysroot)" && \
	rm -rf $(BUILD)/corpus && $(TEST_EMULATOR) $(BUILD)/perfconform corpus -o $(BUILD)/corpus && \
	diff -rq corpus $(BUILD)/corpus && \
	echo "The corpus that $(HOST_TARGET) writes is identical." && \
	$(RUN_TESTS) $(UNIT_TESTS)

SECONDS ?= 600
FUZZ_CC ?= clang
FUZZ_CFLAGS ?= -O1 -g1
FUZZ_FLAGS = $(FUZZ_CFLAGS) -fno-omit-frame-pointer $(SANITIZERS) -fsanitize=fuzzer

# Only what reads input is compiled again. The rest comes from the plain library.
FUZZ_SOURCES := $(wildcard tests/fuzz/*.c) $(filter generators/% suite/case.c suite/catalogue/% \
	harness/analysis/% harness/cli/description.c harness/decoders/% harness/diagnose/% \
	harness/judge/% harness/report/% harness/store/%,$(LIBRARY_SOURCES))

$(BUILD)/fuzz/host/%.o: %.c
	@mkdir -p $(@D)
	$(FUZZ_CC) $(BASE_FLAGS) -pthread -DHAVE_ZSTD $(CPPFLAGS) $(FUZZ_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/fuzz/fuzzer: $(FUZZ_SOURCES:%.c=$(BUILD)/fuzz/host/%.o) $(LIBRARY)
	$(FUZZ_CC) $(FUZZ_FLAGS) $(LDFLAGS) $^ $(HOST_LIBS) -o $@

fuzz: $(BUILD)/fuzz/fuzzer all ## run each fuzzer, or F=NAME, for SECONDS (docs/robustness.md)
	@BUILD='$(BUILD)' scripts/fuzz $(SECONDS) $(F)

bench: all $(BUILD)/write-stacks ## measure speed and memory; B='brstack convert' chooses groups
	@BUILD='$(BUILD)' tests/bench/run $(B)

steady: all ## check that results do not depend on the machine's load
	@BUILD='$(BUILD)' tests/bench/steady $(B)

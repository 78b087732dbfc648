# `make test-foreign TARGET=s390x`, or `make test-s390x`, builds the whole project for that machine
# against Debian's libraries for it. Under qemu-user it must pass the unit tests, or those in T, and
# write the corpus byte for byte. The first run downloads the libraries.

FOREIGN = $(BUILD)/foreign/$(TARGET)
FOREIGN_TRIPLE = $(call target_triple,$(TARGET))
FOREIGN_EMULATOR = $(shell command -v qemu-$(TARGET)-static || command -v qemu-$(TARGET))

.PHONY: test-foreign test-s390x test-emulated

test-s390x:
	@$(MAKE) --no-print-directory test-foreign TARGET=s390x

test-foreign:
	$(if $(FOREIGN_TRIPLE),,$(error set TARGET to one of $(KNOWN_TARGETS)))
	$(if $(call finds_library,$(FOREIGN_TRIPLE)-gcc,libc.a),,\
		$(error no cross compiler: install $(call target_packages,$(TARGET))))
	$(if $(FOREIGN_EMULATOR),,$(error no qemu-$(TARGET)$(if $(LIKE_DEBIAN),: install qemu-user-static)))
	@test $(FOREIGN)/sysroot -nt scripts/fetch-libraries || { rm -rf $(FOREIGN)/sysroot && \
		scripts/fetch-libraries $(call target_column,$(TARGET),3) $(FOREIGN)/sysroot; }
	@$(MAKE) --no-print-directory test-emulated BUILD=$(FOREIGN) TARGETS=host HOST_STATIC= \
		CC='$(FOREIGN_TRIPLE)-gcc --sysroot=$(FOREIGN)/sysroot' AR=$(FOREIGN_TRIPLE)-ar \
		HOST_LIBS='-lzstd -lmd -pthread' TEST_EMULATOR=$(FOREIGN_EMULATOR)

# The half that runs with the foreign compiler as CC.
.SECONDEXPANSION:
test-emulated: $$(UNIT_TESTS) $(BUILD)/perfconform $(BUILD)/write-corpus
	@export QEMU_LD_PREFIX="$$(realpath $(BUILD)/sysroot)" && \
	rm -rf $(BUILD)/corpus && $(TEST_EMULATOR) $(BUILD)/write-corpus $(BUILD)/corpus && \
	diff -rq --exclude=README.md corpus $(BUILD)/corpus && \
	echo "The corpus that $(HOST_TARGET) writes is identical." && \
	BUILD='$(BUILD)' tests/run -j $(JOBS) $(if $(V),-v) $(UNIT_TESTS)

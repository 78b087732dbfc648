# Decoders, for the host and for other machines
#
# They go to $(BUILD)/targets/<target>/, for the host and for each of TARGETS that has a cross
# compiler. The targets are the rows of harness/process/targets.def.
#
#   $(call target_program,NAME,SOURCES[,FLAGS])   static, with the portable library
#   $(call target_files,NAME)                     its paths, on each of BUILT_TARGETS
#
# A cross compiler is looked for in PATH under any vendor's name, such as s390x-ibm-linux-gnu-gcc.
# CROSS_COMPILE_<target>=PREFIX names one.
#
# Nothing is built until it is a prerequisite, as in `all: $(call target_files,NAME)`.

TARGETS ?= ppc64 ppc s390x
CROSS_CFLAGS ?= -O2
CROSS_OBJECTS ?= $(BUILD)/cross

# Each is name:triple:debian.
TARGET_ROWS := $(shell grep ^TARGET harness/process/targets.def | cut -d'"' -f2,4,6 | tr '"' :)
target_column = $(word $(2),$(subst :, ,$(filter $(1):%,$(TARGET_ROWS))))
target_triple = $(call target_column,$(1),2)
KNOWN_TARGETS := $(foreach row,$(TARGET_ROWS),$(firstword $(subst :, ,$(row))))

ifneq ($(filter-out host $(KNOWN_TARGETS),$(TARGETS)),)
$(error unknown target $(filter-out host $(KNOWN_TARGETS),$(TARGETS)); \
	the targets are $(KNOWN_TARGETS))
endif

HOST_MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null | \
	sed 's/-.*//; s/^i.86$$/i686/; s/^armv.*/arm/; s/^ppc/powerpc/')
HOST_TARGET := $(or $(strip $(foreach target,$(KNOWN_TARGETS),\
	$(if $(filter $(HOST_MACHINE)-%,$(call target_triple,$(target))),$(target)))),host)

# $(call finds_library,COMPILER,FILE). A cross compiler can be installed without its libc.
finds_library = $(filter /%,$(shell $(1) -print-file-name=$(2) 2>/dev/null))
FOREIGN_TARGETS := $(filter-out host $(HOST_TARGET),$(TARGETS))

SEARCH_PATH := $(subst :, ,$(PATH))
compiler_patterns = $(call target_triple,$(1))-gcc \
	$(addsuffix -*linux*-gcc,$(firstword $(subst -, ,$(call target_triple,$(1)))) $(1))
cross_prefixes = $(or $(CROSS_COMPILE_$(1)),$(patsubst %gcc,%,$(notdir $(wildcard \
	$(foreach pattern,$(call compiler_patterns,$(1)),$(SEARCH_PATH:%=%/$(pattern)))))))
# The first of those prefixes whose compiler has a C library.
first_usable = $(if $(1),$(if $(call finds_library,$(firstword $(1))gcc,libc.a),$(firstword $(1)),$(call \
	first_usable,$(filter-out $(firstword $(1)),$(1)))))
$(foreach target,$(FOREIGN_TARGETS),\
	$(eval USABLE_$(target) := $(call first_usable,$(call cross_prefixes,$(target)))))
target_prefix = $(or $(USABLE_$(1)),$(call target_triple,$(1))-)

CROSS_TARGETS := $(strip $(foreach target,$(FOREIGN_TARGETS),$(if $(USABLE_$(target)),$(target))))
MISSING_TARGETS := $(filter-out $(CROSS_TARGETS),$(FOREIGN_TARGETS))
BUILT_TARGETS := $(HOST_TARGET) $(CROSS_TARGETS)

# Some distributions ship no static libraries, and the host can do without.
HOST_STATIC ?= $(if $(and $(call finds_library,$(CC),libc.a),\
	$(call finds_library,$(CC),libzstd.a)),-static)

on_host = $(if $(filter $(HOST_TARGET),$(1)),$(2),$(3))
target_cc = $(call on_host,$(1),$(CC),$(call target_prefix,$(1))gcc)
target_ar = $(call on_host,$(1),$(AR),$(call target_prefix,$(1))ar)
target_flags = $(call on_host,$(1),$(HOST_FLAGS),$(BASE_FLAGS) $(CROSS_CFLAGS))
target_link_flags = $(call on_host,$(1),$(CFLAGS) $(LDFLAGS) $(HOST_STATIC),-static)
target_libs = $(call on_host,$(1),-lzstd)
target_directory = $(call on_host,$(1),$(BUILD)/host,$(CROSS_OBJECTS)/$(1))
target_library = $(call target_directory,$(1))/libportable.a
target_files = $(foreach target,$(BUILT_TARGETS),$(BUILD)/targets/$(target)/$(1))

# What the decoders are made of. It needs libc alone.
PORTABLE_SOURCES := $(filter-out %main.c,$(call sources_in,generators harness/dump))

# TARGET, DIRECTORY, FLAGS
define compile_rule
$(2)/%.o: %.c
	@mkdir -p $$(@D)
	$$(call target_cc,$(1)) $$(call target_flags,$(1)) $(3) -MMD -MP -c $$< -o $$@
endef

# TARGET
define library_rule
$(call target_library,$(1)): $(PORTABLE_SOURCES:%.c=$(call target_directory,$(1))/%.o)
	@rm -f $$@
	@$$(call target_ar,$(1)) qcs $$@ $$^
endef

# TARGET, NAME, SOURCES, FLAGS, LINK FLAGS, LIBRARY
define link_rule
$(call compile_rule,$(1),$(call target_directory,$(1))/$(2),$(4))

$(BUILD)/targets/$(1)/$(2): $(patsubst %.c,$(call target_directory,$(1))/$(2)/%.o,$(3)) $(6)
	@mkdir -p $$(@D)
	$$(call target_cc,$(1)) $(5) $$^ $(if $(6),$(call target_libs,$(1))) -o $$@
endef

target_program = $(foreach target,$(BUILT_TARGETS),$(eval $(call link_rule,$(target),$(1),\
	$(2),$(3),$$(call target_link_flags,$(target)),$(call target_library,$(target)))))

$(foreach target,$(CROSS_TARGETS),\
	$(eval $(call compile_rule,$(target),$(call target_directory,$(target)))))
$(foreach target,$(BUILT_TARGETS),$(eval $(call library_rule,$(target))))

$(call target_program,perfconform-dump,harness/dump/main.c)
$(call target_program,perfconform-faulty,$(call sources_in,harness/decoders/faulty))
all: $(call target_files,perfconform-dump) $(call target_files,perfconform-faulty)

# The plug-in through which perf shows what it does not print. It is built for every machine that
# has a cross compiler here, beyond TARGETS too. The perf that loads it has no sanitizer's runtime.
PLUGIN := perfconform-dlfilter.so
PLUGIN_TARGETS := $(BUILT_TARGETS) $(foreach target,$(filter-out $(BUILT_TARGETS),$(KNOWN_TARGETS)),\
	$(if $(filter /usr/$(call target_triple,$(target))/%,\
		$(realpath $(call finds_library,$(call target_triple,$(target))-gcc,libc.so))),$(target)))
$(foreach target,$(PLUGIN_TARGETS),$(eval $(call link_rule,$(target),$(PLUGIN),\
	harness/decoders/perf/plugin_main.c,-fPIC -fno-sanitize=all,-shared $$(call on_host,$(target),$$(LDFLAGS)))))
all: $(PLUGIN_TARGETS:%=$(BUILD)/targets/%/$(PLUGIN))

# Debian and its derivatives have this file, and the same names for these packages.
LIKE_DEBIAN ?= $(wildcard /etc/debian_version)
target_packages = $(if $(LIKE_DEBIAN),gcc-$(call target_triple,$(1)) libc6-dev-$(call target_column,$(1),3)-cross,gcc with a static libc for $(1))

# The default targets are a wish, but ones that the user named are an order.
PACKAGE_ADVICE = "Run 'make deps', or install:" \
	"$(foreach target,$(MISSING_TARGETS),$(call target_packages,$(target)))"
PREFIX_ADVICE = "Put one that has a static libc in PATH, or name it:" \
	"$(MISSING_TARGETS:%=CROSS_COMPILE_%=PREFIX)"
.PHONY: missing-targets linux-perf-data linux-perf-data-newest
all: $(if $(MISSING_TARGETS),missing-targets)
missing-targets:
	@echo "No cross compiler for $(MISSING_TARGETS), so nothing is built to run there." \
		$(if $(LIKE_DEBIAN),$(PACKAGE_ADVICE),$(PREFIX_ADVICE)) >&2
	@$(if $(filter file,$(origin TARGETS)),,exit 69)

# The Rust driver is built offline, against the crate that Debian packages. For another version,
# CRATES names a directory of crates in the same form, and RUST_BIN a toolchain new enough for them.
CRATES ?= /usr/share/cargo/registry
# Not from PATH, where rustup's toolchain would come before the one that these crates are tested with.
RUST_BIN ?= /usr/bin

DRIVER_SOURCE := harness/decoders/linux-perf-data/driver
DRIVER := $(BUILD)/targets/$(HOST_TARGET)/perfconform-linux-perf-data
DRIVER_CRATE = $(lastword $(shell printf '%s\n' $(wildcard $(CRATES)/linux-perf-data-[0-9]*) | sort -V))

# $(call crates_have,TEXT,FEATURE): the driver's feature, if the crates have what it needs.
crates_have = $(shell grep -rqsF '$(1)' $(DRIVER_CRATE)/src $(CRATES)/linux-perf-event-reader-*/src \
	&& echo $(2))

# $(call driver_cargo,COMMAND,ARGUMENTS): runs cargo on a fresh copy of the driver.
define driver_cargo
@test -n '$(DRIVER_CRATE)' -a -x '$(RUST_BIN)/cargo' || { echo "No linux-perf-data in $(CRATES)," \
	"or no cargo in $(RUST_BIN): run scripts/deps rust" >&2; exit 69; }
@mkdir -p $(BUILD)/rust/$(1) && cd $(BUILD)/rust/$(1) && rm -rf src Cargo.lock
@cp -pR $(DRIVER_SOURCE)/Cargo.toml $(DRIVER_SOURCE)/src $(BUILD)/rust/$(1)
@printf '[source.crates-io]\nreplace-with = "local"\n[source.local]\ndirectory = "%s"\n' \
	'$(abspath $(CRATES))' >$(BUILD)/rust/$(1)/config.toml
@cd $(BUILD)/rust/$(1) && PATH='$(abspath $(RUST_BIN))':"$$PATH" CARGO_HOME="$$PWD" MAKEFLAGS= \
	CRATE_VERSION=$(patsubst linux-perf-data-%,%,$(notdir $(DRIVER_CRATE))) \
	cargo $(1) --offline --quiet --target-dir ../target \
	--features '$(call crates_have,fn parse_pipe,pipe) $(call crates_have,pub intr_regs:,intr-regs)' $(2)
endef

# Cargo knows what is out of date. Overflow wraps, as it does in the release builds that people run.
linux-perf-data lint-rust: export CARGO_PROFILE_DEV_OVERFLOW_CHECKS = false
linux-perf-data lint-rust: export CARGO_PROFILE_DEV_DEBUG = 0
linux-perf-data: ## the program behind `run --decoder linux-perf-data`
	$(call driver_cargo,build)
	@install -D $(BUILD)/rust/target/debug/$(notdir $(DRIVER)) $(DRIVER)

# Debian 12's Rust is too old for these crates, so the toolchain is by default the one in PATH.
# Its zstd.h is too old as well, so their bindings are made from the one that comes with them.
NEWEST = $(BUILD)/newest
linux-perf-data-newest: ## the same in build/newest, with the crates of Debian unstable
	@root=$$(scripts/fetch-perf --packages librust-linux-perf-data-dev sid) && \
		install -pDm644 -t $(NEWEST)/include "$$root"/usr/include/zstd*.h && \
		BINDGEN_EXTRA_CLANG_ARGS='-I$(abspath $(NEWEST))/include' \
		$(MAKE) --no-print-directory linux-perf-data CRATES="$$root/usr/share/cargo/registry" \
		BUILD='$(NEWEST)' DRIVER='$(NEWEST)/$(notdir $(DRIVER))' \
		$(if $(filter file,$(origin RUST_BIN)),RUST_BIN="$$(dirname "$$(command -v cargo)")")

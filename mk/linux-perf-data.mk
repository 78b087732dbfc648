# `make linux-perf-data` builds the program behind `run --decoder linux-perf-data`, offline, against
# the crate that Debian packages. For another version, CRATES names a directory of crates in the same
# form, and RUST_BIN a toolchain that is new enough for them.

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

.PHONY: linux-perf-data lint-rust

# Cargo knows what is out of date. Overflow wraps, as it does in the release builds that people run.
linux-perf-data lint-rust: export CARGO_PROFILE_DEV_OVERFLOW_CHECKS = false
linux-perf-data lint-rust: export CARGO_PROFILE_DEV_DEBUG = 0
linux-perf-data:
	$(call driver_cargo,build)
	@install -D $(BUILD)/rust/target/debug/$(notdir $(DRIVER)) $(DRIVER)

lint-all: $(if $(filter command line,$(origin FILES)),$(if $(filter %.rs,$(FILES)),lint-rust),lint-rust)

lint-rust:
	$(call driver_cargo,clippy,-- -D warnings)
	@$(RUST_BIN)/rustfmt --edition 2021 --check $(DRIVER_SOURCE)/src/main.rs

# Linters

CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy
SHELLCHECK ?= shellcheck
FLAKE8 ?= flake8
MYPY ?= mypy
TSC ?= tsc
ESLINT ?= eslint

FILES ?= $(sort $(shell find .ci examples generators harness scripts suite tests -type f 2>/dev/null))
C_FILES = $(filter %.c %.h,$(FILES))
SHELL_FILES = $(sort $(filter %.sh %.bash,$(FILES)) \
	$(shell awk 'FNR == 1 && /^.!.*[ \/](ba)?sh$$/ { print FILENAME } { nextfile }' $(FILES)))
# $(call named_or,PATTERN,DEFAULT): what FILES on the command line has of one kind, or the default.
named_or = $(if $(filter command line,$(origin FILES)),$(filter $(1),$(FILES)),$(2))
PYTHON_FILES = $(call named_or,%.py,$(wildcard examples/*.py harness/decoders/*/*.py suite/matrix/*.py tests/*/*.py))

LINTERS := lint-layers lint-format lint-shell lint-tidy lint-python lint-page
.PHONY: lint lint-all $(LINTERS) lint-rust format

lint: ## every linter, side by side; FILES='a.c b.sh' chooses files
	@$(MAKE) --no-print-directory --keep-going --output-sync \
		$(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS)) lint-all

lint-all: $(LINTERS) $(if $(call named_or,%.rs,all),lint-rust)

lint-layers:
	@scripts/check-layers $(C_FILES)

lint-format:
	@$(if $(C_FILES),$(CLANG_FORMAT) --dry-run --Werror $(C_FILES))

lint-shell:
	@$(if $(strip $(SHELL_FILES)),$(SHELLCHECK) $(SHELL_FILES))

lint-tidy: $(patsubst %,$(BUILD)/tidy/%.ok,$(filter %.c,$(FILES)))

# A file that passed is checked again when it or one of its headers changes. One that
# needs more flags sets TIDY_FLAGS for its own stamp.
$(BUILD)/tidy/%.ok: % .clang-tidy
	@mkdir -p $(@D)
	@$(CLANG_TIDY) --quiet $< -- $(BASE_FLAGS) -DHAVE_ZSTD $(TIDY_FLAGS) -fno-caret-diagnostics
	@$(CC) $(BASE_FLAGS) -DHAVE_ZSTD $(TIDY_FLAGS) -MM -MP -MT $@ -MF $(@:.ok=.d) $<
	@touch $@

# The kernel's headers, which the test PMU needs, are in the cache if they are anywhere.
$(BUILD)/tidy/suite/recordings/guest/kernel/test_pmu.c.ok: ;

lint-python:
	@$(if $(PYTHON_FILES),$(FLAKE8) --max-line-length 100 $(PYTHON_FILES))
	@$(if $(PYTHON_FILES),$(MYPY) --strict --no-error-summary --cache-dir $(BUILD)/mypy $(PYTHON_FILES))

# Only Debian's own Node.js knows where Debian keeps eslint's modules.
lint-page:
	@$(TSC) --project $(PAGE)
	@cat $(PAGE_SCRIPTS) | NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs \
		$(ESLINT) --format unix --stdin --stdin-filename $(PAGE)/joined.js

lint-rust:
	$(call driver_cargo,clippy,-- -D warnings)
	@$(RUST_BIN)/rustfmt --edition 2021 --check $(DRIVER_SOURCE)/src/main.rs

format: ## rewrite the C as clang-format wants it
	@$(CLANG_FORMAT) -i $(C_FILES)

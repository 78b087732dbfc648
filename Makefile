# `make` builds build/perfconform, and `make help` lists the other targets.

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
JOBS ?= $(shell nproc)

# CI sets WERROR=1. A newer compiler's warning should not stop a user's build.
WARNINGS := -Wall -Wextra -Wconversion $(if $(WERROR),-Werror)
BASE_FLAGS := -std=c11 -I. -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 $(WARNINGS)

HOST_PACKAGES := libzstd libmd
HOST_FLAGS = $(BASE_FLAGS) -pthread -DHAVE_ZSTD $(CPPFLAGS) $(CFLAGS)
HOST_LIBS = $(shell $(PKG_CONFIG) --libs $(HOST_PACKAGES)) -pthread

# A file whose name ends in main.c starts a program. The faulty decoders are one as a whole,
# and the code of the guests that make the real recordings runs only there.
sources_in = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
LIBRARY_SOURCES := $(filter-out %main.c harness/decoders/faulty/% suite/recordings/guest/%,\
	$(call sources_in,generators suite harness))

objects_of = $(patsubst %.c,$(BUILD)/host/%.o,$(1))
LIBRARY := $(BUILD)/libperfconform.a

define compile
@mkdir -p $(@D)
$(CC) $(HOST_FLAGS) -MMD -MP -c $< -o $@
endef
link = $(CC) $(CFLAGS) $(LDFLAGS) $^ $(HOST_LIBS) -o $@

# $(call program,NAME,SOURCES) links $(BUILD)/NAME with the library.
program = $(eval PROGRAMS += $(BUILD)/$(1)) \
	$(eval $(BUILD)/$(1): $(call objects_of,$(2)) $(LIBRARY) ; $$(link))

# $(call embed_text,NAME,FILES[,DIRECTORY]) joins the files into the library's string NAME. With
# the directory as a prerequisite, removing a file is noticed too.
embed_text = $(eval GENERATED += $(1)) $(eval $(BUILD)/generated/$(1).c: $(2) $(3))

.PHONY: all library clean help
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/perfconform ## the program, the decoders for each of TARGETS, and the man pages
library: $(LIBRARY) ## the static library that the programs share

clean: ## remove the build directory
	rm -rf $(BUILD)

help: ## this list
	@awk -F ':.*## ' 'FNR == 1 && NR > 1 { print "\n" substr($$0, 3) } \
		/^[a-z].*:.*## / { printf "  %-18s%s\n", $$1, $$2 }' $(filter Makefile mk/%,$(MAKEFILE_LIST))

$(call program,perfconform,harness/cli/main.c)

# perf's defects come first, on the page and when rules are tried.
PERF_CATALOGUE := suite/catalogue/perf.jsonl
CATALOGUE_FILES := $(PERF_CATALOGUE) $(filter-out $(PERF_CATALOGUE),$(sort $(wildcard suite/catalogue/*.jsonl)))
PAGE := harness/report/page
PAGE_SCRIPTS := $(patsubst %,$(PAGE)/%.js,model parts terms bits matrix findings answer views compare history main)

$(call embed_text,catalogue_text,$(CATALOGUE_FILES),suite/catalogue/.)
$(call embed_text,corpus_readme,corpus/README.md)
$(call embed_text,licence_text,LICENSE)
$(call embed_text,listing_page,docs/listing.md)
$(call embed_text,page_script,$(PAGE_SCRIPTS))
$(call embed_text,page_style,$(PAGE)/page.css)
$(call embed_text,script_template,harness/reduce/template.sh)
$(call embed_text,perf_fields_script,harness/decoders/perf/fields_script.py)

# A browser drops carriage returns before it checks the hash of the page's script.
$(GENERATED:%=$(BUILD)/generated/%.c): $(BUILD)/generated/%.c: scripts/embed
	@mkdir -p $(@D)
	@cat $(filter-out scripts/embed %/.,$^) | tr -d '\r' | scripts/embed $* >$@

# Adding a case is adding a file to suite/cases/AREA/.
CASE_FILES := $(sort $(wildcard suite/cases/*/*.jsonl suite/cases/*/*.c)) \
	$(sort $(shell find suite/cases -type f -path '*/perf.data*')) \
	$(sort $(wildcard suite/cases/*.[ch] suite/cases/*/*.h suite/history/moved.def corpus/SHA256SUMS))
GENERATED += case_index

$(BUILD)/generated/case_index.c: scripts/index-cases scripts/embed $(CASE_FILES) $(wildcard suite/cases/*/.)
	@mkdir -p $(@D)
	@scripts/index-cases $(CASE_FILES) >$@

$(BUILD)/host/libraries-found:
	@$(PKG_CONFIG) --print-errors --short-errors --exists $(HOST_PACKAGES) || { \
		echo "Building takes $(PKG_CONFIG) and the development files of libzstd and libmd.$(if \
			$(LIKE_DEBIAN), Run 'make deps'.)" >&2; exit 69; }
	@mkdir -p $(@D)
	@touch $@

$(BUILD)/host/%.o: %.c | $(BUILD)/host/libraries-found
	$(compile)

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c
	$(compile)

$(LIBRARY): $(call objects_of,$(LIBRARY_SOURCES)) $(GENERATED:%=$(BUILD)/generated/%.o)
	@rm -f $@
	$(AR) qcs $@ $^

# Each of these uses what those before it define.
include mk/targets.mk mk/release.mk mk/evidence.mk mk/test.mk mk/lint.mk

-include $(shell find $(BUILD) -type f -name '*.d' 2>/dev/null)

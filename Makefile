# `make` builds build/perfconform. Each file in mk/ adds one group of targets.

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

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

.PHONY: all library clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/perfconform
library: $(LIBRARY)

# The other files build on the macros of targets.mk.
include mk/targets.mk $(filter-out mk/targets.mk,$(sort $(wildcard mk/*.mk)))

$(BUILD)/host/libraries-found:
	@$(PKG_CONFIG) --print-errors --short-errors --exists $(HOST_PACKAGES) || { \
		echo "Building takes $(PKG_CONFIG) and the development files of libzstd and libmd.$(if \
			$(LIKE_DEBIAN), Run 'make deps'.)" >&2; exit 69; }
	@mkdir -p $(@D)
	@touch $@

$(BUILD)/host/%.o: %.c | $(BUILD)/host/libraries-found
	@mkdir -p $(@D)
	$(CC) $(HOST_FLAGS) -MMD -MP -c $< -o $@

$(LIBRARY): $(call objects_of,$(LIBRARY_SOURCES)) $(GENERATED_OBJECTS)
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/perfconform: $(call objects_of,harness/cli/main.c) $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(HOST_LIBS) -o $@

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -type f -name '*.d' 2>/dev/null)

# Builds suite/catalogue/ into the program. `make catalogue` writes docs/catalogue.md from it and
# from the baselines, and fails if they disagree.

# perf's come first, on the page and when rules are tried.
PERF_CATALOGUE := suite/catalogue/perf.jsonl
CATALOGUE_FILES := $(PERF_CATALOGUE) $(filter-out $(PERF_CATALOGUE),$(sort $(wildcard suite/catalogue/*.jsonl)))
GENERATED_OBJECTS += $(BUILD)/host/catalogue-text.o

$(BUILD)/catalogue-text.c: $(CATALOGUE_FILES) suite/catalogue/.
	@mkdir -p $(@D)
	@{ $(call embed_text,catalogue_text,$(CATALOGUE_FILES)); } >$@

$(BUILD)/host/catalogue-text.o: $(BUILD)/catalogue-text.c
	@mkdir -p $(@D)
	$(CC) $(HOST_FLAGS) -c $< -o $@

$(BUILD)/write-catalogue: $(call objects_of,harness/manual/catalogue_main.c) $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(HOST_LIBS) -o $@

TEST_PREREQUISITES += $(BUILD)/write-catalogue

.PHONY: catalogue print-catalogue
print-catalogue: $(BUILD)/write-catalogue
	@$< $(CATALOGUE_FILES) -- $$(scripts/matrix --list | sed 's,.*,suite/baselines/&.jsonl,')

catalogue: $(BUILD)/write-catalogue
	@$(MAKE) --no-print-directory print-catalogue >$(BUILD)/catalogue.md
	mv $(BUILD)/catalogue.md docs/catalogue.md

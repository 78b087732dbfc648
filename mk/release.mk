# Dependencies, generated files, and installing (docs/install.md)

VERSION := $(shell sed -n 's/.*define PERFCONFORM_VERSION "\(.*\)"/\1/p' harness/version.h)
PREFIX ?= /usr/local
MANUAL := $(BUILD)/manual

DEPS_GOALS := $(filter deps deps-%,$(MAKECMDGOALS))
INSTALL_DEPS = TARGETS='$(TARGETS)' scripts/deps $(patsubst deps-%,%,$(DEPS_GOALS:deps=deps-base))
DRY_RUN := $(findstring n,$(firstword -$(MAKEFLAGS)))

.PHONY: deps $(DEPS_GOALS) install-deps version manual docs picture core corpus catalogue print-catalogue \
	install uninstall deb dist

deps: ## install what building and testing need; deps-GROUP, a group of `scripts/deps --help`
install-deps:
	@$(INSTALL_DEPS)

ifeq ($(if $(DRY_RUN),,$(and $(DEPS_GOALS),$(filter-out $(DEPS_GOALS),$(MAKECMDGOALS)))),)
deps $(filter-out deps,$(DEPS_GOALS)): install-deps
else
# In `make deps test`, make has looked for the compilers before deps can install them. But it
# brings an included file up to date before any goal, and then reads everything afresh.
$(DEPS_GOALS):
	@:
ifndef MAKE_RESTARTS
include $(BUILD)/deps.mk
.PHONY: always-check-deps
$(BUILD)/deps.mk: always-check-deps
	@$(INSTALL_DEPS)
	@mkdir -p $(@D)
	@touch $@
endif
endif

$(call program,write-manual,harness/manual/main.c)
$(call program,write-catalogue,harness/manual/catalogue_main.c)
$(call program,complete-core,tests/core/main.c tests/support/mutation.c)

all: manual
manual: $(MANUAL)/perfconform.bash ## the man pages and the bash completion

# It is written last, so it stands for the pages too.
$(MANUAL)/perfconform.bash: $(BUILD)/write-manual
	@rm -rf $(MANUAL) && mkdir -p $(MANUAL)
	$< $(MANUAL)

docs: $(BUILD)/perfconform ## rewrite docs/keys.md
	$< list --keys --markdown >$(BUILD)/keys.md
	mv $(BUILD)/keys.md docs/keys.md

picture: $(BUILD)/perfconform ## draw docs/page.png from a run of PERF, after deps-page
	$< run --perf '$(PERF)' --format html=$(BUILD)/picture.html >/dev/null || [ $$? = 1 ]
	chromium --headless --disable-gpu --disable-background-networking --hide-scrollbars \
		$$([ $$(id -u) = 0 ] && echo --no-sandbox) --user-data-dir=$(BUILD)/picture-profile \
		--window-size=1200,604 --screenshot=$(BUILD)/page.png $(BUILD)/picture.html 2>/dev/null
	mv $(BUILD)/page.png docs/page.png

print-catalogue: $(BUILD)/write-catalogue
	@$< $(CATALOGUE_FILES) -- $$(scripts/matrix --list | sed 's,.*,suite/baselines/&.jsonl,')

catalogue: $(BUILD)/write-catalogue ## rewrite docs/catalogue.md; fails if the baselines disagree
	@$(MAKE) --no-print-directory print-catalogue >$(BUILD)/catalogue.md
	mv $(BUILD)/catalogue.md docs/catalogue.md

core: $(BUILD)/complete-core ## add to the core what it lacks; `make corpus` comes next
	$< suite/baselines/perf-*.jsonl >$(BUILD)/core.def
	cat $(BUILD)/core.def >>suite/history/core.def

# A failure leaves the old corpus.
corpus: $(BUILD)/perfconform ## rewrite corpus/
	rm -rf $(BUILD)/corpus
	$< corpus -o $(BUILD)/corpus
	rm -rf corpus
	mv $(BUILD)/corpus corpus

version: ## print the version
	@echo $(VERSION)

# In the environment, a path needs no quoting, whatever is in it.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)
PACKAGE_SETTINGS = BUILD='$(BUILD)' VERSION='$(VERSION)'

install: all ## install under DESTDIR and PREFIX
	@$(PACKAGE_SETTINGS) scripts/package/install

uninstall: ## remove what that installed
	@scripts/package/install --remove

deb: all ## a Debian package, in the build directory
	@$(PACKAGE_SETTINGS) HOST_TARGET=$(HOST_TARGET) TARGET_ROWS='$(TARGET_ROWS)' scripts/package/deb

dist: ## tarballs of the source and the corpus, likewise
	@$(PACKAGE_SETTINGS) scripts/package/dist

# `make install` and `make uninstall` take PREFIX and DESTDIR. `make deb` and `make dist` leave
# a package and two tarballs in $(BUILD). See docs/install.md.

PREFIX ?= /usr/local

# In the environment, a path needs no quoting, whatever is in it.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)
PACKAGE_SETTINGS = BUILD='$(BUILD)' VERSION='$(VERSION)'

.PHONY: install uninstall deb dist

install: all
	@$(PACKAGE_SETTINGS) scripts/package/install

uninstall:
	@scripts/package/install --remove

deb: all
	@$(PACKAGE_SETTINGS) HOST_TARGET=$(HOST_TARGET) TARGET_ROWS='$(TARGET_ROWS)' scripts/package/deb

dist:
	@$(PACKAGE_SETTINGS) scripts/package/dist

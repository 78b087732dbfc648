# `make sanitize` runs the tests, or those in T, under AddressSanitizer and UBSan.

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

# A finding aborts, because a sanitizer's usual exit status, 1, is one that tests expect.
# Foreign programs have no sanitizers, so their objects are shared with the plain build.
.PHONY: sanitize
sanitize:
	@ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1 \
	PERFCONFORM_SANITIZED=1 $(MAKE) --no-print-directory test \
		BUILD=$(BUILD)/sanitize CROSS_OBJECTS=$(CROSS_OBJECTS) HOST_STATIC= \
		CFLAGS='-O1 -g1 -fno-omit-frame-pointer $(SANITIZERS)' CPPFLAGS='$(CPPFLAGS) -DSANITIZED'

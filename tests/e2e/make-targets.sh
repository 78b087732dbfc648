#!/bin/bash
# What make builds for each target, and what it says on a machine that lacks the tools.
. tests/e2e/lib.bash

mkdir "$SCRATCH/bin"
for tool in make cut find grep sed sort tr nproc awk; do
	ln -s "$(command -v "$tool")" "$SCRATCH/bin"
done

bare_make() {
	run env -i PATH="$SCRATCH/bin" make BUILD="$SCRATCH/build" "$@"
}

check "the Makefile is read quietly where there is no compiler"
bare_make --dry-run deps
assert_status 0
assert_equal "$stderr" ''

check "missing cross compilers are named with their packages, and do not stop the build"
bare_make missing-targets LIKE_DEBIAN=1
assert_status 0
assert_contains "$stderr" "gcc-powerpc-linux-gnu libc6-dev-powerpc-cross"

check "a target that was asked for must be built"
bare_make missing-targets TARGETS=riscv64 LIKE_DEBIAN=1
assert test "$status" != 0
assert_contains "$stderr" "gcc-riscv64-linux-gnu libc6-dev-riscv64-cross"

check "another distribution is not sent to Debian's packages"
bare_make missing-targets LIKE_DEBIAN=
assert_contains "$stderr" CROSS_COMPILE_s390x=PREFIX
assert_lacks "$stderr" libc6

# compiler PATH LIBC: one that only answers where its C library is.
compiler() {
	printf '#!/bin/sh\necho %s\n' "$2" >"$1"
	chmod +x "$1"
}

check "a cross compiler of any vendor is found, and one without a C library is passed over"
compiler "$SCRATCH/bin/s390x-linux-gnu-gcc" libc.a
compiler "$SCRATCH/bin/s390x-ibm-linux-gnu-gcc" /opt/libc.a
compiler "$SCRATCH/bin/powerpc64le-suse-linux-gcc" /opt/libc.a
bare_make --dry-run "$SCRATCH/build/targets/s390x/perfconform-dump"
assert_matches "$stdout" '^s390x-ibm-linux-gnu-gcc .*-static'
assert_matches "$stdout" '^s390x-ibm-linux-gnu-ar '
bare_make missing-targets
assert_contains "$stderr" "No cross compiler for ppc64 ppc,"

check "a cross compiler can be named by its prefix"
compiler "$SCRATCH/my-gcc" /opt/libc.a
bare_make --dry-run CROSS_COMPILE_ppc="$SCRATCH/my-" "$SCRATCH/build/targets/ppc/perfconform-dump"
assert_matches "$stdout" "^$SCRATCH/my-gcc .*-static"

check "a missing library stops the build before it starts"
run env -u MAKEFLAGS PKG_CONFIG_LIBDIR="$SCRATCH" make BUILD="$SCRATCH/build" TARGETS=host
assert_status 2
assert_contains "$stderr" "the development files of libzstd and libmd"
assert_lacks "$stdout" " -c "

check "an unknown target is refused"
bare_make TARGETS=vax
assert_contains "$stderr" "unknown target vax; the targets are x86_64 i386"

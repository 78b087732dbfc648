#!/bin/bash
# The scripts' handling of their arguments. Nothing here fetches, builds or installs.
. tests/e2e/lib.bash

export PERFCONFORM_CACHE=$SCRATCH/cache

# refuses MESSAGE SCRIPT ARGUMENT...
refuses() {
	run "scripts/$2" "${@:3}"
	assert_status 64
	assert_contains "$stderr" "$2: $1"
	assert_equal "$stdout" ''
}

for script in fetch-perf build-perf perf-series deps; do
	check "$script has a --help"
	run "scripts/$script" --help
	assert_status 0
	assert_matches "$stdout" "^usage: $script "
done

check "fetch-perf refuses bad arguments"
refuses "name a Debian suite" fetch-perf
refuses "unknown option '--fast'" fetch-perf --fast sid
refuses "--mirror needs a value" fetch-perf sid --mirror=
refuses "unexpected argument 'more'" fetch-perf sid s390x more
refuses "'../sid' is not the name of a suite" fetch-perf ../sid
refuses "arguments after -- need --run" fetch-perf sid -- script
refuses "cannot read the keyring" fetch-perf sid --keyring "$SCRATCH/absent"

check "build-perf refuses bad arguments"
refuses "name a target" build-perf
refuses "unknown target 'vax'" build-perf vax
refuses "an argument is empty" build-perf ppc64 ''
refuses "'clean' is not VARIABLE=VALUE" build-perf ppc64 -- clean
refuses "unexpected argument 'more'" build-perf --source linux more

check "perf-series refuses bad arguments"
refuses "name a kernel tree and a range" perf-series linux
refuses "unknown option '--fast'" perf-series --fast linux a..b
refuses "--target needs a value" perf-series linux a..b --target
refuses "--target needs a value" perf-series --target= linux a..b

check "deps refuses bad arguments"
refuses "unknown group 'everything'" deps --print everything
TARGETS=vax refuses "unknown target 'vax'" deps --print

check "a refusal leaves no cache"
assert test ! -e "$PERFCONFORM_CACHE"

check "fetch-perf finds a cached sysroot under qemu's name for it"
if have_command dpkg; then
	install -D /dev/null "$PERFCONFORM_CACHE/sysroots/sid-ppc64el/usr/bin/perf"
	run scripts/fetch-perf Sid ppc64le
	assert_status 0
	assert_equal "$stdout" "$(realpath "$PERFCONFORM_CACHE")/sysroots/sid-ppc64el"
fi

check "the layer check passes the project, and fails an include that runs upward or sideways"
mapfile -t sources < <(find generators harness suite tests -name '*.[ch]')
run scripts/check-layers "${sources[@]}"
assert_status 0
while read -r file header; do
	mkdir -p "$SCRATCH/layers/${file%/*}"
	echo "#include \"$header\"" >"$SCRATCH/layers/$file"
	run env -C "$SCRATCH/layers" "$ROOT/scripts/check-layers" "$file"
	assert_status 1
	assert_contains "$stderr" "$file:1: "
done <<'END'
harness/decoders/perf/a.c harness/judge/judge.h
harness/explain/a.c harness/report/report.h
suite/cases/a.c harness/version.h
generators/format/a.c generators/reader.h
generators/base/a.c ../listing/value.h
END

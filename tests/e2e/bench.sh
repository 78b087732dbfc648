#!/bin/bash
# The benchmarks still run. What they measure is not judged here.
. tests/e2e/lib.bash

check "a megabyte of input is 1201 stacks of 32 entries"
run "$BUILD/write-stacks" 1 4 "$SCRATCH/stacks"
assert_status 0
# shellcheck disable=SC2016
run bash -c '"$0" dump --format brstack "$1" | awk "{ print NF }" | uniq -c' \
	"$PERFCONFORM" "$SCRATCH/stacks"
assert_contains "$stdout" '1201 32'

check "an unknown group is refused"
run tests/bench/run dumb
assert_status 64
assert_contains "$stderr" "unknown group 'dumb'"

check "a group prints its rows, and leaves no file behind"
mkdir "$SCRATCH/tmp"
run env TMPDIR="$SCRATCH/tmp" MEGABYTES=1 RUNS=1 tests/bench/run convert traces
assert_contains "$stdout" '| convert, be to le | '
assert_contains "$stdout" ' times as long | at most 4 | '
assert_contains "$stdout" ' times as long | at most 6, under 32 MB | '
assert_contains "$stdout" '| convert, one trace of 20 MiB | '
assert_contains "$stdout" ' times as fast | at least 2, under 32 MB | '
run rmdir "$SCRATCH/tmp"
assert_status 0

check "equal reports are steady"
run env RUNS=2 tests/bench/steady --decoder reference --only branch/abort
assert_status 0
assert_contains "$stdout" '2 runs gave identical reports'

check "a decoder that changes its answer is not"
# shellcheck disable=SC2016
run env RUNS=2 tests/bench/steady --only branch/abort -- \
	sh -c '"$0" dump "$1" | sed "s/\"cpu\":[0-9]*/\"cpu\":$$/"' "$PERFCONFORM"
assert_status 1
assert_contains "$stdout" 'run 2 differs from the first'

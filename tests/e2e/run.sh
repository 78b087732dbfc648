#!/bin/bash
# `run` with decoders that work, that are wrong, and that do not work at all.
# shellcheck disable=SC2016 # the decoders are scripts, which expand their own variables
. tests/e2e/lib.bash

export TMPDIR=$SCRATCH/tmp
mkdir "$TMPDIR"
case=branch/power-predicted
mapfile -t names < <("$PERFCONFORM" list 'branch/*' | sed -n 1,4p)
few=("${names[@]/#/--only=}")

decoder right 'dump "$1"'
decoder lossy 'if [[ $(head -c4 "$1") == PERF ]]; then dump "$1"
else dump "$1" | sed "s/\"predicted\":1/\"predicted\":0/"; fi'

assert_nothing_left() {
	assert_equal "$(ls -A "$TMPDIR")" ''
}

check "a right decoder passes, and standard error stays empty"
run "$PERFCONFORM" run --only "$case" -- "$SCRATCH/right"
assert_status 0
assert_matches "$stdout" '^branch +1 pass +1 pass$'
assert_matches "$stdout" '^PASS: 2 of 2 files passed; [0-9]{3,} values compared$'
assert_contains "$stdout" '(native)'
assert_equal "$stderr" ''
assert_nothing_left

check "a failure names the field, the bytes and the twin, and its rerun command works"
run "$PERFCONFORM" run --only "$case" --env 'NOTE=a b' -- "$SCRATCH/lossy"
assert_status 1
assert_matches "$stdout" "^FAIL $case  be.data  lossy \[[0-9a-f]{8}\] on .* order-dependent: le.data passes$"
assert_contains "$stdout" 'sample[0].branches[0].predicted   expected 1, got 0'
assert_matches "$stdout" 'flag word at offset 0x[0-9a-f]+: 40 00 00 00 00 00 00 00'
assert_lacks "$stdout" $'\e'
first=$stdout
run bash -c "$(sed -n 's/^  rerun: //p' <<<"$first")"
assert_equal "$stdout" "$first"

check "--order and --shows narrow what is judged, but a run needs a pass"
run "$PERFCONFORM" run --only "$case" --order le -- "$SCRATCH/lossy"
assert_status 0
run "$PERFCONFORM" run --only "$case" --shows sample.ip -- "$SCRATCH/lossy"
assert_status 1
assert_matches "$stdout" '^branch +1 not-shown +1 not-shown$'

check "results do not depend on the number of jobs, and shards split the cases"
run "$PERFCONFORM" run "${few[@]}" -v -j1 -- "$SCRATCH/lossy"
first=$stdout
run "$PERFCONFORM" run "${few[@]}" -v -j4 -- "$SCRATCH/lossy"
assert_equal "$stdout" "$first"
run "$PERFCONFORM" run "${few[@]}" --skip "${names[0]}" --shard 1/2 -- "$SCRATCH/right"
assert_contains "$stdout" 'PASS: 4 of 4 files'
run "$PERFCONFORM" run "${few[@]}" --skip "${names[0]}" --shard 2/2 -- "$SCRATCH/right"
assert_contains "$stdout" 'PASS: 2 of 2 files'

check "a baseline accepts its failures, and no pass in their place"
known=$SCRATCH/known.jsonl
run "$PERFCONFORM" run --only "$case" --baseline "$known" --update-baseline -- "$SCRATCH/lossy"
assert_status 0
assert_contains "$(<"$known")" '"order":"be","field":"sample.branches.predicted"'
run "$PERFCONFORM" run --only "$case" --baseline "$known" --format "text=$SCRATCH/report" \
	-- "$SCRATCH/lossy"
assert_status 0
assert_contains "$stdout" '1 wrong (1 known)'
assert_equal "$(<"$SCRATCH/report")" "$stdout"
run "$PERFCONFORM" run --only "$case" --baseline "$known" -- "$SCRATCH/right"
assert_status 1
assert_contains "$stdout" "FIXED $case  be.data"
cp "$known" "$SCRATCH/before"

# broken NAME BODY MESSAGE [OPTION...]
broken() {
	check "a decoder that $1 gets one short message"
	decoder broken "$2"
	run "$PERFCONFORM" run "${few[@]}" "${@:4}" -- "$SCRATCH/broken"
	assert_status 1
	assert_contains "$stdout" 'FAIL: 0 of 8 files passed'
	assert_matches "$stdout" "$3"
	assert test "$(wc -l <<<"$stdout")" -le 4
	assert_nothing_left
}

broken "prints nothing" : 'garbled on every file,.*printed nothing'
broken "prints garbage" 'printf "\e[2J\377junk\n"' 'garbled on every file,.*\\x1b\[2J\\xffjunk'
broken "crashes" 'echo junk; kill -SEGV $$' 'crash on every file,.*SIGSEGV'
broken "refuses everything" 'exit 65' 'refused on every file,'
broken "hangs" 'sleep 600' 'timeout on every file tried' --timeout 200ms
broken "floods" 'exec yes "$(printf %999s x)"' 'garbled on every file tried.*flooded'

check "a decoder that cannot start is one setup error"
decoder hollow 'exec /nonexistent/decoder'
for missing in absent hollow; do
	run "$PERFCONFORM" run -- "$SCRATCH/$missing"
	assert test "$status" -ge 64
	assert_equal "$stdout" ''
	assert_equal "$(wc -l <<<"$stderr")" 1
	assert_contains "$stderr" "$missing"
done
assert_nothing_left

check "a decoder that fails only the first try is judged as usual"
decoder late 'mkdir "$0.tried" 2>/dev/null && exit 1; dump "$1"'
run "$PERFCONFORM" run --only "$case" -- "$SCRATCH/late"
assert_status 0

check "Ctrl-C reports what finished, keeps the baseline and leaves nothing behind"
# The first try and one case pass; then it hangs, in a child.
decoder slow 'echo >>"$0.count"
(($(wc -l <"$0.count") <= 3)) || { sleep 600 & echo $! >"$0.new"; mv "$0.new" "$0.pid"; wait; }
dump "$1"'
"$PERFCONFORM" run "${few[@]}" -j1 --timeout 10m --baseline "$known" --update-baseline \
	-- "$SCRATCH/slow" >"$SCRATCH/partial" &
harness=$!
until [[ -e $SCRATCH/slow.pid ]] || ! kill -0 "$harness"; do sleep 0.02; done
kill -INT "$harness"
status=0
wait "$harness" || status=$?
assert_status 130
assert_matches "$(<"$SCRATCH/partial")" '^branch +1 pass, 3 not-run +1 pass, 3 not-run$'
assert_contains "$(<"$SCRATCH/partial")" interrupted
assert test ! -e "/proc/$(<"$SCRATCH/slow.pid")"
assert_same "$known" "$SCRATCH/before"
assert_nothing_left

# misuse MESSAGE OPTION...
misuse() {
	run "$PERFCONFORM" run "${@:2}"
	assert_status 64
	assert_contains "$stderr" "$1"
}

check "a mistake on the command line is named"
misuse 'name a decoder'
misuse "did you mean '$case'" --only branch/power-predict -- true
misuse "did you mean 'branch/*'" --only branch -- true
misuse 'leaves no case' --skip '*' -- true
misuse "no field matches 'sample.ipp'" --shows sample.ipp -- true
misuse "did you mean 'sample.branches.from'" --shows sample.branch.from -- true
misuse "did you mean 'sample.ip'" --shows ip -- true
misuse "did you mean 'reference'" --decoder refrence
misuse 'cannot name another' --perf perf -- true
misuse 'NAME=VALUE' --env HOME -- true
misuse 'not between 1 and 2' --shard 3/2 -- true
misuse 'needs --baseline' --update-baseline -- true
misuse 'no report format' --format pdf -- true
assert_nothing_left

check "a report that cannot be written is an error before the run"
run "$PERFCONFORM" run --format "json=$SCRATCH" -- true
assert_status 73
assert_equal "$stdout" ''

check "no report takes the place of an input"
cp "$ROOT/corpus/$case/le.data" "$SCRATCH/mine.data"
misuse 'overwrite the input' --file "$SCRATCH/mine.data" --format "json=$SCRATCH/./mine.data" -- true
assert_same "$SCRATCH/mine.data" "$ROOT/corpus/$case/le.data"
misuse 'overwrite the input' --baseline "$known" --format "json=$known" -- true
assert_same "$known" "$SCRATCH/before"
misuse 'both go there' --baseline "$SCRATCH/new" --update-baseline --format "json=$SCRATCH/new" -- true
cp "$ROOT/tests/data/report-v1.json" "$SCRATCH/results"
run "$PERFCONFORM" report "$SCRATCH/results" --format "html=$SCRATCH/results"
assert_status 64
assert_same "$SCRATCH/results" "$ROOT/tests/data/report-v1.json"

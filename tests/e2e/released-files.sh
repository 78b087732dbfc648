#!/bin/bash
# Baselines and reports that each release wrote, which are in tests/data under its commit.
. tests/e2e/lib.bash
cd "$SCRATCH"

readonly RUN=("$PERFCONFORM" run --only branch/power-predicted --only branch/addresses
	--only damaged/branch-count --baseline baseline.jsonl
	--shows 'sample.branches.predicted,sample.branches.from,sample.branches.to,sample.ip')

for release in 8da9e76 ad00635; do
	cp "$ROOT/tests/data/$release"/* .

	check "a baseline of $release holds, notices a fix, and keeps the user's reason in an update"
	run "${RUN[@]}" --decoder faulty:swap-only --verbose
	assert_status 0
	assert_contains "$stdout" 'baseline: See our ticket 7.'
	run "${RUN[@]}" --decoder reference
	assert_matches "$stdout" '0 new, 0 uncovered, 0 lost, 1 fixed, 0 changed'
	run "${RUN[@]}" --decoder faulty:swap-only --update-baseline --format json=now.json
	assert_equal "$(head -n 1 baseline.jsonl)" '{"baseline":3}'
	assert_contains "$(<baseline.jsonl)" 'See our ticket 7.'

	check "its report opens with its verdicts, values and reasons, and can be compared with a new one"
	run "$PERFCONFORM" report report.json --format json=again.json
	assert_status 0
	essence='.runs[0] | .decoder, .target, .baseline, (.cases[] | .name, (.files[] |
		.verdict, .compared, .standing, .reason, (.misses[]? | .field, .expected, .got, .count, .cause)))'
	assert_equal "$(jq -c "$essence" again.json)" "$(jq -c "$essence" report.json)"
	run "$PERFCONFORM" report --compare report.json now.json
	assert_status 0
	assert_contains "$stdout" '0 new, 0 uncovered, 0 lost, 0 fixed, 0 changed, 1 still'

	check "its shards still merge"
	run "$PERFCONFORM" report shard-1.json shard-2.json
	assert_status 1
	assert_contains "$stdout" 'sample[0].branches[0].predicted   expected 1, got 0'
	assert_matches "$stdout" '^FAIL: 5 of 6 files passed'
done

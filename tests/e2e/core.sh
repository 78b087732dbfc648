#!/bin/bash
# The core stays small, and catches what it is said to.
. tests/e2e/lib.bash

check "the core lacks nothing (if it does, run 'make core corpus')"
run "$BUILD/complete-core" suite/baselines/perf-*.jsonl
assert_status 0
assert_equal "$stdout" ''

check "a defect that no case of the core shows is noticed"
outside=$(comm -13 <("$PERFCONFORM" list --core | sort) <(jq -r '.name // empty' corpus/MANIFEST.jsonl | sort) | tail -n 1)
printf '%s\n' '{"baseline":1}' '{"reason":"r","text":"t"}' \
	"{\"case\":\"$outside\",\"order\":\"be\",\"verdict\":\"crash\",\"reason\":\"r\"}" >"$SCRATCH/more.jsonl"
run "$BUILD/complete-core" "$SCRATCH/more.jsonl"
assert_equal "$stdout" "CORE(\"$outside\")"

check "it has at most 200 cases, each of which exists, and run takes just those"
run "$PERFCONFORM" run --decoder reference --core --format json
assert_status 0
assert_equal "$(jq -r '.runs[0].cases[].name' "$SCRATCH/stdout" | sort)" \
	"$(sed -n 's/^CORE("\(.*\)")$/\1/p' suite/history/core.def | sort)"
assert test "$(jq '.runs[0].cases | length' "$SCRATCH/stdout")" -le 200

check "no defect of byte order in a build of perf is seen only on computed cases"
for baseline in suite/baselines/perf-*.jsonl; do
	assert_equal "$(jq -rs --arg core "$("$PERFCONFORM" list --core)" '
		($core | split("\n")) as $core | map(select(.case)) | group_by(.reason)[] |
		select(all(.case | IN($core[]) | not)) |
		select(group_by([.case, .field]) | all(length == 1)) | .[0].reason' "$baseline")" ''
done

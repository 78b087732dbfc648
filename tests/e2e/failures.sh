#!/bin/bash
# Running again what failed in a saved run, and explaining a defect by its name.
. tests/e2e/lib.bash
catalogues=("$PWD"/suite/catalogue/*.jsonl)
cd "$SCRATCH"

readonly SOME=(--only 'attr/precise-ip-[012]' --only record/mmap2-prot --only branch/abort)

cases_of() {
	jq -r '[.runs[0].cases[].name] | sort | join(" ")' "$1"
}

check "--failures takes the cases that failed, and --defect those of one defect"
if have_command perf; then
	run "$PERFCONFORM" run --perf perf "${SOME[@]}" --format json=all.json
	assert_status 1
	run "$PERFCONFORM" run --perf perf --failures all.json --format json=failed.json
	assert_status 1
	assert_equal "$(cases_of failed.json)" 'attr/precise-ip-1 attr/precise-ip-2 record/mmap2-prot'
	run "$PERFCONFORM" run --decoder reference --failures all.json --defect mmap2-prot-not-swapped \
		--format json=one.json
	assert_status 0
	assert_equal "$(cases_of one.json)" record/mmap2-prot
	run "$PERFCONFORM" run --decoder reference --failures all.json --defect precise-ip-reverse
	assert_status 64
	assert_contains "$stderr" "did you mean 'precise-ip-reversed'"
fi

check "a report without failures leaves nothing to run, which is no pass"
run "$PERFCONFORM" run --decoder reference --only branch/abort --format json=clean.json
run "$PERFCONFORM" run --decoder reference --failures clean.json
assert_status 64
assert_contains "$stderr" 'clean.json: none of these cases fails there'
run "$PERFCONFORM" run --decoder reference --defect precise-ip-reversed
assert_status 64

check "the report of the few cases does not replace the one that they came from"
run "$PERFCONFORM" run --decoder faulty:cast --only branch/predicted --format json=whole.json
assert_status 1
cp whole.json before.json
run "$PERFCONFORM" run --decoder reference --failures whole.json --format json=whole.json
assert_status 64
assert cmp whole.json before.json

check "explain gives a defect's cause and the bytes of a case that it spoils"
run "$PERFCONFORM" explain precise-ip-reversed
assert_status 0
assert_contains "$stdout" 'swap_bitfield()'
assert_contains "$stdout" 'precise_ip = '

check "each defect's case is one of the suite"
assert_equal "$(jq -r 'select(.defect) | .case' "${catalogues[@]}" | sort -u |
	comm -23 - <("$PERFCONFORM" list | sort))" ''

#!/bin/bash
# What a report says that a tool reads, held to the cases, and to perf itself.
. tests/e2e/lib.bash

cd "$SCRATCH"
readonly CASES=(--only 'branch/[a-p]*' --only 'container/pipe-[b-p]*' --only 'container/pipe-tid-cpu'
	--only 'sample/callchain*' --only 'attr/precise-ip-?' --only record/mmap2-prot --only 'real/power10-br*')

# judge NAME ARGUMENT...: leaves NAME.json, NAME.txt and NAME.md.
judge() {
	"$PERFCONFORM" run --format "json=$1.json" --format "markdown=$1.md" "${CASES[@]}" "${@:2}" >"$1.txt" ||
		(($? == 1))
}

# standings NAME TOPIC
standings() {
	jq -r --arg topic "$2" '[.runs[0].answer.rows[] | select(.topic == $topic).cells[].is] | join(", ")' "$1.json"
}

# Prints each "right" that has no pass about such values, or that has a file with one of them wrong.
unfounded_rights() {
	jq -r '{"samples": "^sample\\.(ip|[pt]id|time|cpu|period)$", "branch stacks": "^sample\\.(branches|hw_idx)",
		"call chains": "^sample\\.callchain", "mappings and tasks": "^mmap",
		"settings and header": "^(attr|feature)"} as $keys | .runs[0] as $run |
	$run.answer.rows[] | .topic as $topic | .cells | to_entries[] | select(.value.is == "right") |
	$run.answer.columns[.key] as $column | ($keys[$topic] // "^$") as $key |
	[$run.cases[] | select((.level | not) and any(.circumstances[]?; . == "pipe") == ($column | test("pipe"))) |
		{focus} + .files[if $column | test("big") then "be" else "le" end]] |
	select((any(.verdict == "pass" and .compared > 0 and any(.focus[]; test($key))) | not) or
		any(.[].misses[]?.field; test($key))) | "\($topic) in a \($column)"' "$1.json" || echo "jq failed"
}

check "a tool with no catalogue gets an answer, a symptom and a way round"
judge swap --decoder faulty:swap-only
assert_equal "$(standings swap 'branch stacks')" "right, right, wrong, wrong"
assert_equal "$(standings swap 'call chains')" "right, not tested, right, not tested"
assert_equal "$(unfounded_rights swap)" ""
assert_matches "$(sed -n 3p swap.txt)" '^what it reads .* big-endian pipe$'
for report in swap.txt swap.md; do
	assert_contains "$(<$report)" "Wrong in big-endian files and pipes: branch stacks."
	assert_matches "$(<$report)" 'branches.* should be .*, but is '
	assert_matches "$(<$report)" '^ *To avoid it, first run .perfconform convert IN --order le -o OUT.\.$'
	assert_matches "$(tr '\n' ' ' <$report)" "Not tested: [a-z, ]*tracepoints"
done
jq '.runs[0].answer.rows[].cells[].is = "right"' swap.json >boastful.json
assert_contains "$(unfounded_rights boastful)" "branch stacks in a big-endian file"
assert_contains "$(unfounded_rights boastful)" "call chains in a big-endian pipe"
assert_matches "$(tail -n 1 swap.txt)" '^FAIL: '

check "what a tool does not show is not tested, however much else passes"
decoder all dump
judge few --shows 'sample.ip,sample.time,sample.period' -- ./all
assert_equal "$(standings few 'branch stacks')" "not tested, not tested, not tested, not tested"
assert_contains "$(standings few samples)" right
assert_equal "$(unfounded_rights few)" ""

check "no way round is offered that fails too"
# shellcheck disable=SC2016 # for the decoder
decoder never 'dump | sed -E "s/\"predicted\":1/\"predicted\":0/g"'
judge never -- ./never
assert_equal "$(standings never 'branch stacks')" "wrong, wrong, wrong, wrong"
assert_equal "$(jq -r '[.runs[0].answer.pitfalls[].instead] | unique[]' never.json)" "These results show no way round it."

check "a run of a few cases has no answer"
run "$PERFCONFORM" run --decoder faulty:swap-only --only 'branch/p*'
assert_lacks "$stdout" "what it reads"

check "our own decoder's passing runs share a line"
judge own --decoder reference
run "$PERFCONFORM" report own.json swap.json
assert_matches "$stdout" '^PASS: our own decoder, reference, passed every file on [a-z0-9_]+$'
assert_equal "$(grep -c '^what it reads' <<<"$stdout")" 1

check "what is to be sent has no directory of this machine, and its commands work"
judge local -- "$PWD/never"
assert_lacks "$(sed -n '/^Version:/,/^```/p' local.md)" "$PWD"
mkdir elsewhere
mapfile -t commands < <(grep -m 2 '^  perfconform r' local.md)
run env -C elsewhere "PATH=${PERFCONFORM%/*}:$PWD:$PATH" sh -c "${commands[0]}"
assert_matches "$stdout" "^FAIL .* never"
run env -C elsewhere "PATH=${PERFCONFORM%/*}:$PWD:$PATH" sh -c "${commands[1]}"
assert test -s elsewhere/small/reproduce.sh

# shows_defect PERF DEFECT ARGUMENT...: prints true or false, or nothing if nothing was compared.
shows_defect() {
	{ "$PERFCONFORM" run --perf "$1" "${@:3}" --format json || (($? == 1)); } | jq -r --arg defect "$2" \
		'.runs[0] | if any(.defects[]?; .name == $defect) then true elif .intact.compared > 0 then false else empty end'
}

# Takes each way round that the answer for PERF offers, with the file of its example.
try_ways_round() {
	local case order defect instead native
	native=$(jq -r '.runs[0].native' perf.json)
	while IFS=$'\t' read -r case order defect instead; do
		rm -rf twins
		"$PERFCONFORM" corpus -o twins --only "$case" >/dev/null
		assert_equal "$defect $(shows_defect "$1" "$defect" --only "$case" --order "$order")" "$defect true"
		if [[ $instead == *convert* ]]; then
			"$PERFCONFORM" convert "twins/$case/$order.data" --order "$native" -o converted.data
			assert_equal "$defect $(shows_defect "$1" "$defect" --file converted.data --order "$native")" "$defect false"
		fi
		if [[ $instead == *"to a file"* ]]; then
			"$PERFCONFORM" dump "twins/$case/$order.data" | jq -c 'if .kind == "file" then del(.form) else . end' >file.jsonl
			"$PERFCONFORM" gen file.jsonl --order "$order" -o file.data
			assert_equal "$defect $(shows_defect "$1" "$defect" --file file.data --order "$order")" "$defect false"
		fi
		[[ $instead != *version* ]] || printf '%s\n' "$case $order $defect ${instead##*version }" >>later
	done < <(jq -r '.runs[0] | .defects as $defects | .answer.pitfalls[] | . as $pitfall |
		select(.instead | startswith("To avoid")) |
		[.case, .order, ($defects[] | select(.symptom == $pitfall.symptom).name), .instead] | @tsv' perf.json)
}

check "each right of perf rests on passes, and each way round works with it"
: >later
if have_command perf; then
	judge perf --perf perf
	assert_equal "$(unfounded_rights perf)" ""
	assert_contains "$(<perf.txt)" "To avoid it"
	try_ways_round perf
fi

check "a later version that is offered does not have the defect"
if [[ ! -s later ]]; then
	skip "no later perf is offered"
elif have_sysroot sid amd64; then
	while read -r case order defect _; do
		assert_equal "$defect $(shows_defect "$sysroot/usr/bin/perf" "$defect" --only "$case" --order "$order")" "$defect false"
	done <later
fi

#!/bin/bash
# `report --compare`: above all, what it must not call fixed, and what it must not leave out.
. tests/e2e/lib.bash

cd "$SCRATCH"
readonly CASES=(--only branch/power-predicted --only attr/precise-ip-1)

# judge NAME DECODER [OPTION]...
judge() {
	"$PERFCONFORM" run --decoder "$2" "${@:3}" --format json >"$1.json" || (($? == 1))
}

# change FROM TO FILTER: applies it to the big-endian twin of branch/power-predicted.
change() {
	jq "(.runs[0].cases[] | select(.name == \"branch/power-predicted\").files.be) |= ($3)" \
		"$1.json" >"$2.json"
}

# compare OLD NEW STATUS COUNTS, where the counts are those that are not 0
compare() {
	run "$PERFCONFORM" report --compare "$1.json" "$2.json"
	assert_status "$3"
	assert_equal "$(xargs -0 <<<"${stdout#*Findings:}" | tr '\n' ' ' | cut -d. -f1 | grep -oE '[1-9][a-z ]*' | xargs)" "$4"
}

judge good reference "${CASES[@]}"
judge bad faulty:move-twice "${CASES[@]}"
change bad crash '{verdict: "crash", compared: 0, class: "byte-order"}'

check "a mended fault is fixed, a fresh one is new, and one that stays is neither"
compare bad good 0 '1 fixed'
assert_contains "$stdout" '1 file now read rightly'
compare good bad 1 '1 new'
assert_contains "$stdout" '1 file passed before'
assert_contains "$stdout" 'branch/power-predicted be.data'
assert_equal "$(awk 'length > 72' <<<"$stdout")" ''
compare bad bad 0 '1 still failing'
compare crash good 0 '1 fixed'

check "what is not run, not shown or unsupported any more is not fixed"
judge fewer reference --only attr/precise-ip-1
compare bad fewer 0 '1 not comparable'
assert_contains "$stdout" '1 file not run any more'
assert_contains "$stdout" '1 file that passed before is not run any more'
change good unseen '{verdict: "not-shown", unshown: "unsupported", compared: 0}'
compare bad unseen 1 '1 lost'
for why in undeclared not-printed; do
	change good unseen "{verdict: \"not-shown\", unshown: \"$why\", compared, unseen: [\"sample.branches\"]}"
	compare bad unseen 1 '1 lost'
done

check "nor is a field that is no longer compared, in a file that passes"
change bad stray '.misses |= [.[0] | .field = "sample.pid" | .place = "sample[0].pid"]'
compare stray good 0 '1 fixed'
judge narrow reference "${CASES[@]}" --shows '!sample.pid'
compare stray narrow 1 '1 lost'
assert_contains "$stdout" 'no longer shows 1 field: sample.pid'
change good terse '.unseen = ["sample.pid"]'
compare stray terse 1 '1 lost'

check "a crash is fixed once values are compared, even in a file that never shows all"
partial='(.runs[0].cases[].files[] | select(.verdict == "pass")) += {verdict: "not-shown", unshown: "undeclared"}'
jq "$partial" crash.json >partial-crash.json
jq "$partial" good.json >partial-good.json
compare partial-crash partial-good 0 '1 fixed'
change partial-good partial-less '.compared = 0'
compare partial-crash partial-less 0 '1 changed'

check "a new wrong field, or more wrong values, in a file that already failed is new"
change bad wider '.misses += [.misses[0] | .field = "sample.branches.abort" | .place = "sample[0].branches[0].abort"]'
compare bad wider 1 '1 new 1 still failing'
assert_contains "$stdout" 'branches[0].abort'
change bad more '.misses[0].count += 1'
compare bad more 1 '1 new 1 still failing'

check "a crash is new, and does not fix the fields that it hides"
compare bad crash 1 '1 new 1 not comparable'
assert_contains "$stdout" 'now failing in another way'
compare crash bad 1 '1 uncovered 1 not comparable'

check "a failure in a file that was not shown is new, but not in one that was not run"
compare unseen bad 1 '1 new'
compare fewer bad 0 '1 not comparable'
assert_contains "$stdout" 'not run before'

check "a crash that the catalogue's name no longer fits is another failure"
change crash named '.defect = "old-bug"'
jq '.runs[0].defects = [{name: "old-bug", symptom: "s", cause: "c"}]' named.json >listed.json
compare listed listed 0 '1 still failing'
assert_contains "$stdout" old-bug
compare listed crash 1 '1 uncovered 1 not comparable'

check "runs that were judged in different ways are not compared"
"$PERFCONFORM" run --same-output "${CASES[@]}" --format json -- cat >twins.json || (($? == 1))
run "$PERFCONFORM" report --compare twins.json good.json
assert_status 65

check "a baseline changes nothing"
judge known faulty:move-twice "${CASES[@]}" --baseline known.jsonl --update-baseline
judge mended reference "${CASES[@]}" --baseline known.jsonl
compare known mended 0 '1 fixed'
compare mended known 1 '1 new'

check "Markdown has the same findings, and keeps a decoder's text as text"
change bad unruly '.misses[0].got = "a|b`c"'
run "$PERFCONFORM" report --compare good.json unruly.json --format markdown
assert_status 1
assert_contains "$stdout" '### 1 new'
assert_matches "$stdout" '^\| [^|]+ \| byte-order \| 1 file passed before \| [^|]+ \|$'

check "files of several runs are paired by decoder and target"
jq '.runs[0].decoder = "reference"' bad.json >broken.json
cat good.json bad.json >before.json
cat bad.json broken.json >after.json
run "$PERFCONFORM" report --compare before.json after.json
assert_status 1
assert_equal "$(grep -o '^Findings.*still' <<<"$stdout" | xargs)" \
	'Findings: 1 new, 0 uncovered, 0 lost, 0 fixed, 0 changed, 0 still Findings: 0 new, 0 uncovered, 0 lost, 0 fixed, 0 changed, 1 still'
run "$PERFCONFORM" report --compare good.json after.json
assert_status 65
assert_contains "$stderr" 'good.json has 0 runs of faulty:move-twice'

check "to compare nothing is an error, and so is a format that cannot show it"
judge other reference --only branch/priv
run "$PERFCONFORM" report --compare bad.json other.json
assert_status 65
assert_contains "$stderr" 'no file in common'
run "$PERFCONFORM" report --compare bad.json
assert_status 64
run "$PERFCONFORM" report --compare bad.json good.json --format junit
assert_status 64

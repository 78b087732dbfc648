#!/bin/bash
# Each format, read by a parser that is not ours, says what the exit status says.
. tests/e2e/lib.bash

readonly FORMATS=(text tap junit json markdown html)
readonly FEW=(--only 'branch/p*dicted' --only branch/cycles --only damaged/empty)
readonly UNRULY=$ROOT/tests/data/unruly-decoder
cd "$SCRATCH"

# judge NAME OPTION...: leaves NAME.FORMAT for every format.
judge() {
	local format options=()
	for format in "${FORMATS[@]}"; do
		options+=(--format "$format=$1.$format")
	done
	run "$PERFCONFORM" run "${options[@]}" "${@:2}"
}

xml() {
	xmllint --xpath "$2" "$1.junit"
}

# assert_reports NAME STATUS FAILURES SKIPS
assert_reports() {
	local name=$1 word=PASS conforms=true format fact
	(($2 == 0)) || word=FAIL conforms=false
	assert_status "$2"
	run prove --exec cat "$name.tap"
	assert_status "$2"
	assert_contains "$stdout" "Result: $word"
	assert_lacks "$stdout" "Parse errors"
	assert_equal "$(grep -c '^not ok' "$name.tap") $(grep -cE '# (SKIP|XFAIL)' "$name.tap")" "$3 $4"
	assert_equal "$(xml "$name" 'concat(count(//failure), " ", count(//skipped))')" "$3 $4"
	assert_equal "$(xml "$name" 'concat(/*/@failures, " ", sum(//testsuite/@skipped))')" "$3 $4"
	assert_equal "$(xml "$name" 'count(/testsuites/@skipped)')" 0
	assert_equal "$(jq .conforms "$name.json")" $conforms
	assert_equal "$(head -1 "$name.markdown")" "## perfconform: $word"
	assert_equal "$(grep -o '</script' "$name.html" | wc -l)" 5
	assert grep -q "<title>perfconform: $word" "$name.html"

	fact=$(jq -r '.runs[0].corpus' "$name.json")
	for format in "${FORMATS[@]}"; do
		assert grep -qF "$fact" "$name.$format"
		assert grep -q compared "$name.$format"
		assert iconv -f UTF-8 -t UTF-8 -o /dev/null "$name.$format"
		assert_equal "$(tr -dc '\0-\10\13-\37' <"$name.$format" | wc -c)" 0
		run "$PERFCONFORM" report "$name.json" --format "$format"
		assert_status "$2"
		assert_same stdout "$name.$format"
	done
}

check "a passing run"
judge good --decoder reference "${FEW[@]}"
assert_reports good 0 0 0
assert_equal "$(head -2 good.tap)" $'TAP version 13\n1..8'

check "damaged files are counted apart"
assert_equal "$(jq -c '.runs[0] | [.intact.pass, .damaged.pass]' good.json)" '[6,2]'
assert_equal "$(xml good 'string(//testsuite[contains(@name, "damaged")]/@tests)')" 2
assert_matches "$(<good.tap)" 'damaged files +1 pass +1 pass'
assert_contains "$(<good.markdown)" 'damaged files | | 1 pass | 1 pass |'

check "a failing run"
judge bad --decoder faulty:swap-only --only 'branch/p*dicted'
assert_reports bad 1 2 0
assert_contains "$(xml bad 'string(//failure)')" 'predicted   expected 1, got 0'

check "a decoder that prints binary junk"
judge junk --only branch/cycles -- "$UNRULY" "$PERFCONFORM" junk
assert_reports junk 1 2 0
assert_contains "$(xml junk 'string(//failure)')" '\xff\x00\x1b[2J</script><img src=x> ]]> # SKIP'

check "markup in a value and on standard error stays text"
judge mixed --only branch/cycles -- "$UNRULY" "$PERFCONFORM" mixed
assert_reports mixed 1 2 0
assert_contains "$(xml mixed 'string(//failure)')" '</script><img src=x> ]]> # SKIP ``` | &'
assert_lacks "$(<mixed.html)" '<img'
assert_equal "$(grep -c '^````' mixed.markdown)" 2

check "what is not shown is skipped, and a run of nothing else fails"
judge blind --decoder reference --shows sample.ip --only branch/cycles
assert_reports blind 1 1 2
assert_contains "$(<blind.markdown)" "no intact file passes"

check "failures in the baseline do not fail"
judge known --decoder faulty:swap-only --only 'branch/p*dicted' --baseline base --update-baseline
assert_reports known 0 0 2

check "an unexpected pass does"
judge fixed --decoder reference --only 'branch/p*dicted' --baseline base
assert_reports fixed 1 2 0

check "and so does a stale entry"
sed 's,branch/predicted,branch/gone,' base >stale
judge stale --decoder reference --only branch/cycles --baseline stale
assert_reports stale 1 1 0

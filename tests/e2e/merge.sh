#!/bin/bash
# The report command: shards, several decoders, and reports that are old, edited or broken.
. tests/e2e/lib.bash

readonly SAMPLE=$ROOT/tests/data/report-v1.json
readonly RUN=("$PERFCONFORM" run --decoder faulty:swap-only --format json
	--only 'branch/walking-*' --only 'branch/p*' --only 'attr/precise-ip*' --only damaged/empty)
cd "$SCRATCH"

# save FILE OPTION...
save() {
	"${RUN[@]}" "${@:2}" >"$1" || (($? == 1))
}

# assert_refused MESSAGE FILE...
assert_refused() {
	run "$PERFCONFORM" report --format json=kept "${@:2}"
	assert_status 65
	assert_contains "$stderr" "$1"
	assert_equal "$stdout$(<kept)" earlier
}

echo earlier >kept
save whole.json
for shard in 1 2 3; do
	save $shard.json --shard $shard/3
done

check "merged shards equal the unsharded run, causes and bit maps too"
run "$PERFCONFORM" report 3.json 1.json 2.json --format json
assert_status 1
assert_same stdout whole.json
assert_equal "$(jq '.runs[0] | .causes != [] and .bit_maps != []' whole.json)" true

check "shards merge wherever each machine keeps perfconform"
for place in "a runner" b "it's run"$'\t'; do
	mkdir "$place"
	ln -s "$PERFCONFORM" "$place/perfconform"
	shard=$((shard % 3 + 1))
	"./$place/perfconform" "${RUN[@]:1}" --shard $shard/3 >"moved-$shard.json" || (($? == 1))
done
run "$PERFCONFORM" report moved-{1,2,3}.json --format json
assert_status 1
assert_equal "$(jq 'del(.runs[0].rerun)' stdout)" "$(jq 'del(.runs[0].rerun)' whole.json)"
assert_contains "$(jq -r '.runs[0].rerun' stdout)" "'./a runner/perfconform' run --decoder"

check "a missing or repeated shard is an error"
assert_refused "1.json: shard 2/3 of faulty:swap-only" 1.json 3.json
assert_refused "shard 1/3 of" 2.json 3.json
assert_refused "2.json: shard 2/3 is already in 2.json" 1.json 2.json 2.json 3.json

check "so is one of another run"
save other.json --shard 2/3 --skip branch/priv
assert_refused "other.json has another choice of cases" 1.json other.json 3.json
save other.json --shard 2/3 --shows 'sample.*'
assert_refused "other.json has another command line" 1.json other.json 3.json
for key in corpus decoder_version emulator; do
	jq ".runs[0].$key = \"x\"" 2.json >other.json
	assert_refused "other.json has another ${key/_/ }" 1.json other.json 3.json
done
jq '.runs[0].baseline_digest = "0x1"' 2.json >other.json
assert_refused "other.json has another baseline" 1.json other.json 3.json
jq 'del(.runs[0].cases[-1])' 2.json >other.json
assert_refused "has lost or gained cases" 1.json other.json 3.json

check "several decoders end in a matrix"
run "$PERFCONFORM" report 1.json "$SAMPLE" 2.json 3.json --format tap=both.tap
assert_status 1
assert_matches "$(tail -8 stdout)" '^decoder +le.data +be.data$'
assert_matches "$(tail -8 stdout)" '^faulty:swap-only .* wrong'
run prove --exec cat both.tap
assert_contains "$stdout" "Result: FAIL"
assert_lacks "$stdout" "Parse errors"

check "a report of version 1 still opens, and loses nothing"
run "$PERFCONFORM" report "$SAMPLE" --format json=again.json --verbose
assert_status 1
assert_contains "$stdout" "sample[0].branches[0].predicted   expected 1, got 0"
# New keys may appear, but each value that was there is still at its place. Only the
# mistakes that fit, which served to merge shards, have gone from a mask to their names.
# shellcheck disable=SC2016 # these are jq's variables
assert jq -e --slurpfile old "$SAMPLE" '. as $new | $old[0] | del(.perfconform, .version, (.. | .fits? // empty)) | . as $all |
	all(paths(type != "object" and type != "array"); . as $at | ($all | getpath($at)) == ($new | getpath($at)))' \
	again.json >/dev/null

check "reports open as people save them"
{ printf '\xef\xbb\xbf' && jq -S '.runs[0].later = [1]' 1.json | sed 's/$/\r/'; } >"saved 1.json"
run "$PERFCONFORM" report "saved 1.json" - --format json < <(jq -s . 2.json 3.json)
assert_same stdout whole.json

check "a report's own conclusion is not believed, and its text stays text"
jq '.conforms = true | (.runs[0] | .conforms, .cases[].files[].fails) |= not |
	.runs[0].decoder = "a\u001b[2J\nok 1"' whole.json >edited.json
run "$PERFCONFORM" report edited.json
assert_status 1
assert_contains "$stdout" 'a\x1b[2J\x0aok 1'

check "a broken report is refused, with the place"
while IFS='~' read -r edit message; do
	jq "$edit" whole.json >broken.json
	assert_refused "broken.json: line 1: $message" broken.json
done <<'END'
.version = 3~the report is version 3
del(.format)~not a report
.runs = []~the report has no runs
.runs[0].cases[1].files.be.verdict = "fine"~.runs[0].cases[1].files.be.verdict: expected not-run|
.runs[0].cases[0].files.le.compared = -1~.runs[0].cases[0].files.le.compared: expected a count
.runs[0].cases[0].files = {}~.runs[0].cases[0].files: expected an object with
del(.runs[0].cases[0].name)~.runs[0].cases[0].name: expected a string, got nothing
.runs[0].cases[0].files.be.verdict = "pass"~.runs[0].cases[0].files.be: it has misses
.runs[0].cases[0].files.be.change = "new"~.runs[0]: it was judged by a baseline
.runs[0].cases[0].files.be.misses[0].bytes = "00" * 17~.runs[0].cases[0].files.be.misses[0].bytes
.runs[0].bit_maps[0].width = 8~.runs[0].bit_maps[0]: a wire ends outside
END
head -c 2000 whole.json >broken.json
assert_refused "not valid JSON" broken.json
assert_refused "/dev/null is empty" /dev/null

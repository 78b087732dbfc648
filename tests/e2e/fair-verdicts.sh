#!/bin/bash
# Ways in which a wrong decoder could pass, or a right one be accused.
. tests/e2e/lib.bash
cd "$SCRATCH"

# judge OPTION...: leaves the text in $stdout, and the JSON report for `reported`.
judge() {
	run "$PERFCONFORM" run --format json=report.json "$@"
}

# reported FILTER: what the filter makes of the run, on one line.
reported() {
	jq -r "[.runs[0] | $1] | map(tostring) | join(\" \")" report.json
}

decoder right dump
decoder refuses-all 'exit 65'
# shellcheck disable=SC2016 # the decoder expands it
decoder refuses-counters 'dump >"$file.out" || exit; grep -q counter_word "$file.out" && exit 65; cat "$file.out"'
readonly FEW=(--only 'branch/a*' --only sample/addr --only counters/4x2)

check "a baseline fails a decoder that shows less than it did, and says what was lost"
judge "${FEW[@]}" --baseline known --update-baseline -- ./right
assert_status 0
judge "${FEW[@]}" --baseline known -- ./right
assert_status 0
judge "${FEW[@]}" --baseline known --shows '!sample.branches.abort' --format tap=tap --format junit=xml -- ./right
assert_status 1
assert_matches "$stdout" '^LOST branch/abort'
assert_contains "$stdout" "no longer shows 1 field: sample.branches.abort"
assert_matches "$(<tap)" '^not ok .* no field is lost'
assert_contains "$(<xml)" 'type="lost-fields"'
run "$PERFCONFORM" report report.json
assert_status 1

check "so it does one that prints null, or that now refuses what it may"
decoder nulls "dump | sed 's/\"abort\":[01]/\"abort\":null/g'"
judge "${FEW[@]}" --baseline known --shows '*,sample.branches.abort?' -- ./nulls
assert_status 1
assert_contains "$stdout" "printed no value for sample.branches.abort"
judge "${FEW[@]}" --baseline known --linux 6.1 -- ./refuses-counters
assert_status 1
assert_matches "$stdout" '^LOST counters/4x2'

check "a baseline keeps a refusal's message, and is short"
decoder complains 'echo "no idea what this is" >&2; exit 65'
decoder picky "[[ \$(dump) != *counter_word* ]] || exec ./complains; dump"
judge --only 'counters/4x2' --only 'branch/*' --baseline short --update-baseline -- ./picky
assert_status 0
assert_contains "$(<short)" '"detail":"exit status 65: no idea what this is"'
assert_contains "$(<short)" '{"pass":"branch/*"}'
assert test "$(grep -vc '"shows"' short)" -le 7

check "shards compare their baselines by content"
judge "${FEW[@]}" --shard 1/2 --baseline known -- ./right && mv report.json 1.json
sed 's/$/\r/' known >moved
judge "${FEW[@]}" --shard 2/2 --baseline moved -- ./right
run "$PERFCONFORM" report 1.json report.json
assert_status 0
echo '{"pass":"branch/in-tx"}' >>known
judge "${FEW[@]}" --shard 2/2 --baseline known -- ./right
run "$PERFCONFORM" report 1.json report.json
assert_status 65
assert_contains "$stderr" "another baseline"

check "a decoder cannot change the answer by rewriting or removing its file"
cp "$ROOT/corpus/branch/abort/le.data" mine.data
decoder rewrites "cat $(printf %q "$ROOT/corpus/branch/in-tx/le.data") >\"\$file\"; dump"
decoder removes "dump; rm \"\$file\""
judge --file mine.data -- ./rewrites
assert_equal "$status $(reported '.cases[].files[].verdict')" "1 wrong wrong"
judge --file mine.data -- ./removes
assert_equal "$status $(reported '.cases[].files[].verdict')" "0 pass pass"

check "passes on damaged files prove nothing, unless no other case was chosen"
judge --only damaged/empty --only branch/abort --shows sample.time -- ./right
assert_equal "$status $(reported '.damaged.pass, .intact.pass')" "1 2 0"
assert_contains "$stdout" "proves nothing"
judge --only damaged/empty --shows sample.time -- ./right
assert_status 0

check "to refuse a later file is unsupported, and to misread it or crash on it is not"
judge "${FEW[@]}" -- ./refuses-counters
assert_equal "$status $(reported .intact.refused)" "1 2"
judge "${FEW[@]}" --linux 6.7 -- ./refuses-counters
assert_equal "$status $(reported '.intact | .refused, .unsupported, .["not-shown"]')" "0 0 2 2"
assert_matches "$stdout" '^counters +1 unsupported +1 unsupported$'
judge "${FEW[@]}" --linux v6.8.3 -- ./refuses-counters
assert_equal "$status $(reported .intact.refused)" "1 2"
judge --only counters/sentinel --linux 6.1 --decoder faulty:ignore-counters
assert_equal "$status $(reported '.cases[].files[].class')" "1 newer-format newer-format"
judge "${FEW[@]}" --linux 2.6 -- ./refuses-all
assert_status 1
judge --linux six -- ./right
assert_status 64

check "each failure has its class, and the text leads with the one of more files"
decoder zero-ip "dump | sed 's/\"ip\":\"0x[0-9a-f]*\"/\"ip\":0/'"
judge --only branch/power-predicted --decoder faulty:swap-only
assert_equal "$(reported '.cases[].files[].class // empty')" byte-order
for order in le be; do
	judge --only branch/abort --order $order -- ./zero-ip
	assert_equal "$(reported '.cases[].files[].class')" both-orders
done
foreign=$(jq -r '.runs[0].native | {le: "be", be: "le"}[.]' report.json)
judge --only branch/power-predicted --order "$foreign" --decoder faulty:swap-only
assert_equal "$(reported '.cases[].files[].class')" byte-order
decoder refuses-32 "dump | head -1 | grep -q '\"word\":32' && exit 65; dump"
judge --only container/word-32-mem-topology --order be -- ./refuses-32
assert_equal "$(reported '.cases[].files[].class')" byte-order
decoder two-faults "./zero-ip \"\$file\" | if [[ \$(head -c1 \"\$file\") == 2 ]]; then sed 's/\"time\":\"0x/&1/'; else cat; fi"
judge --only branch/abort -- ./two-faults
assert_equal "$(sed -n 's/^  class: //p' <<<"$stdout" | uniq | xargs)" "both-orders byte-order"
assert_contains "$stdout" "failing files: 1 byte-order, 1 both-orders"

check "--level real leaves out the theoretical cases, and --edition the later ones"
judge --only 'counters/*x*' --skip '*/sweep-*' --decoder faulty:counters-4x2
assert test "$(reported .intact.classes.theoretical)" -gt 0
judge --only 'counters/*x*' --skip '*/sweep-*' --level real --decoder faulty:counters-4x2
assert_equal "$(reported '[.cases[].level // "real"] | unique[]')" real
judge --only 'container/*' --edition 1 --order le --decoder reference
assert_equal "$(reported '[.cases[].edition] | unique[]')" 1

check "a field that fails nearly everywhere is named once, with the way round it"
decoder bad-nrcpus "dump | sed '/\"nrcpus\"/s/\"online\":[0-9]*/\"online\":999/'"
judge --only 'branch/*' --skip '*/sweep-*' --only feature/nrcpus --order le -- ./bad-nrcpus
assert_equal "$(grep -c -- 'feature.nrcpus.online is wrong in .* --isolate-header' <<<"$stdout")" 1
judge --only 'branch/a*' --only feature/nrcpus --isolate-header -- ./bad-nrcpus
assert_equal "$status $(reported '.cases[] | select(any(.files[]; .fails)).name')" "1 feature/nrcpus"
assert_contains "$stdout" "rerun: $PERFCONFORM run --isolate-header"

check "--shows takes a file as people type it, and what --list-shown prints"
printf '\xef\xbb\xbfsample.*, comm  # what we print\r\n\r\n !sample.ip' >fields
judge --only branch/abort --shows @fields -- ./zero-ip
assert_status 0
"$PERFCONFORM" run --list-shown --shows @fields -- ./right >listed
assert_lacks "$(<listed)" sample.ip$'\n'
run "$PERFCONFORM" run --list-shown --shows @listed -- ./right
assert_same stdout listed
printf 'sample.ip\n!sample.pdi\n' >fields
judge --shows @fields -- ./right
assert_status 64
assert_contains "$stderr" "fields: line 2: no field matches 'sample.pdi'"
judge --shows '!*' -- ./right
assert_status 64

check "the last lines of standard error are kept"
decoder noisy "seq 9 >&2; echo \"cannot map \$file\" >&2; printf 'giving up\\033[2J\\n' >&2; exit 65"
judge --only branch/abort --verbose --format tap=tap -- ./noisy
assert_equal "$(reported '.cases[].files.le.stderr[]')" '7 8 9 cannot map perf.data giving up\x1b[2J'
assert_contains "$stdout" "  stderr: cannot map perf.data"
assert_contains "$(<tap)" "stderr: cannot map perf.data"

check "each file that is not shown has a reason, and they are counted by it"
judge "${FEW[@]}" --shows 'sample.*,!sample.addr,sample.branches.abort?' --linux 6.1 --verbose -- ./nulls
assert_equal "$(reported '.intact | (.unshown | .undeclared > 0, .["not-printed"] > 0), (.unshown | add) == .["not-shown"]')" \
	"true true true"
assert_contains "$stdout" "the decoder does not show sample.addr, which the case is about"
assert_matches "$stdout" '^ +2 undeclared: the decoder does not show'

# Like a system-wide recording: the maps of running processes all have time 0.
{
	echo '{"kind":"file","listing":1,"scaffold":1}'
	for ((i = 1; i <= 60; i++)); do
		echo "{\"kind\":\"mmap2\",\"pid\":$i,\"tid\":$i,\"addr\":$((i << 20)),\"prot\":5,\"filename\":\"/$i\",\"sample_id\":{\"time\":0}}"
	done
} | "$PERFCONFORM" gen - --order be -o ties.data

check "records of one time are paired rightly, however many they are and in any order"
decoder reverses 'dump | grep -v mmap2; dump | grep mmap2 | tac'
judge --file ties.data -- ./reverses
assert_status 0

check "one misread field does not spoil their pairing"
for base in right reverses; do
	decoder bad-prot "./$base \"\$file\" | sed 's/\"prot\":5/\"prot\":83886080/'"
	judge --file ties.data -- ./bad-prot
	assert_equal "$(reported '.cases[].files.be.misses[] | .field, .count')" "mmap2.prot 60"
done

check "an attr's size of 0 may be shown as the 64 that it stands for, and as nothing else"
for size in 64 72; do
	decoder "size-$size" "dump | sed 's/\"size\":0,/\"size\":$size,/'"
	judge --only attr/size-0 -- "./size-$size"
	assert_status $((size != 64))
done

check "perf is not accused of taking an attr's reserved bits for the flags of a later kernel"
if have_command perf; then
	printf '%s\n' '{"kind":"file","listing":1,"scaffold":1}' '{"kind":"attr","__reserved_1":5}' \
		'{"kind":"sample"}' >later-flags.jsonl
	judge --perf perf --listing later-flags.jsonl
	assert_equal "$(reported '.cases[].files[].misses[]?.field | select(startswith("attr"))')" ''
	assert_equal "$(reported '.cases[].files[] | any(.unseen[]; . == "attr.__reserved_1")')" 'true true'
fi

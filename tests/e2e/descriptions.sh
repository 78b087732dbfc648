#!/bin/bash
# A decoder as data: its description, its name, its own catalogue and what it may refuse.
# shellcheck disable=SC2016 # the decoders expand their own variables
. tests/e2e/lib.bash
cd "$SCRATCH"

readonly IS_BE='[[ $(head -c8 "$file") == 2ELIFREP ]]'
mkdir project
decoder project/parser 'file=$2; [[ $1 == --json && -f fields.txt ]] && dump'
decoder misreads "if $IS_BE; then dump | sed 's/\"ip\":\"0x/&1/'; else dump; fi"
decoder refuses-be "$IS_BE && exit 65; dump"
echo 'sample.branches.*' >project/fields.txt
cat >project/parser.json <<'END'
{
  "decoder": 1,
  "name": "my-parser",
  "command": ["./parser", "--json", "{}"],
  "shows": "@fields.txt",
  "only": ["branch/abort", "sample/ip"],
  "isolate-header": true,
  "timeout": 60,
  "linux": "6.1"
}
END

judge() {
	run "$PERFCONFORM" run --format json=report.json "$@"
}

reported() {
	jq -r "[.runs[0] | $1] | map(tostring) | join(\" \")" report.json
}

check "a description gives the options, and its paths start at its own directory"
judge --decoder project/parser.json
assert_status 0
assert_equal "$(reported '.decoder, .linux, .intact.pass, .intact["not-shown"]')" 'my-parser 6.1 2 2'
assert_equal "$(reported .rerun)" "$PERFCONFORM run --decoder project/parser.json"
clean=$stdout

check "CRLF and a BOM change nothing"
{ printf '\xef\xbb\xbf' && sed 's/$/\r/' project/parser.json; } >project/windows.json
judge --decoder project/windows.json
assert_equal "$stdout" "$clean"

check "the command line wins, for a list and for the command too"
judge --decoder project/parser.json --name other --only branch/cycles --shows '*' -- ./misreads
assert_equal "$status $(reported '.decoder, .cases[].name')" '1 other branch/cycles'

check "a fault in it is told with the file and the key"
while IFS='|' read -r edit expected wanted; do
	jq "$edit" project/parser.json >project/bad.json
	judge --decoder project/bad.json
	assert_status "$expected"
	assert_matches "$stderr" "project/bad.json: .*$wanted"
done <<'END'
.show = "x"|65|unknown key 'show'; did you mean 'shows'
.baseline = "x"|65|unknown key 'baseline'
.name = true|65|name: must be a string
.name = ["a"]|65|name: must be a string
."isolate-header" = "yes"|65|isolate-header: must be true or false
.command = "./parser"|65|command: must be an array
.command[0] = "./absent"|66|command: project/./absent: No such file
.shows = "@absent"|66|shows: project/absent: No such file
.catalogue = ["absent"]|66|catalogue: project/absent: No such file
.linux = "six"|65|linux: 'six' is not a Linux release
.shows = "sample.pdi"|64|shows: no field matches
.decoder = 2|65|decoder: must be the format's version
del(.decoder)|65|decoder: must be the format's version
END
judge --decoder project/absent.json
assert_status 66

check "reduce takes a description too"
echo '{"decoder":1,"adapter":"faulty:swap-only","only":"branch/power-predicted"}' >faulty.json
run "$PERFCONFORM" reduce --decoder faulty.json -o small
assert_status 0

check "two commands never share a name, however alike they are"
mkdir a b
cp misreads a/ && cp misreads b/
long=$(printf %070d 0)
for command in a/misreads b/misreads "./misreads {} ${long}1" "./misreads {} ${long}2"; do
	# shellcheck disable=SC2086 # a list
	judge --only sample/ip -- $command
	cat report.json >>all.json
done
assert_equal "$(jq -r '.runs[].decoder' all.json | sort -u | wc -l)" 4
run "$PERFCONFORM" report --compare all.json all.json
assert_status 0

check "a baseline goes by the name that was given"
judge --name one --only sample/ip --baseline known.jsonl --update-baseline -- ./misreads
judge --name one --only sample/ip --baseline known.jsonl -- a/misreads
assert_status 0
judge --name two --only sample/ip --baseline known.jsonl -- ./misreads
assert_status 65
assert_contains "$stderr" "known.jsonl: it is the baseline of 'one'"

check "a user's catalogue names a failure, and the name survives a report without it"
cat >defects.jsonl <<'END'
{"catalogue":1}
{"section":"Ours","decoders":"one"}
{"defect":"ip-too-long","symptom":"An address gains a digit.","cause":"A typo.",
 "rules":[{"field":"sample.ip","file":"file.order=be sample"}]}
END
judge --name one --catalogue defects.jsonl --only sample/ip -- ./misreads
assert_contains "$stdout" 'defect: ip-too-long'
run "$PERFCONFORM" report report.json
assert_contains "$stdout" 'defect: ip-too-long'
judge --name two --catalogue defects.jsonl --only sample/ip -- ./misreads
assert_lacks "$stdout" 'defect:'

check "a known defect that stood behind another in the same field is uncovered, by a baseline too"
cat >two.jsonl <<'END'
{"section":"Ours","decoders":"one"}
{"defect":"ip-swapped","symptom":"An address is backwards.","cause":"No swap.",
 "rules":[{"twin":"be","field":"sample.ip","file":"sample"}]}
{"defect":"ip-odd","symptom":"An address is 1.","cause":"A typo.","rules":[{"field":"sample.ip","file":"sample"}]}
END
sed -i '1i {"catalogue":1}' two.jsonl
decoder one-everywhere 'dump | sed "s/\"ip\":\"[^\"]*\"/\"ip\":1/"'
decoder two-for-be "if $IS_BE; then ./one-everywhere \"\$file\" | sed 's/\"ip\":1/\"ip\":2/'; else ./one-everywhere \"\$file\"; fi"
two=(--name one --catalogue two.jsonl --only sample/ip)
judge "${two[@]}" --baseline behind.jsonl --update-baseline -- ./two-for-be && mv report.json old.json
judge "${two[@]}" --baseline behind.jsonl -- ./one-everywhere
assert_matches "$stdout" 'since behind.jsonl: 0 new, 1 uncovered, 0 lost'
judge "${two[@]}" -- ./one-everywhere
run "$PERFCONFORM" report --compare --format table old.json report.json
assert_matches "$(tr -s ' \n' ' ' <<<"$stdout")" '^ Mends: An address is backwards. 1 -> 0 Uncovers: An address is 1. 1 -> 2 $'
judge --name one --only sample/ip -- ./misreads
run "$PERFCONFORM" report --catalogue defects.jsonl report.json
assert_contains "$stdout" 'defect: ip-too-long'

check "what upstream has done is in each report, and in what reduce says"
upstream='"upstream":"posted","upstream_link":"https://example.org/1","upstream_note":"It drops the digit."'
sed "s|\"cause\"|$upstream,&|" defects.jsonl >cited.jsonl
judge --name one --catalogue cited.jsonl --only sample/ip -- ./misreads
for format in text markdown tap junit; do
	run "$PERFCONFORM" report report.json --format $format
	assert_contains "$stdout" 'defect: ip-too-long, a patch is posted'
	assert_contains "$stdout" 'upstream: https://example.org/1'
done
run "$PERFCONFORM" reduce --name one --catalogue cited.jsonl --only sample/ip -o cited -- ./misreads
assert_contains "$stdout" 'Before you send anything, read https://example.org/1'
assert_lacks "$stdout" 'as they are'
assert_contains "$(<cited/report.txt)" $'(a patch is posted). It drops the digit.\n\nLink: https://example.org/1'
for edit in s/posted/rumoured/ 's/"upstream_link":"[^"]*",//' 's/"upstream":"posted",//'; do
	sed "$edit" cited.jsonl >bad.jsonl
	judge --catalogue bad.jsonl --only sample/ip -- ./misreads
	assert_status 65
	assert_contains "$stderr" 'bad.jsonl: line 3: ip-too-long: upstream: '
done

check "a fault in a catalogue is told with its line, and never widens a rule"
for edit in 's/"file.order=be sample"/7/' 's/=be/=pdp/' 's/ sample"/ sample.pid=x"/' 's/"field"/"feild"/'; do
	sed "$edit" defects.jsonl >bad.jsonl
	judge --catalogue bad.jsonl --only sample/ip -- ./misreads
	assert_status 65
	assert_contains "$stderr" 'bad.jsonl: line 3: ip-too-long: '
done

check "--unsupported excuses a clean refusal of a file that fits, and nothing else"
both=(--only sample/ip --only container/pipe)
judge "${both[@]}" --unsupported file.order=be -- ./refuses-be
assert_equal "$status $(reported '.intact | .pass, .unsupported')" '0 2 2'
judge "${both[@]}" --unsupported 'file.order=be !file.form.mode=pipe' -- ./refuses-be
assert_equal "$status $(reported '.cases[] | select(.files.be.fails).name')" '1 container/pipe'
judge "${both[@]}" --unsupported file.order=be -- ./misreads
assert_equal "$status $(reported .intact.wrong)" '1 2'
judge --unsupported file.form.mood=pipe -- ./refuses-be
assert_status 64

check "a decoder that cannot start still leaves its reports"
judge --only sample/ip --format junit=results.xml -- ./absent
assert_status 69
assert_equal "$(reported '.conforms, .stop, .intact["not-run"]')" 'false setup 2'
assert_contains "$(<results.xml)" absent

check "one baseline serves several targets"
if [[ -x $BUILD/targets/s390x/perfconform-faulty ]]; then
	held=(--decoder faulty:swap-only --only branch/power-predicted --baseline targets.jsonl)
	judge "${held[@]}" --update-baseline
	judge "${held[@]}" --target s390x
	assert_status 1
	assert_contains "$stdout" 'targets.jsonl has no results for s390x'
	judge "${held[@]}" --target s390x --update-baseline
	for target in "$(uname -m)" s390x ppc64; do
		judge "${held[@]}" --target "$target"
		assert_status 0
	done
else
	skip "no cross compiler"
fi

#!/bin/bash
# perf on tracepoints and stack dumps: the adapter's two routes, and what convert must keep.
. tests/e2e/lib.bash
cd "$SCRATCH"
export PERF_CONFIG=/dev/null
: "${PERF:=perf}"

if [[ $(printf '\1\0' | od -An -td2) == *' 1' ]]; then
	native=le foreign=be
else
	native=be foreign=le
fi

# says FILE ARGUMENT...: what perf prints, without the tip that it picks at random.
says() {
	"$PERF" --no-pager "${@:2}" -f -i "$1" 2>/dev/null | grep -v '(Tip: '
}

# says_the_same FILE TWIN ARGUMENT...
says_the_same() {
	says "$1" "${@:3}" >original.txt
	assert test "$(wc -l <original.txt)" -gt 3
	assert diff original.txt <(says "$2" "${@:3}")
}

# record FILE ARGUMENT...: also writes its twin.
record() {
	"$PERF" record -q -N --no-bpf-event -o "$1" "${@:2}" >/dev/null 2>&1 &&
		"$PERFCONFORM" convert "$1" --order $foreign -o "$1.twin"
}

check "the samples with bytes to spare, and the 32-bit payload, have their values"
if have_shared inputs; then
	run "$PERFCONFORM" dump "$SHARED/inputs/sample-long.data"
	assert_equal "$(jq -r '.ip // empty' stdout | xargs)" '0x401000 0x401001 0x401002'
	run "$PERFCONFORM" dump "$SHARED/inputs/branch-sample-long.data"
	assert_equal "$(jq -r '.branches[]?.from' stdout | xargs)" '0x1000 0x2000 0x3000'
	run "$PERFCONFORM" dump "$SHARED/inputs/tracepoint-be32.data"
	assert_contains "$stdout" '{"name":"n","value":258}'
fi

check "dump and gen reorder a real recording as convert does"
if have_shared real-be; then
	"$PERFCONFORM" convert "$SHARED/real-be/s390x/tp-sched.data" --order le -o converted
	"$PERFCONFORM" dump "$SHARED/real-be/s390x/tp-sched.data" |
		"$PERFCONFORM" gen - --order le -o generated
	assert cmp <("$PERFCONFORM" dump converted) <("$PERFCONFORM" dump generated)
	assert_contains "$("$PERFCONFORM" dump converted)" '{"name":"next_comm","text":"migration/0"}'
fi

check "perf passes on the fields that both of its routes show"
have_command "$PERF" || exit 0
run "$PERFCONFORM" run --perf "$PERF" --only 'tracepoint/sched*' --only 'tracepoint/signed*' --only tracepoint/strings \
	--only 'tracepoint/several-*' --only tracepoint/arrays --format tap
assert_status 0
assert_lacks "$stdout" SKIP

check "perf sched is wrong where only perf script could be right"
for name in sched signed; do
	jq -c 'if .name == "tracing_data" then .foreign = 1 else . end' \
		"$ROOT/corpus/tracepoint/$name/expected.jsonl" >$name.jsonl
done
run "$PERFCONFORM" run --perf "$PERF" --listing sched.jsonl --order $native
assert_status 1
assert_contains "$stdout" 'expected 4926525, got 1026312960'
run "$PERFCONFORM" run --perf "$PERF" --listing signed.jsonl --order $native
assert_status 0

check "a wrong field in the text of perf script is a failure"
cat >misreading-perf <<END
#!/bin/bash
set -o pipefail
"$PERF" "\$@" | sed 's/half=-/half=/'
END
chmod +x misreading-perf
run "$PERFCONFORM" run --perf ./misreading-perf --only tracepoint/signed
assert_status 1
assert_contains "$stdout" 'sample[0].fields[5].value'

# printing EVENT TYPE PRINT_FMT VALUE: a listing of one sample, which has the one field "a".
printing() {
	jq -nc --arg event "$1" --arg type "$2" --arg fmt "$3" --argjson value "$4" '
		($event | split(":")) as [$system, $name] |
		{kind: "file", listing: 1, scaffold: 1},
		{kind: "attr", name: $event, type: 2, config: 77, sample_type: "0x10587"},
		{kind: "feature", name: "tracing_data", events: [
			{$system, $name, id: 77, fields: [{$type, name: "a"}], print_fmt: $fmt}]},
		{kind: "sample", fields: [{name: "a"} + $value]}'
}

check "perf is judged on the text of an event that has a print fmt of its own"
run "$PERFCONFORM" run --perf "$PERF" --only tracepoint/printed --format tap
assert_status 0
assert_lacks "$stdout" SKIP
printing demo:send 'u8[16]' '"to=%pISpc", REC->a' '{"values":[2,0,0,80,127,0,0,1]}' >address.jsonl
run "$PERFCONFORM" run --perf "$PERF" --listing address.jsonl --order $foreign
assert_status 1
assert_contains "$stdout" 'expected "to=127.0.0.1:80", got "to="'

check "perf is not judged on a text that a plug-in of libtraceevent may replace"
printing timer:hrtimer_start 'u8[16]' '"to=%pISpc", REC->a' '{"values":[2,0,0,80]}' >timer.jsonl
run "$PERFCONFORM" run --perf "$PERF" --listing timer.jsonl --order $foreign
assert_status 0

check "perf prints the socket address of a converted recording"
"$PERFCONFORM" gen address.jsonl --order $foreign -o address.foreign
"$PERFCONFORM" convert address.foreign --order $native -o address.converted
"$PERFCONFORM" dump address.foreign | "$PERFCONFORM" gen - --order $native -o address.generated
for file in address.converted address.generated; do
	assert_equal "$(says $file script -F trace)" to=127.0.0.1:80
done

check "gen warns as convert does of bytes whose order it cannot know"
printing demo:user 'u8' '"%u", REC->a' '{"value":1}' |
	jq -c 'if .kind == "sample" then {kind, raw: "4d000000000000000100000000000000443322110000"} else . end' |
	"$PERFCONFORM" gen - --order le -o extended.data
"$PERFCONFORM" dump extended.data >extended.jsonl
run "$PERFCONFORM" convert extended.data --order be -o extended.converted
assert_contains "$stderr" 'raw data without a description keeps its byte order'
run "$PERFCONFORM" gen extended.jsonl --order be -o extended.generated
assert_contains "$stderr" 'raw data without a description keeps its byte order'
run "$PERFCONFORM" gen extended.jsonl --order le -o extended.same
assert_equal "$stderr" ''

check "perf says the same of a fresh recording of tracepoints and of its twin"
if record sched -e sched:sched_switch,sched:sched_process_exec,sched:sched_waking -- \
	sh -c 'for i in 1 2 3 4 5; do sleep 0.001; done'; then
	says_the_same sched sched.twin script --kallsyms /dev/null
	says_the_same sched sched.twin report --stdio --kallsyms /dev/null
	says_the_same sched sched.twin sched map
	says_the_same sched sched.twin sched timehist --kallsyms /dev/null
else
	skip "tracepoints cannot be recorded here"
fi

check "perf unwinds the same stacks from a fresh recording and from its twin"
# shellcheck disable=SC2016
if record stacks -e cpu-clock:u -c 1000000 --call-graph dwarf,4096 -- \
	sh -c 'i=0; while [ $i -lt 5000 ]; do i=$((i + 1)); done'; then
	says_the_same stacks stacks.twin script -F ip
	"$PERFCONFORM" convert stacks --order $foreign --keep-bytes -o stacks.kept
	assert test "$(says stacks.kept script -F ip | wc -l)" -lt "$(wc -l <original.txt)"
else
	skip "perf record is not allowed here"
fi

#!/bin/bash
# Beyond the corpus: random listings, a user's own files, and reducing their failures.
. tests/e2e/lib.bash
cd "$SCRATCH"

# filtered NAME FILTER: the reference decoder's listing, through a shell filter.
filtered() {
	decoder "$1" "dump | $2"
}

{
	echo '{"kind":"file","listing":1,"scaffold":1}'
	echo '{"kind":"attr","sample_type":"0x10987"}'
	echo '{"kind":"feature","name":"hostname","value":"secret-host"}'
	echo '{"kind":"feature","name":"cmdline","argv":["perf","record","./secret-tool"]}'
	echo '{"kind":"mmap","addr":4096,"len":4096,"filename":"/home/secret/tool"}'
	# Out of order, and each time twice.
	for i in {1..600}; do
		printf '{"kind":"sample","time":%d,"ip":%d,"branches":[{"from":%d},{"cycles":%d},{"to":9}]}\n' \
			$((i * 37 % 300 + 4096)) "$i" "$i" $((i == 450 ? 777 : 1))
	done
} >own.jsonl
"$PERFCONFORM" gen own.jsonl --order le -o own.data
filtered by-time "sort -s -t: -k8.4,8.7"
filtered backwards "tac"
filtered bad-cycles "sed 's/\"cycles\":777/\"cycles\":0/'"

check "random listings pass the reference decoder, and a seed names them"
run "$PERFCONFORM" run --decoder reference --random 40 --seed 7
assert_status 0
assert_contains "$stdout" "80 of 80 files passed"
first=$stdout
run "$PERFCONFORM" run --decoder reference --random 40 --seed 0x7
assert_equal "$stdout" "$first"
run "$PERFCONFORM" run --decoder reference --random 40 --seed 8
assert test "$stdout" != "$first"

check "a random failure is rerun and reduced by its seed"
filtered no-tid "sed 's/\"tid\":[0-9]*/\"tid\":1/'"
run "$PERFCONFORM" run --random 5 --seed 7 -- ./no-tid
assert_status 1
assert_contains "$stdout" "--random 5 --seed 7 --only random/"
run "$PERFCONFORM" reduce --random 5 --seed 7 --field sample.tid -o from-seed -- ./no-tid
assert_status 0
assert test "$(wc -l <from-seed/listing.jsonl)" -le 4

check "a recording and its twin are judged, and labelled so"
run "$PERFCONFORM" run --decoder reference --file own.data
assert_status 0
assert_equal "$stderr" ""
assert_contains "$stdout" "against the reference decoder's reading"
assert_contains "$stdout" "2 of 2 files passed"

check "a recording's records may come in any order, but a listing's only if its times do not rise"
assert test "$(./by-time own.data | cksum)" != "$("$PERFCONFORM" dump own.data | cksum)"
for tool in by-time backwards; do
	run "$PERFCONFORM" run --file own.data -- ./$tool
	assert_status 0
done
run "$PERFCONFORM" run --listing own.jsonl -- ./by-time
assert_status 0
sed 's/"time":[0-9]*,//' own.jsonl >rising.jsonl
run "$PERFCONFORM" run --listing rising.jsonl -- ./backwards
assert_status 1

check "among sorted records, a wrong one and a lost one are named by their place in the file"
filtered sorted-bad "./by-time \"\$1\" | sed 's/\"cycles\":777/\"cycles\":0/'"
run "$PERFCONFORM" run --file own.data -- ./sorted-bad
assert_status 1
assert_matches "$stdout" 'sample\[449\].branches\[1\].cycles +expected 777, got 0$'
assert_lacks "$stdout" "].ip"
filtered sorted-lost "./by-time \"\$1\" | grep -v '\"cycles\":777'"
run "$PERFCONFORM" run --file own.data -- ./sorted-lost
assert_status 1
assert_matches "$stdout" 'sample\[449\] +expected a line'
assert_lacks "$stdout" "].ip"

check "a damaged recording is the user's error, and no verdict"
head -c 3000 own.data >cut.data
run "$PERFCONFORM" run --decoder reference --file cut.data
assert_status 65
assert_equal "$stdout" ""
assert_contains "$stderr" "cut.data: offset"

check "reduce leaves one sample with one branch, and nothing private"
run "$PERFCONFORM" reduce --file own.data -o small -- ./bad-cycles
assert_status 0
assert_equal "$(grep '"kind":"sample"' small/listing.jsonl)" '{"kind":"sample","branches":[{"cycles":777}]}'
assert_equal "$(grep -rlc secret small || true)" ""
assert cmp small/be.data <("$PERFCONFORM" gen small/listing.jsonl --order be -o -)
run bash -c "$(sed -n 's/^rerun: //p' <<<"$stdout")"
assert_status 1
assert_contains "$stdout" "expected 777, got 0"

check "a failure that needs an event's name is not reduced to descriptions that contradict the attrs"
printf '%s\n' '{"kind":"file","listing":1,"scaffold":1}' '{"kind":"attr","name":"first"}' \
	'{"kind":"attr","config":10,"name":"offcpu-time"}' '{"kind":"sample"}' >named.jsonl
decoder minds-name 'dump | { ! grep -q offcpu-time; } && dump'
run "$PERFCONFORM" reduce --listing named.jsonl -o named.out -- "$SCRATCH/minds-name"
assert_status 0
assert_contains "$stdout$stderr" feature.event_desc.events.name
run "$PERFCONFORM" dump named.out/le.data
assert_equal "$(jq -cS 'select(.name == "event_desc").events[] | .attr + {ids}' <<<"$stdout")" \
	"$(jq -cS 'select(.kind == "attr") | del(.kind)' <<<"$stdout")"

check "reduce keeps text that is the cause"
filtered bad-path "sed 's|/home/secret|/home/public|'"
run "$PERFCONFORM" reduce --listing own.jsonl -o path -- ./bad-path
assert_status 0
assert_equal "$(sed 1,2d path/listing.jsonl)" '{"kind":"mmap","filename":"/home/secret/tool"}'
assert_matches "$stdout" 'may be private, in: mmap.filename$'

check "reduce leaves none of a stack dump or of raw data, in files as private as the input"
secret=$(printf 'password=hunter2 SECRET-KEY-1234' | od -An -tx1 | tr -d ' \n')
{
	echo '{"kind":"file","listing":1,"scaffold":1}'
	echo '{"kind":"attr","sample_type":"0x113587","sample_stack_user":64,"sample_regs_user":1}'
	printf '{"kind":"sample","raw":"%s","regs_user":{"abi":2,"regs":["0x%s"]},' "${secret:0:40}" "${secret:0:16}"
	printf '"stack_user":{"data":"%s","dyn_size":32},"aux":"%s"}\n' "$secret$secret" "$secret"
} >private.jsonl
(umask 077 && "$PERFCONFORM" gen private.jsonl --order le -o private.data)
filtered bad-size "sed 's/\"dyn_size\":\"0x20\"/\"dyn_size\":1/'"
run "$PERFCONFORM" reduce --file private.data -o blanked -- ./bad-size
assert_status 0
assert_equal "$(grep -rlE 'password|drowssap|SECRET|7061737377' blanked || true)" ""
assert_contains "$(cat blanked/listing.jsonl)" "\"data\":\"$(printf '0%.0s' {1..64})\""
assert_contains "$stdout" "None of the input's text, bytes or registers is left."
assert_equal "$(find blanked -perm /077)" ""
assert_equal "$(stat -c %a small/le.data)" "$(stat -c %a own.data)"

check "whatever is made from a private input is private, also in the place of a public file"
umask 022
chmod 600 private.jsonl
mkdir made
touch made/replaced
"$PERFCONFORM" gen private.jsonl --order be -o made/generated
"$PERFCONFORM" dump private.data | "$PERFCONFORM" gen - --order be -o made/piped
"$PERFCONFORM" convert private.data --order be -o made/replaced
"$PERFCONFORM" convert - --order be -o - <private.data >made/redirected
"$PERFCONFORM" dump private.data >made/dumped
"$PERFCONFORM" explain private.data >made/explained
"$PERFCONFORM" run --decoder reference --file private.data --format json=made/json --format text >made/text
"$PERFCONFORM" run --decoder reference --listing private.jsonl --format html=made/page
"$PERFCONFORM" report --format markdown=made/markdown made/json
assert_equal "$(find made -type f -perm /077)" ""
chmod 644 own.data
"$PERFCONFORM" dump own.data >made/public
assert_equal "$(stat -c %a made/public)" 644

check "reduce keeps only the bytes that are the cause, and names their field"
filtered bad-byte "sed -E 's/(\"raw\":\"(..){8})3d/\\100/'"
run "$PERFCONFORM" reduce --file private.data -o one-byte -- ./bad-byte
assert_status 0
assert_contains "$stdout" '"raw":"00000000000000003d000000'
assert_matches "$stdout" 'may be private, in: sample.raw$'

check "a reordering of bytes is shown with bytes that count"
filtered bad-order "sed -E 's/(\"aux\":\")(..)(..)/\\1\\3\\2/'"
run "$PERFCONFORM" reduce --file private.data -o counting -- ./bad-order
assert_status 0
assert_contains "$stdout" '"aux":"01"'
assert_contains "$stdout" "None of the input's"

check "reduce writes nothing without a failure, and replaces nothing"
run "$PERFCONFORM" reduce --decoder reference --listing own.jsonl -o none
assert_status 65
assert test ! -e none
run "$PERFCONFORM" reduce --file own.data -o small -- ./bad-cycles
assert_status 73

check "a listing's mistake is named by file, line and key"
printf '\n{"kind":"attr","precise_ip":9}\n' >typo.jsonl
run "$PERFCONFORM" run --decoder reference --listing typo.jsonl
assert_status 65
assert_contains "$stderr" "typo.jsonl: line 2: precise_ip"

check "a large recording shows progress on a terminal"
"$BUILD/write-stacks" 1 1 "$SCRATCH/stacks"
# Progress starts after a moment, which this decoder lets pass.
# shellcheck disable=SC2016
run env TERM=xterm script -qec "$(printf '%q ' "$PERFCONFORM" run --file "$SCRATCH/stacks" --order be \
	-- sh -c 'sleep 0.4; "$0" dump "$1"' "$PERFCONFORM")" /dev/null </dev/null
assert_status 0
assert_contains "$stdout" 'Judging be.data: 21%'

check "what is no part of a directory recording is ignored by dump, convert and run alike"
cp -r "$ROOT/corpus/container/dir/le.data" "$SCRATCH/stray"
"$PERFCONFORM" dump "$SCRATCH/stray" >"$SCRATCH/tidy.jsonl"
mkdir "$SCRATCH/stray/data.old"
echo junk | tee "$SCRATCH/stray/data."{01,bak} >/dev/null
run "$PERFCONFORM" dump "$SCRATCH/stray"
assert_status 0
assert_same "$SCRATCH/stdout" "$SCRATCH/tidy.jsonl"
run "$PERFCONFORM" convert "$SCRATCH/stray" --order be -o "$SCRATCH/stray-be"
assert_status 0
assert diff -r "$SCRATCH/stray-be" "$ROOT/corpus/container/dir/be.data"
run "$PERFCONFORM" run --file "$SCRATCH/stray" --decoder reference
assert_status 0

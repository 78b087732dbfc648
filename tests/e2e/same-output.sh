#!/bin/bash
# run --same-output: who is accused, who passes, and who must be neither.
# shellcheck disable=SC2016 # the commands are for another shell
. tests/e2e/lib.bash

predicted=branch/power-predicted
dump=$BUILD/targets/$(uname -m)/perfconform-dump
faulty=${dump%dump}faulty

# judge OPTION... -- COMMAND...
judge() {
	run "$PERFCONFORM" run --same-output --timeout 60 --format json="$SCRATCH/report.json" "$@"
}

# script CASE TEXT: judges a shell command, which has the file in $1 and our decoder in $0.
script() {
	judge --only "$1" "${@:3}" -- sh -c "$2" "$dump"
}

# Of each file: its verdict, or why it is not shown.
verdicts() {
	jq -r '[.runs[0].cases[].files[] | .unshown // .verdict] | join(" ")' "$SCRATCH/report.json"
}

if [[ $(printf '\1\0' | od -An -tu2) == *256 ]]; then
	foreign=le foreign_wrong='wrong pass' foreign_magic=PERFILE2
else
	foreign=be foreign_wrong='pass wrong' foreign_magic=2ELIFREP
fi

check "a right decoder passes, and the report says what that leaves open"
judge --only "$predicted" --only counters/4x2 --only feature/hostname --only container/pipe -- "$dump"
assert_status 0
assert_equal "$(verdicts)" 'pass pass pass pass pass pass pass pass'
assert_contains "$stdout" 'cannot see a mistake that is made in both byte orders'

check "the foreign twin is blamed, with the first line that differs, in every format"
judge --only "$predicted" -- "$faulty" swap-only
assert_status 1
assert_equal "$(verdicts)" "$foreign_wrong"
assert_matches "$stdout" '^  output\[[0-9]+\] +expected .*"predicted":1.*, got .*"predicted":0'
assert_contains "$stdout" 'class: byte-order'
assert_contains "$stdout" 'run --same-output '
assert_lacks "$stdout" 'cause:'
text=$stdout
run "$PERFCONFORM" report "$SCRATCH/report.json"
assert_equal "$stdout" "$text"
for format in tap junit markdown html; do
	run "$PERFCONFORM" report "$SCRATCH/report.json" --format $format
	assert_contains "$stdout" 'output['
	assert_contains "$stdout" 'in both byte orders'
done

check "--order chooses whose verdict counts, and the twin is still its witness"
judge --only "$predicted" --order $foreign -- "$faulty" swap-only
assert_equal "$(verdicts)" wrong
assert_contains "$stdout" 'class: byte-order'

check "every faulty decoder whose answers depend on the byte order is caught, and no other"
cases=(--only branch/layout-6.1 --only sample/all-with-weight-struct --only counters/sentinel)
caught=0
mapfile -t faults < <(sed -n 's/^FAULT("\([^"]*\)".*/\1/p' harness/decoders/faulty/faults.def)
for fault in "${faults[@]}"; do
	run "$PERFCONFORM" run --decoder "faulty:$fault" "${cases[@]}" --format json
	depends=$(jq 'any(.runs[0].cases[].files[].misses[]?; .dependence == "order-dependent")' \
		<<<"$stdout")
	judge --decoder "faulty:$fault" "${cases[@]}"
	[[ $(verdicts) == *wrong* ]] && wrong=true caught=$((caught + 1)) || wrong=false
	assert_equal "$fault $wrong" "$fault $depends"
done
assert test $caught -ge 10

check "a command that shows nothing of the focus does not pass"
for text in true 'echo hello' 'wc -c <"$1"' 'echo "$1"; stat -c "%n %s %Y %a" "$1"' \
	'"$0" "$1" | grep -o "\"ip\":[^,]*"' '"$0" "$1" | sed "s/\"predicted\":.//g"'; do
	script "$predicted" "$text"
	assert_status 1
	assert_equal "$text: $(verdicts)" "$text: no-value no-value"
done

check "to reject other values, to complain of them or to leave them out is not to show them"
known='"$0" "$1" | grep -q "\"ip\":\"0xc00000000045c028\""'
cat >"$SCRATCH/ip.jsonl" <<'LISTING'
{"kind":"case","why":"One address","focus":["sample.ip"]}
{"kind":"file","listing":1,"scaffold":1}
{"kind":"sample","ip":"0xc00000000045c028"}
LISTING
for otherwise in 'echo c; exit 1' 'echo c; kill -SEGV $$' 'echo c; echo "error: bad ip" >&2' \
	'echo a' 'echo b; echo a'; do
	judge --listing "$SCRATCH/ip.jsonl" -- \
		sh -c "if $known; then echo a; echo b; else $otherwise; fi" "$dump"
	assert_equal "$otherwise: $(verdicts)" "$otherwise: unproven unproven"
done
judge --listing "$SCRATCH/ip.jsonl" -- sh -c "if $known; then echo a; else echo c; fi" "$dump"
assert_equal "$(verdicts)" 'pass pass'

check "a command that rounds still shows its value"
script sample/time '"$0" "$1" | grep -o "\"time\":\"0x[0-9a-f]*" | sed "s/....$//"'
assert_equal "$(verdicts)" 'pass pass'

check "a field that cannot change alone is not proved"
judge --only sample/identifier --only attr/sample-type --ignore '"kind":"file"' -- "$dump"
assert_equal "$(verdicts)" 'unproven unproven unproven unproven'

check "the fields of a tracepoint can change, and twins that share its bytes are not compared"
script tracepoint/unsigned '"$0" "$1" | grep -o "\"value\":\"0x[^,]*"' --only container/tracepoint
assert_equal "$(verdicts)" 'unproven unproven pass pass'

check "a command that prints the time is not accused, and is told of --ignore"
script "$predicted" 'date +now:%s.%N; "$0" "$1"'
assert_equal "$(verdicts)" 'unsteady unsteady'
assert_matches "$stdout" 'differ in line 1: "now:[0-9.]+", and then "now:[0-9.]+"; --ignore'
script "$predicted" 'date +now:%s.%N; "$0" "$1"' --ignore nonesuch --ignore '^now:[0-9.]+$'
assert_status 0

check "a slow clock or a cycle is neither accused nor passed, wherever it ticks"
count='n=$(cat "$COUNT"); echo $((n + 1)) >"$COUNT"'
for noise in 'n % 2' 'n / 2 % 2' 'n % 3 == 0' 'n / 2' 'n / 3' 'n / 5' 'n > 5' 'n > 6' 'n > 7' 'n > 8'; do
	echo 0 >"$SCRATCH/count"
	script "$predicted" "$count; echo \$(($noise))" --env "COUNT=$SCRATCH/count"
	assert_matches "$noise: $(verdicts)" ': (unsteady unsteady|no-value no-value)$'
done

check "a failure belongs to the twin that has it"
is_foreign="[ \"\$(head -c 8 \"\$1\")\" = $foreign_magic ]"
script "$predicted" "! $is_foreign || { echo 'no swapping' >&2; exit 3; }; \"\$0\" \"\$1\""
assert_equal "$(verdicts)" "${foreign_wrong/wrong/refused}"
assert_contains "$stdout" 'exit status 3: no swapping'
script "$predicted" "$is_foreign || kill -SEGV \$\$; \"\$0\" \"\$1\""
assert_equal "$(jq -r ".runs[0].cases[0].files | del(.$foreign)[].verdict" "$SCRATCH/report.json")" crash
script "$predicted" 'exit 1'
assert_equal "$(verdicts)" 'refused refused'

check "what only the wrong twin made it say on standard error is in the report"
script "$predicted" "echo always >&2; if $is_foreign; then echo 'gave up' >&2; else \"\$0\" \"\$1\"; fi"
assert_equal "$(verdicts)" "$foreign_wrong"
assert_contains "$stdout" 'stderr: gave up'
assert_lacks "$stdout" 'stderr: always'

check "--perf is the perf that the command is or starts, and gives the run its version"
cat >"$SCRATCH/a perf" <<END
#!/bin/sh
case \$* in
*version*) echo 'perf version 6.1.9' ;;
show*) exec "$(realpath "$dump")" "\$2" ;;
*) exit 1 ;;
esac
END
chmod +x "$SCRATCH/a perf"
chosen=(--perf "$SCRATCH/a perf" --target "$(uname -m)")
judge "${chosen[@]}" --only "$predicted" -- perf show
assert_equal "$(verdicts) $(jq -r '.runs[0].decoder_version' "$SCRATCH/report.json")" 'pass pass 6.1.9'
script "$predicted" 'perf show "$1" | sort' "${chosen[@]}"
assert_equal "$(verdicts)" 'pass pass'
judge "${chosen[@]}" --only counters/4x2 -- perf refuse
assert_equal "$(verdicts)" 'unsupported unsupported'
judge --perf "$SCRATCH/absent" -- perf show
assert_status 69

check "the foreign twin is that of the perf, and not of the shell that starts it"
sed -i 's/^show/*inject*) printf 2ELIFREP ;;\n&/' "$SCRATCH/a perf"
script "$predicted" 'head -c 8 "$1"' --perf "$SCRATCH/a perf" --target s390x
assert_equal "$(jq -r '.runs[0].cases[0].files.le.verdict' "$SCRATCH/report.json")" wrong

check "--linux excuses a refusal of both twins, and a lone twin does not pass"
script counters/4x2 'exit 1' --linux 6.1
assert_equal "$(verdicts)" 'unsupported unsupported'
script counters/4x2 "! $is_foreign && \"\$0\" \"\$1\"" --linux 6.1
assert_matches "$(verdicts)" '^(pass refused|refused pass)$'
script counters/4x2 "! $is_foreign && \"\$0\" \"\$1\"" --unsupported sample
assert_matches "$(verdicts)" '^(unproven unsupported|unsupported unproven)$'

check "binary output and a written file are compared to the last byte"
script "$predicted" 'test ! -e "$1.out" && "$0" "$1" | gzip -n >"$1.out" && rm "$1" && cat "$1.out"'
assert_equal "$(verdicts)" 'pass pass'
script "$predicted" "\"\$0\" \"\$1\"; printf '\\0\\033[2J'; ! $is_foreign || echo"
assert_equal "$(verdicts)" "$foreign_wrong"
assert_contains "$stdout" 'expected "\x00\x1b[2J", got "\x00\x1b[2J\x0a"'

check "{//} is the directory that has the case's code"
judge --only counters/4x2 -- sh -c 'test -f "$1/code" && "$0" "$2"' "$dump" '{//}' '{}'
assert_status 0

check "on a damaged file a refusal passes, a crash fails, and acceptance accuses nobody"
damaged=$(jq -rs 'map(select(.expect == "refuse"))[0].name' corpus/MANIFEST.jsonl)
script "$damaged" '"$0" "$1"'
assert_equal "$(verdicts)" 'pass pass'
script "$damaged" '"$0" "$1" || kill -SEGV $$'
assert_equal "$(verdicts)" 'crash crash'
script "$damaged" '"$0" "$1" || true'
assert_equal "$(verdicts)" 'unproven unproven'
script "$damaged" false
assert_equal "$(verdicts)" 'control-failed control-failed'

check "a baseline holds the lines that differ, and the passes"
known=(--only "$predicted" --baseline "$SCRATCH/known.jsonl")
judge "${known[@]}" --update-baseline -- "$faulty" swap-only
judge "${known[@]}" -- "$faulty" swap-only
assert_status 0
judge "${known[@]}" -- "$faulty" no-swap
assert_contains "$stdout" ': 1 new, 0 uncovered, 0 lost, 0 fixed'
judge "${known[@]}" -- "$dump"
assert_contains "$stdout" FIXED
judge "${known[@]}" -- true
assert_contains "$stdout" LOST

check "shards merge into the whole run"
cases=(--same-output --decoder faulty:swap-only --only "$predicted" --only branch/addresses)
for shard in 1 2; do
	run "$PERFCONFORM" run "${cases[@]}" --shard "$shard/2" --format json="$SCRATCH/$shard.json"
done
run "$PERFCONFORM" run "${cases[@]}"
whole=$stdout
run "$PERFCONFORM" report "$SCRATCH/2.json" "$SCRATCH/1.json"
assert_equal "$stdout" "$whole"

check "recordings and random listings are judged on any value"
judge --file "corpus/$predicted/be.data" -- "$faulty" swap-only
assert_equal "$(verdicts)" "$foreign_wrong"
judge --file "corpus/$predicted/be.data" -- sh -c '"$0" "$1" | grep hostname' "$dump"
assert_equal "$(verdicts)" 'pass pass'
judge --file "corpus/$predicted/be.data" -- true
assert_equal "$(verdicts)" 'no-value no-value'
judge --random 3 --ignore '^\{"kind":"file"' -- "$dump"
assert_equal "$(verdicts)" 'pass pass pass pass pass pass'

check "what a conversion drops is missing from both twins"
judge --file corpus/container/unknown-record/le.data -- "$dump"
assert_contains "$stderr" dropped
assert_equal "$(verdicts)" 'pass pass'

check "on a big-endian target the little-endian twin is the foreign one"
if [[ -x $BUILD/targets/s390x/perfconform-faulty ]]; then
	judge --only "$predicted" -- "$BUILD/targets/s390x/perfconform-faulty" swap-only
	assert_equal "$(verdicts)" 'wrong pass'
else
	skip "no cross compiler"
fi

check "reduce narrows a difference to one field"
run "$PERFCONFORM" reduce --same-output --only "$predicted" -o "$SCRATCH/small" -- "$faulty" swap-only
assert_status 0
assert_equal "$(jq -c 'select(.kind == "sample").branches' "$SCRATCH/small/listing.jsonl")" \
	'[{"predicted":1}]'

check "options that do not go with it are named"
for options in '--same-output --perf perf' '--same-output --shows sample.ip -- true' \
	'--ignore x -- true' '--same-output --ignore ( -- true' '--same-output --list-shown -- true' \
	--same-output; do
	# shellcheck disable=SC2086 # a list
	run "$PERFCONFORM" run $options
	assert_status 64
done

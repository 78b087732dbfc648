#!/bin/bash
# Payloads: what real builds of perf make of them, and traces of any size.
. tests/e2e/lib.bash
corpus=$PWD/corpus/payload
cd "$SCRATCH"
: "${PERF:=perf}"

# verdicts ARGUMENT...: prints each case of a run with the verdicts of le.data and be.data.
verdicts() {
	{ "$PERFCONFORM" run --format json "$@" || true; } |
		jq -r '.runs[0].cases[] | "\(.name) \(.files.le.verdict) \(.files.be.verdict)"'
}

# filtered NAME SCRIPT: a perf whose output passes through sed.
filtered() {
	printf '#!/bin/bash\nset -o pipefail\n%q "$@" | sed -E %q\n' "$PERF" "$2" >"$1"
	chmod +x "$1"
}

check "perf on x86_64 misreads s390's samples and flags in both twins, and the rest of its dump is right"
if have_command "$PERF" && [[ $(uname -m) == x86_64 ]]; then
	run verdicts --perf "$PERF" --only 'payload/s390-[cs]*' --only payload/spe-branches
	assert_contains "$stdout" 'payload/s390-sampling wrong wrong'
	assert_contains "$stdout" 'payload/s390-counter-sets wrong wrong'
	assert_contains "$stdout" 'payload/s390-sampling-flags pass pass'
	assert_contains "$stdout" 'payload/spe-branches pass pass'
else
	skip "it needs perf on x86_64"
fi

check "a perf that prints nothing of a payload does not pass"
if have_command "$PERF"; then
	filtered mute '/^    \[[0-9a-fx]*\] [BDCT]|^\t+(CL?|1|Counter):|^\.  [0-9a-f]{8}:/d'
	run verdicts --decoder perf:text --only 'payload/s390-*' --only payload/spe-branches -- ./mute
	assert_contains "$stdout" 'payload/s390-sampling-flags wrong wrong'
	assert_contains "$stdout" 'payload/spe-branches wrong wrong'
	assert_lacks "$stdout" pass
fi

check "a register's name must be right in the dump and in the column"
if have_command "$PERF"; then
	filtered dump-only 's/^\.\.\.\. nip /.... pc  /'
	filtered column-only 's/ nip:0x/  pc:0x/'
	for each in dump-only column-only; do
		run "$PERFCONFORM" run --decoder perf:text --only payload/registers-power -- ./$each
		assert_status 1
		assert_matches "$stdout" 'regs_user.names .* got ".* pc '
	done
fi

check "perf on s390x reads what s390 and a big-endian POWER write, and a foreign file less well"
if have_sysroot sid s390x; then
	run verdicts --perf "$sysroot/usr/bin/perf" --sysroot "$sysroot" --only 'payload/s390-[cps]*[gis]' \
		--only payload/dispatch-log --only payload/off-cpu --only payload/spe-branches
	assert_equal "$(grep -vc ' pass$' stdout || :)" 0
	assert_contains "$stdout" 'payload/s390-sampling pass pass'
	assert_contains "$stdout" 'payload/dispatch-log wrong pass'

	check "an entry that has no sample is a fault only if a later record should have brought it"
	"$PERFCONFORM" dump "$corpus/s390-sampling/be.data" | jq -c 'del(.data) | del(select(.name == "auxtrace").entries)' |
		cat <(head -n 1 "$corpus/s390-sampling/expected.jsonl") - >whole.jsonl
	grep -v '"kind":"exit"' whole.jsonl >early.jsonl
	run verdicts --perf "$sysroot/usr/bin/perf" --sysroot "$sysroot" --order be --listing early.jsonl
	assert_contains "$stdout" ' pass'
	printf '#!/bin/bash\nset -o pipefail\n%q -L %q %q "$@" | sed "/ 0.000000000: /d"\n' \
		"$(command -v qemu-s390x-static qemu-s390x | head -n 1)" "$sysroot" "$sysroot/usr/bin/perf" >lossy
	chmod +x lossy
	run "$PERFCONFORM" run --decoder perf:text --order be --listing whole.jsonl -- ./lossy
	assert_contains "$stdout" 'got "no sample"'
fi

check "a pipe stream of s390 sampling is judged, though perf refuses most options for it"
if have_command "$PERF"; then
	sed '/"kind":"file"/s/"form":{[^}]*}/"form":{"mode":"pipe"}/; /"name":"auxtrace"/d' \
		"$corpus/s390-sampling-flags/expected.jsonl" >pipe.jsonl
	run verdicts --perf "$PERF" --order le --listing pipe.jsonl
	assert_contains "$stdout" ' pass '
fi

check "explain draws a big-endian word of flags alike in both twins"
run "$PERFCONFORM" explain payload/s390-counter-sets --field sample.s390_counters.lcda
assert_status 0
assert_matches "$stdout" 'le bit 59 +be bit 59 +lcda = 0'
assert_equal "$(grep -A1 -m1 '^ *le [01]\{8\}' stdout | tail -n 1 | tr -d ' ' | cut -c1-5)" abcde

# capped ARGUMENT...: perfconform with 32 MB of memory. A sanitizer needs more.
capped() (
	[[ ${PERFCONFORM_SANITIZED-} ]] || ulimit -d 31250
	exec "$PERFCONFORM" "$@"
)

check "a trace of over 2 GiB is read in constant memory"
size=$(((1 << 31) + 8))
"$PERFCONFORM" gen - --order be -o long.data <<END
{"kind":"file","scaffold":1,"form":{"header":72,"damage":[
 {"do":"set","in":"data","at":64,"value":$size},{"do":"set","in":"header","at":48,"value":$((size + 104))}]}}
{"kind":"sample"}
{"kind":"auxtrace"}
END
truncate -s +$size long.data
run capped dump --format csv long.data
assert_status 0
assert_equal "$({ capped dump long.data 2>/dev/null || true; } | head -c 9000000 | tail -n 1 | cut -d, -f1,8 | cut -c1-33)" \
	'{"kind":"auxtrace","data":"000000'
truncate -s -1 long.data
run capped dump long.data
assert_status 65
assert_contains "$stdout" '"kind":"sample"'
assert_lacks "$stdout" auxtrace
assert_contains "$stderr" 'but its data should reach'

check "a long trace passes through a pipe, and the records after it are kept"
printf '%s\n' '{"kind":"file","scaffold":1,"form":{"mode":"pipe"}}' '{"kind":"auxtrace_info","type":7,"priv":[13]}' \
	"$(jq -nc '{kind: "auxtrace", dispatch_log: ([{boot_tb: 1, tb_freq: 2}] + [range(1; 9000) | {timebase: .}])}')" \
	'{"kind":"sample","ip":7}' >stream.jsonl
"$PERFCONFORM" gen stream.jsonl --order le -o le.data
"$PERFCONFORM" gen stream.jsonl --order be -o be.data
run capped convert - --order le -o converted.data < <(cat be.data)
assert_status 0
assert_same converted.data le.data
run capped dump - < <(cat be.data)
assert_equal "$(jq -r '.dispatch_log[-1].timebase // .ip // empty' stdout | xargs)" '0x2327 0x7'

#!/bin/bash
# The perf adapters, with the installed perf and with wrapper scripts that make it misbehave.
. tests/e2e/lib.bash

check "perf is installed"
have_command perf || exit 0
assert perf version >/dev/null
native=le
[[ $(printf '\1\0' | od -An -td2) == *' 1' ]] || native=be
power=(--only branch/power-predicted)

# wrapper NAME: its body comes on standard input.
wrapper() {
	{ echo '#!/bin/bash' && cat; } >"$SCRATCH/$1"
	chmod +x "$SCRATCH/$1"
}

# on_the_case NAME COMMANDS: runs them in place of perf on the case, but not on the probes.
on_the_case() {
	wrapper "$1" <<-EOF
		perf script -F brstack -f -i perf.data 2>/dev/null | grep -c c00000000045c028 >/dev/null ||
			exec perf "\$@"
		$2
	EOF
}

check "each route reads the native twin"
run "$PERFCONFORM" run --perf perf --order "$native" "${power[@]}" --only branch/priv \
	--only branch/hw-idx --only attr/precise-ip-1 --only feature/hostname --only record/comm \
	--only record/switch --only record/stat --only sample/read-group --only container/dir
assert_status 0
assert_contains "$stdout" '10 of 10 files passed'
assert_equal "$stderr" ''

check "a known defect is named in a recording too, and a value printed in part gets a cause"
run "$PERFCONFORM" run --perf perf --timeout 60 --file "$ROOT/corpus/record/mmap2-prot/le.data"
assert_contains "$stdout" "defect: mmap2-prot-not-swapped, no fix known"
assert_contains "$stdout" "perf_event__mmap2_swap()"
assert_contains "$stdout" "the bytes were not swapped"

check "a perf that loses its plug-in says why, and fails its baseline"
mkdir "$SCRATCH/bare"
cp "$PERFCONFORM" "$SCRATCH/bare"
held=(--perf perf --order le --only branch/power-predicted --only branch/priv --baseline "$SCRATCH/held")
"$PERFCONFORM" run "${held[@]}" --update-baseline >/dev/null
run "$SCRATCH/bare/perfconform" run "${held[@]}"
assert_status 1
assert_matches "$stdout" '^LOST branch/priv'
assert_matches "$stdout" "^  reading perf's text alone.*dlfilter"

check "without the plug-in priv is not shown, and not guessed"
run "$PERFCONFORM" run -v --decoder perf:text --order "$native" "${power[@]}" --only branch/priv -- perf
assert_status 0
assert_contains "$stdout" 'not-shown: the decoder does not show sample.branches.priv'

check "the fields that a build shows are listed, with their share"
run "$PERFCONFORM" run --perf perf --list-shown
assert_status 0
assert_matches "$stdout" '^attr.precise_ip$'
assert_matches "$stdout" '^# [0-9]{3} of [0-9]+ fields \([0-9]+%\)$'
assert_lacks "$stdout" sample.stack_user.data

check "one run of perf shows a branch stack, and one an attr"
wrapper counting <<EOF
echo "\$2" >>"$SCRATCH/runs"
exec perf "\$@"
EOF
run "$PERFCONFORM" run --perf "$SCRATCH/counting" --order "$native" --only branch/priv
before=$(sort "$SCRATCH/runs")
rm "$SCRATCH/runs"
run "$PERFCONFORM" run --perf "$SCRATCH/counting" --order "$native" --only branch/priv \
	"${power[@]}" --only attr/precise-ip-1
assert_status 0
assert_equal "$(sort "$SCRATCH/runs" | comm -13 <(echo "$before") - | xargs)" 'evlist script'

check "a flag that perf's text loses is named"
wrapper lossy <<'EOF'
perf "$@" | sed 's,dce7604/P/,dce7604/-/,'
exit "${PIPESTATUS[0]}"
EOF
run "$PERFCONFORM" run --perf "$SCRATCH/lossy" --order "$native" "${power[@]}"
assert_status 1
assert_matches "$stdout" 'branches\[0\].predicted +expected 1, got 0'

check "a perf that cannot load the plug-in is read as text"
wrapper static <<'EOF'
[[ $* != *--dlfilter* ]] || exit 255
exec perf "$@"
EOF
run "$PERFCONFORM" run --perf "$SCRATCH/static" --order "$native" "${power[@]}"
assert_status 0
assert_contains "$stdout" perf:text

target_in() {
	jq -r '.runs[0] | [.decoder, .target, .native, .target_stated // false] | join(" ")' <<<"$1"
}

check "a wrapper keeps the plug-in, and has the target of its perf, whatever is stated"
wrapper plain <<<'exec perf "$@"'
brief=(--only branch/priv --order "$native" --format json)
run "$PERFCONFORM" run --perf "$SCRATCH/plain" "${brief[@]}"
assert_status 0
assert_equal "$(target_in "$stdout")" "$(target_in "$("$PERFCONFORM" run --perf perf "${brief[@]}")")"
run "$PERFCONFORM" run --perf "$SCRATCH/plain" --target ppc64 "${brief[@]}"
assert_status 64
assert_contains "$stderr" 'not for ppc64'

check "a wrapper around a foreign perf has its target, and without a plug-in its byte order"
if have_sysroot bookworm s390x; then
	wrapper s390x <<<"exec qemu-s390x-static $sysroot/lib/s390x-linux-gnu/ld64.so.1 --library-path \
		$sysroot/lib/s390x-linux-gnu:$sysroot/usr/lib/s390x-linux-gnu $sysroot/usr/bin/perf \"\$@\""
	run "$PERFCONFORM" run --perf "$SCRATCH/s390x" --only branch/priv --order be --format json
	assert_equal "$(target_in "$stdout")" "perf s390x be false"
	run "$SCRATCH/bare/perfconform" run --perf "$SCRATCH/s390x" --only branch/abort --order be --format json
	assert_equal "$(target_in "$stdout")" "perf:text unknown be false"
	assert_contains "$stdout" "give --target"
fi

check "a target that was only stated says so in every report, and an unused sysroot is refused"
decoder on-host dump
run "$PERFCONFORM" run --target ppc64 "${power[@]}" --format text --format json="$SCRATCH/stated" \
	--format markdown="$SCRATCH/stated.md" -- "$SCRATCH/on-host"
assert_contains "$stdout" 'on ppc64 (as stated, not emulated)'
assert_contains "$(<"$SCRATCH/stated.md")" 'as stated, not emulated'
assert_contains "$("$PERFCONFORM" report --format junit "$SCRATCH/stated")" '"target_stated" value="true"'
run "$PERFCONFORM" run --sysroot / "${power[@]}" -- "$SCRATCH/on-host"
assert_status 64
assert_contains "$stderr" '--sysroot would not be used'
run "$PERFCONFORM" run --sysroot /nonexistent --decoder reference "${power[@]}"
assert test "$status" -ge 64

check "perf has refused a file whatever else it says on standard error"
wrapper noisy <<<'echo "failed to open a cache" >&2; exec perf "$@"'
for perf in perf "$SCRATCH/noisy"; do
	run "$PERFCONFORM" run --perf "$perf" --order le --only damaged/pipe-cut-in-record --format json
	assert_equal "$(jq -r '.runs[0].cases[0].files.le.detail' <<<"$stdout")" refused
done

check "a path in a shell's command stays text, whatever TMPDIR holds"
odd="$SCRATCH/a b:'\"{}\$(touch ran)"
mkdir "$odd"
# shellcheck disable=SC2016 # it is for sh
for command in 'perf script -F brstack -i {}' 'perf script -F brstack -i "{}"' \
	"cd '{//}' && cd {//} && perf script -F brstack -i '{}'"; do
	run env -C "$SCRATCH" TMPDIR="$odd" "$PERFCONFORM" run --same-output --perf perf "${power[@]}" \
		-- sh -c "$command"
	assert_status 0
done
assert test ! -e "$SCRATCH/ran"
assert_equal "$(ls -A "$odd")" ''

check "records that perf cannot unpack are not shown, rather than misread"
wrapper no-zstd <<'EOF'
perf report --header-only -f -i perf.data 2>/dev/null | grep -c '^# compressed' >/dev/null ||
	exec perf "$@"
[[ $2 == script ]] || exec perf "$@"
printf '\n0x100 [0x40]: event: 81\n0 0 0x100 [0x40]: PERF_RECORD_COMPRESSED: unhandled!\n'
EOF
run "$PERFCONFORM" run -v --perf "$SCRATCH/no-zstd" --order "$native" "${power[@]}" \
	--only container/compressed
assert_status 0
assert_matches "$stdout" 'container/compressed .*not-shown'

check "a signal is a crash"
on_the_case crashing 'kill -SEGV $$'
run "$PERFCONFORM" run --perf "$SCRATCH/crashing" --order "$native" "${power[@]}"
assert_status 1
assert_contains "$stdout" 'crash: killed by SIGSEGV'

check "giving up is a refusal, with exit status 0 too"
on_the_case quitting 'echo "0x100 [0x8]: failed to process type: 9" >&2'
run "$PERFCONFORM" run --perf "$SCRATCH/quitting" --order "$native" "${power[@]}"
assert_status 1
assert_contains "$stdout" 'refused: 0x100 [0x8]: failed to process type: 9'

check "a cpu that perf replaces, and says so, is a refusal and no misreading"
wrapper clamping <<'EOF'
perf script -D -f -i perf.data 2>&1 | grep -c '^2121096267 ' >/dev/null || exec perf "$@"
echo 'WARNING: at offset 0x108: sample CPU 2173871028 >= nr_cpus_avail 16, clamping to 0' >&2
perf "$@" | sed 's/^[0-9]* \([0-9]* 0x\)/0 \1/'
EOF
run "$PERFCONFORM" run -v --perf "$SCRATCH/clamping" --order "$native" "${power[@]}" \
	--only sample/cpu-undefined
assert_status 0
assert_contains "$stdout" 'clamping to 0'

check "an obsolete record that perf skips, and says so, is not shown"
wrapper skipping <<'EOF'
perf script -D -f -i perf.data 2>&1 | grep -c '\[0x18\]: event: 65$' >/dev/null || exec perf "$@"
echo 'WARNING: at offset 0xf0: EVENT_TYPE (65) event size 24 too small (min 80), skipping' >&2
perf "$@" | sed '/event: 65$/,/PERF_RECORD_/d'
EOF
run "$PERFCONFORM" run -v --perf "$SCRATCH/skipping" --order "$native" "${power[@]}" \
	--only record/header-event-type-short
assert_status 0
assert_matches "$stdout" 'header-event-type-short .*not-shown'

check "Unknown is wrong where the file says Zstd"
wrapper unknown <<'EOF'
perf "$@" | sed 's/compressed : Zstd/compressed : Unknown/'
exit "${PIPESTATUS[0]}"
EOF
run "$PERFCONFORM" run --perf "$SCRATCH/unknown" --order "$native" --only feature/compressed
assert_status 1
assert_matches "$stdout" 'compressed.type +expected 1, got 0'

check "a program that is not perf is one setup error"
run "$PERFCONFORM" run --perf true
assert_status 69
assert_contains "$stderr" 'is not perf'
assert_equal "$stdout" ''

check "perf inject keeps the native twin's values"
run "$PERFCONFORM" run --decoder perf-inject --order "$native" "${power[@]}" --only record/mmap2-prot -- perf
assert_status 0
assert_contains "$stdout" '2 of 2 files passed'

check "a copy in which an event has another name does not pass"
run "$PERFCONFORM" run --decoder perf-inject --order "$native" --only feature/event-desc -- perf
assert_status 0
wrapper renaming <<'EOF'
perf "$@" || exit
[ ! -s injected.data ] || LC_ALL=C sed -i s/cycles:u/cycles:k/ injected.data
EOF
run "$PERFCONFORM" run --decoder perf-inject --order "$native" --only feature/event-desc -- "$SCRATCH/renaming"
assert_status 1
assert_contains "$stdout" 'feature.event_desc.events[0].name'

check "a copy that perf inject cuts short does not pass"
# shellcheck disable=SC2016 # for the wrapper to expand
on_the_case cutting 'perf "$@" && truncate -s 400 injected.data'
run "$PERFCONFORM" run --decoder perf-inject --order "$native" "${power[@]}" -- "$SCRATCH/cutting"
assert_status 1
assert_contains "$stdout" 'it wrote a damaged file: injected.data'

check "nor is such a copy of a later file taken for a clean refusal"
run "$PERFCONFORM" run --decoder perf-inject --linux 3.0 --order "$native" "${power[@]}" -- "$SCRATCH/cutting"
assert_status 1
assert_contains "$stdout" 'it wrote a damaged file: injected.data'

#!/bin/bash
# What real writers do that our own default layout does not.
. tests/e2e/lib.bash
cd "$SCRATCH"

check "dump and gen keep a pipe's unpadded features and its end mark, byte for byte"
if have_shared real-be; then
	run "$PERFCONFORM" dump "$SHARED/real-be/ppc64/bhrb-pipe.data"
	assert_contains "$stdout" '"habits":["unpadded_features"]'
	assert_contains "$stdout" '{"kind":"feature","name":"end_mark","number":32}'
	assert "$PERFCONFORM" gen stdout --order be -o copy
	# The attr, 14 features and the mark.
	assert cmp -n 2720 copy "$SHARED/real-be/ppc64/bhrb-pipe.data"
fi

check "a perf without libbpf writes an empty bpf_prog_info"
if have_shared real-be; then
	run "$PERFCONFORM" dump "$SHARED/real-be/ppc64-perf5.10/bhrb.data"
	assert_contains "$stdout" '{"kind":"feature","name":"bpf_prog_info"}'
fi

check "an empty feature is read, and its habit is stated, even if the table puts it past the end"
cp "$OLDPWD/corpus/feature/bpf-prog-info-empty/le.data" far.data
# The table is at 296, and this is the upper half of the offset in its seventh entry.
printf '\377' | dd of=far.data bs=1 seek=$((296 + 6 * 16 + 4)) conv=notrunc status=none
run "$PERFCONFORM" dump far.data
assert_status 0
assert_contains "$stdout" '{"kind":"feature","name":"bpf_prog_info"}'
assert_contains "$stdout" '"empty_features"'

check "a decoder may leave out a feature that says nothing, or call it unknown"
void='/"end_mark"|"bpf_prog_info"\}/'
for edit in "${void}d" "${void}{s/end_mark/unknown/;s/bpf_prog_info\"/unknown\",\"number\":25/}"; do
	# shellcheck disable=SC2016 # for the inner shell
	run "$PERFCONFORM" run --only 'container/pipe-end-mark-3?' --only feature/bpf-prog-info-empty \
		-- sh -c '"$0" dump "$2" | sed -E "$1"' "$PERFCONFORM" "$edit"
	assert_status 0
done

# reads FILE SAMPLES TEXT: dump gives that many samples, and the text; so does a converted copy.
reads() {
	rm -f twin
	assert "$PERFCONFORM" convert "$SHARED/inputs/$1" --order be -o twin 2>/dev/null
	for file in "$SHARED/inputs/$1" twin; do
		run "$PERFCONFORM" dump "$file"
		assert_status 0
		assert_equal "$stderr" ""
		assert_equal "$(grep -c '^{"kind":"sample"' stdout)" "$2"
		assert_contains "$stdout" "$3"
	done
	run "$PERFCONFORM" run --file "$SHARED/inputs/$1" -- "$PERFCONFORM" dump
	assert_status 0
}

check "features in the layouts of other writers are read, converted and judged"
if have_shared inputs; then
	reads buildid-6.12.0.data 3 "\"build_id\":\"$(printf 'aa%.0s' {1..20})\",\"filename\":\"/opt/demo/one\""
	reads buildid-6.12.0.data 3 "\"build_id\":\"$(printf 'bb%.0s' {1..20})\",\"filename\":\"/opt/demo/libtwo.so\""
	reads cmdline-one-string.data 3 '"argv":["demo record -a"]'
	reads auxtrace-index-no-count.data 0 '"entries":[{"file_offset":"0xf0","sz":"0x30"}]'
	reads event-types.data 3 '"types":[{"event_id":"0x0","name":"my-event-name"}]'
fi

check "dump and gen give those files back, byte for byte"
if have_shared inputs; then
	for name in buildid-6.12.0 auxtrace-index-no-count event-types features-reversed attrs-after-data; do
		assert "$PERFCONFORM" gen <("$PERFCONFORM" dump "$SHARED/inputs/$name.data") --order le -o copy
		assert cmp copy "$SHARED/inputs/$name.data"
	done
fi

check "a feature in a layout that nobody knows costs only itself"
cat >odd.jsonl <<'EOF'
{"kind":"file","listing":1,"scaffold":1}
{"kind":"feature","name":"unknown","number":11,"bytes":"63000000616263"}
EOF
assert "$PERFCONFORM" gen odd.jsonl --order le -o odd.data
run "$PERFCONFORM" dump odd.data
assert_status 0
assert_contains "$stderr" "feature cmdline: argv: a count of 99 is impossible"
assert_contains "$stdout" '"number":11,"bytes":"63000000616263"'
run "$PERFCONFORM" convert odd.data --order be -o twin
assert_status 0
assert_contains "$stderr" "feature cmdline: dropped"
run "$PERFCONFORM" run --file odd.data -- "$PERFCONFORM" dump
assert_status 0

check "gen refuses build ids without a pid that no reader could tell from those with one"
sed 's/\[kernel.kallsyms]/vmlinux/' "$ROOT/suite/cases/feature/build-id-without-pid.jsonl" >ids.jsonl
run "$PERFCONFORM" gen ids.jsonl --order le -o ids.data
assert_status 65
assert_contains "$stderr" "line 4: entries[0].filename: it must be [kernel.kallsyms]"

check "a file without attrs keeps the place and the size that its header gives them"
if have_shared real-be; then
	original=$SHARED/real-be/s390x/schedstat.data
	assert "$PERFCONFORM" gen <("$PERFCONFORM" dump "$original") --order be -o copy
	assert cmp -n 56 copy "$original"
	assert "$PERFCONFORM" convert "$original" --order le -o twin
	assert_equal "$(od --endian=little -An -w24 -tu8 -j16 -N24 twin | xargs)" "160 104 0"
fi

# What perf says of a file, apart from its date and the places of its sections.
perf_says() {
	PERF_CONFIG=/dev/null perf script -f --ns --symfs . --kallsyms /dev/null --itrace=e \
		--header -I --show-task-events --show-mmap-events -i "$1" 2>/dev/null |
		sed -E '/^# (captured on|data offset|data size|feat offset)/d'
}

check "perf reads the copy that dump and gen make of a real recording as it reads the original"
if have_shared real && have_shared real-be; then
	compared=0
	for original in "$SHARED"/real/*.data* "$SHARED"/real-be/*/*.data; do
		order=le
		[[ $(head -c1 "$original") == 2 ]] && order=be
		assert "$PERFCONFORM" gen <("$PERFCONFORM" dump "$original" 2>/dev/null) --order $order -o copy
		# The copy is not compressed, so perf may read it where it cannot read the original.
		(perf_says "$original") >said 2>/dev/null || continue
		assert_equal "$original $(perf_says copy | cksum)" "$original $(cksum <said)"
		compared=$((compared + 1))
	done
	assert test $compared -ge 20
fi

check "features that a file holds as records keep their order"
run "$PERFCONFORM" gen - --order le -o "$SCRATCH/ordered.data" <<'END'
{"kind":"file","listing":1,"form":{"habits":["feature_records"]}}
{"kind":"attr"}
{"kind":"feature","name":"arch","value":"x86_64"}
{"kind":"feature","name":"hostname","value":"a"}
END
assert_status 0
assert_equal "$("$PERFCONFORM" dump "$SCRATCH/ordered.data" | jq -r '.name // empty' | xargs)" 'arch hostname'

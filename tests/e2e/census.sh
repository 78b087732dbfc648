#!/bin/bash
# The cases have the traits of real recordings, and a decoder that refuses one of them fails.
. tests/e2e/lib.bash
census=$(dirname "$PERFCONFORM")/census
cd "$SCRATCH"

check "every trait of a shared recording is in some case"
if have_shared real && have_shared real-be; then
	run "$census" --uncovered "$SHARED"/real/*.data* "$SHARED"/real-be/*/*.data
	assert_equal "$stdout" ""
	assert_status 0
fi

check "a trait that no case has is reported"
cat >odd.jsonl <<'EOF'
{"kind":"file","listing":1,"scaffold":1}
{"kind":"cgroup","id":1,"path":"/a\u0001"}
EOF
assert "$PERFCONFORM" gen odd.jsonl --order le -o odd.data
run "$census" --uncovered odd.data
assert_status 1
assert_equal "$stdout" $'cgroup.path is not printable ASCII\t1\todd.data'

check "so is a kind of field in a tracepoint's description, and a helper in its print fmt"
cat >format <<'EOF'
name: odd
ID: 77
format:
	field:unsigned short common_type;	offset:0;	size:2;	signed:0;
	field:__rel_loc s16[] steps;	offset:8;	size:4;	signed:1;

print fmt: "%s", __print_novel(steps)
EOF
run "$census" --uncovered format
assert_status 1
assert_equal "$(cut -f1 stdout)" $'print fmt has a call of __print_novel\ntracepoint field: __rel_loc array, signed, of 16 bits'

# A decoder that is right, but for refusing any file with the trait that it is given.
cat >refuses <<EOF
#!/bin/sh
"$census" "\$2" | cut -f1 | grep -Fxq "\$1" && exit 65
exec "$PERFCONFORM" dump "\$2"
EOF
chmod +x refuses

# Each row has a trait, a case with it, and a shared file that shows what is meant.
traits() {
	cat <<'EOF'
mmap is the kernel's own|record/mmap-kernel|real/perf.data.branch-4.14
time: goes back between CPUs|sample/time-back-between-cpus|inputs/time-backwards.jsonl
feature.event_types in a file|feature/event-types|inputs/event-types.data
file: features are stored out of order|container/features-out-of-order|inputs/features-reversed.data
habit: unpadded_features|container/pipe-unpadded|real-be/ppc64/bhrb-pipe.data
feature.end_mark in a pipe|container/pipe-end-mark-32|real-be/ppc64/bhrb-pipe.data
habit: empty_features|feature/bpf-prog-info-empty|real-be/ppc64-perf5.10/bhrb.data
file: data after header|container/attrs-after-data|inputs/attrs-after-data.data
tracing data is big-endian, with longs of 8 bytes|tracepoint/longs|real-be/s390x/tp-sched.data
printk table has an address twice|tracepoint/printk-table|real-be/s390x/tp-sched.data
tracing data is big-endian, with longs of 4 bytes|tracepoint/longs-32|inputs/tracepoint-be32.data
habit: short_tracing_record|tracepoint/pipe-record-12|inputs/tracing-record-12-bytes.data
habit: long_build_id_records|record/header-build-id-100-bytes|real/perf.data.piped.powerpc
sample.branches lacks its hw_idx|branch/empty-without-hw-idx|inputs/empty-stack-without-hw-idx.data
events: several, and no event_desc|attr/no-event-desc|inputs/no-event-desc.jsonl
attr: samples have a group read and stack_user|sample/group-read-dwarf|inputs/group-read-dwarf.jsonl
file: data past 4 GiB|container/data-past-4-gib|inputs/offset-4g.jsonl
habit: build_id_overrun|feature/build-id-overrun|inputs/buildid-6.12.0.data
habit: cmdline_as_string|feature/cmdline-one-string|inputs/cmdline-one-string.data
habit: uncounted_aux_index|feature/auxtrace-no-count|inputs/auxtrace-index-no-count.data
sample has bytes to spare|sample/spare-bytes|inputs/sample-long.data
EOF
}

check "for each trait, a decoder that refuses it fails the suite"
while IFS='|' read -r trait name _; do
	run "$PERFCONFORM" run --order be --only "$name" --only sample/misc --format tap -- "$PWD/refuses" "$trait"
	assert_status 1
	assert_matches "$stdout" "not ok [0-9]+ $name"
	assert_lacks "$(grep '^not ok' stdout)" sample/misc
done < <(traits)

check "those are the traits of the shared files"
if have_shared inputs; then
	while IFS='|' read -r trait _ file; do
		path=$SHARED/$file
		if [[ $file == *.jsonl ]]; then
			assert "$PERFCONFORM" gen "$path" --order le -o made.data
			path=made.data
		fi
		run "$census" "$path"
		assert_contains "$stdout" "$trait"$'\t'
	done < <(traits)
fi

check "a decoder that takes a header of zeros for an empty recording fails"
# shellcheck disable=SC2016 # for the inner shell
run "$PERFCONFORM" run --order le --only damaged/zeroed-header -- sh -c '"$0" dump "$1" || echo "$2"' \
	"$PERFCONFORM" {} '{"kind":"file"}'
assert_status 1
run "$PERFCONFORM" run --order le --only damaged/zeroed-header -- "$PERFCONFORM" dump
assert_status 0

check "where time goes back a decoder may sort, but not misread or lose a sample"
# edited COMMAND CASE: judges a decoder whose listing goes through a command.
edited() {
	# shellcheck disable=SC2016 # for the inner shell
	run "$PERFCONFORM" run --order le --only "$2" -- sh -c '"$0" dump "$2" | eval "$1"' "$PERFCONFORM" "$1"
}
# The seventh member of a sample is its time.
edited 'sort -s -t, -k7,7' 'sample/time-*'
assert_status 0
edited 'sort -r' sample/misc
assert_status 1
edited 'sort -s -t, -k7,7 | sed s/0x5581a2c41bfe/0x5581a2c41a2b/' sample/time-back-between-cpus
assert_status 1
edited 'sort -s -t, -k7,7 | grep -v 0x5581a2c41bfe' sample/time-back-between-cpus
assert_status 1

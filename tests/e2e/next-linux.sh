#!/bin/bash
# What Linux 7.4 adds to the format, and what happens to the flags of a later one.
. tests/e2e/lib.bash
cd "$SCRATCH"

# made NAME ORDER LINE...: generates NAME.data from a scaffolded listing.
made() {
	printf '%s\n' '{"kind":"file","listing":1,"scaffold":1}' "${@:3}" >"$1.jsonl"
	assert "$PERFCONFORM" gen "$1.jsonl" --order "$2" -o "$1.data"
}

hex_of() {
	od -An -v -tx1 "$1" | tr -d ' \n'
}

# quads NUMBER...: as big-endian hex.
quads() {
	printf %016x "$@"
}

check "SIMD registers and their members are stored as the kernel declares them"
made simd be '{"kind":"attr","sample_type":"0x5000","sample_regs_user":1,"sample_simd_regs_enabled":1,
	"sample_simd_pred_reg_qwords":2,"sample_simd_vec_reg_qwords":3,"sample_simd_pred_reg_intr":4,
	"sample_simd_pred_reg_user":5,"sample_simd_vec_reg_intr":6,"sample_simd_vec_reg_user":7}' \
	'{"kind":"sample","weight":777,"regs_user":{"abi":6,"regs":[17],
	"simd":{"nr_vectors":1,"vector_qwords":3,"nr_pred":2,"pred_qwords":1,"data":[21,22,23,24,25]}}}'
assert_contains "$(hex_of simd.data)" "00010002000300000000000400000005$(quads 6 7)"
assert_contains "$(hex_of simd.data)" "$(quads 6 17 1 3 2 1 21 22 23 24 25 777)"
run "$PERFCONFORM" dump simd.data
assert_equal "$stderr" ''
assert_contains "$stdout" '"size":176,'

check "a memory range takes 22 bytes"
made ranges be '{"kind":"feature","name":"memory_ranges","ranges":[
	{"base":1,"length":2,"node":-2,"local_region_id":3,"remote_region_id":4},{"base":5}]}'
assert_contains "$(hex_of ranges.data)" "00000002$(quads 1 2)fffffffe0304$(quads 5)"

check "counts that no record can hold are refused"
sed 's/"nr_vectors":1,"vector_qwords":3/"nr_vectors":"0x8000000000000000","vector_qwords":2/' simd.jsonl >huge.jsonl
run "$PERFCONFORM" gen huge.jsonl --order le -o huge.data
assert_status 65
assert_contains "$stderr" 'regs_user.simd.data: its counts ask for more than a record can hold'

check "listings that have these as bytes give the same files, and the right values"
if have_shared faults; then
	"$PERFCONFORM" gen "$SHARED/faults/simd-registers.jsonl" --order le -o old.data
	run "$PERFCONFORM" dump old.data
	assert_contains "$stdout" '"data":["0x1111222233334444","0x5555666677778888"]}},"weight":"0x309"}'
	"$PERFCONFORM" gen "$SHARED/faults/memory-ranges.jsonl" --order le -o old.data
	assert_equal "$("$PERFCONFORM" dump old.data | jq -c '.ranges[]? | map(.)' | xargs)" \
		'[0x0,0xc0000000,0,0,255] [0x8000000000,0x20000000000,4294967294,1,255]'
	for name in simd-registers memory-ranges; do
		assert "$PERFCONFORM" run --order le --listing "$SHARED/faults/$name.jsonl" -- "$PERFCONFORM" dump
	done
fi

check "a decoder may take the tail of a short attr for the members that it knows"
# shellcheck disable=SC2016 # for the inner shell
run "$PERFCONFORM" run --only attr/size-future-in-use -- \
	sh -c '"$0" dump "$1" | sed "s/\"tail\":/\"sample_simd_regs_enabled\":1,&/"' "$PERFCONFORM"
assert_status 0

# Each row has the key that is warned of, members of the attr, and members of the sample.
while read -r key attr sample; do
	check "with an unknown flag in $key, only a sample that fits exactly has values"
	made flag le "{\"kind\":\"attr\",\"sample_type\":\"0x5801\",$attr}" \
		"{\"kind\":\"sample\",\"weight\":777$sample}" \
		"{\"kind\":\"sample\",\"weight\":1$sample,\"tail\":\"0903000000000000\"}"
	run "$PERFCONFORM" dump flag.data
	assert_status 0
	assert_equal "$(grep -c "flag.data: .*: $key has a flag that we do not know" stderr)" 1
	assert_equal "$(jq -r 'select(.misc) | .weight // .kind' stdout | xargs)" '0x309 unknown'
	assert cmp flag.data <("$PERFCONFORM" gen stdout --order le -o -)
	assert "$PERFCONFORM" run --order le --listing flag.jsonl -- "$PERFCONFORM" dump
	run "$PERFCONFORM" convert flag.data --order be -o flag.twin
	assert_status 65
done <<'END'
branch_sample_type "branch_sample_type":"0x100008"
__reserved_1 "__reserved_1":1
tail "sample_simd_regs_enabled":0,"tail":"01"
abi "sample_regs_user":1 ,"regs_user":{"abi":10}
END

check "an unknown bit of sample_type puts in doubt a trailer that has bytes before it"
trailer=2a0000002b000000
made bit le '{"kind":"attr","sample_type":"0x2000002"}' '{"kind":"comm","comm":"exact"}' \
	"{\"kind\":\"unknown\",\"number\":3,\"bytes\":\"${trailer}6c6f6e6700000000${trailer}0100000002000000\"}"
run "$PERFCONFORM" dump bit.data
assert_contains "$stderr" 'sample_type has a flag that we do not know'
assert_equal "$(jq -r 'select(has("misc")) | .comm // .kind' stdout | xargs)" 'exact unknown'

check "unknown-names lists what a tree has and we lack, and names a header that is missing"
unknown_names=$(dirname "$PERFCONFORM")/unknown-names
mkdir -p tree/include/uapi/linux tree/tools/lib/perf/include/perf tree/tools/perf/util
cp /usr/include/linux/perf_event.h tree/include/uapi/linux
echo 'enum { PERF_RECORD_USER_TYPE_START = 64, PERF_RECORD_STAT = 76, };' >tree/tools/lib/perf/include/perf/event.h
run "$unknown_names" tree
assert_status 66
assert_contains "$stderr" tree/tools/perf/util/header.h
echo 'enum { HEADER_FIRST_FEATURE = 1, HEADER_TRACING_DATA = 1, HEADER_BUILD_ID, };' >tree/tools/perf/util/header.h
assert "$unknown_names" tree
sed -i 's/BUILD_ID,/& HEADER_NOVEL = 90,/' tree/tools/perf/util/header.h
run "$unknown_names" tree
assert_status 1
assert_equal "$stdout" 'feature novel = 90'

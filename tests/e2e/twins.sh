#!/bin/bash
# A recording means the same in the other byte order, by convert, by dump and gen, and under --file.
. tests/e2e/lib.bash

corpus=$ROOT/corpus
cd "$SCRATCH"
start='{"kind":"file","listing":1,"scaffold":1}'

# write FILE ORDER LINE...
write() {
	printf '%s\n' "${@:3}" | "$PERFCONFORM" gen - --order "$2" -o "$1"
}

# values FILE JQ-FILTER
values() {
	"$PERFCONFORM" dump "$1" | jq -rc "$2"
}

# both_ways FILE ORDER: writes converted.data and generated.data, and their warnings.
both_ways() {
	rm -rf converted.data generated.data
	"$PERFCONFORM" convert "$1" --order "$2" --drop-unknown -o converted.data 2>converted.err
	"$PERFCONFORM" dump "$1" 2>/dev/null |
		"$PERFCONFORM" gen - --order "$2" -o generated.data 2>generated.err
}

check "not_taken is bit 33 on little-endian and bit 30 on big-endian, also from an earlier listing"
for flags in '"not_taken":1,"reserved":2' '"reserved":5'; do
	for twin in le:000000000a000000 be:0000000040000002; do
		write flag.data "${twin%:*}" '{"kind":"attr","sample_type":"0x800"}' \
			"{\"kind\":\"sample\",\"branches\":[{$flags}]}"
		assert_equal "$(tail -c 8 flag.data | od -An -tx1 | tr -d ' ')" "${twin#*:}"
	done
done

check "a decoder may show not_taken, or the kernel's reserved, but a flag that is lost fails"
# shellcheck disable=SC2016 # the decoders expand these
{
	decoder kernel 'top=0; [[ $(head -c 1 "$file") == 2 ]] && top=1
		dump | jq -c --argjson top $top "(.branches[]?) |= (.reserved = if \$top == 1
			then .not_taken * 1073741824 + .reserved else .reserved * 2 + .not_taken end |
			del(.not_taken))"'
	decoder lossy 'dump | jq -c "(.branches[]?) |= del(.not_taken)"'
}
run "$PERFCONFORM" run --only 'branch/walking-*' -- ./kernel
assert_status 0
run "$PERFCONFORM" run --only 'branch/walking-*' -- ./lossy
assert_status 1
assert_contains "$stdout" ".reserved   expected 1, got 0"

check "a stack dump is swapped in the words of its task, by both ways, in files and in pipes"
while read -r mode abi expected; do
	write stack.data be "${start%\}},\"form\":{\"mode\":\"$mode\"}}" \
		'{"kind":"attr","sample_type":"0x13187","sample_regs_user":2,"sample_stack_user":16}' \
		"{\"kind\":\"sample\",\"regs_user\":{\"abi\":$abi},\"stack_user\":{\"data\":\"ffd0101010000a04ffd0102010000b08\",\"dyn_size\":16}}"
	both_ways stack.data le
	assert_equal "$(values converted.data '.stack_user.data // empty')" "$expected"
	assert_same generated.data converted.data
done <<'END'
file 1 1010d0ff040a00102010d0ff080b0010
pipe 1 1010d0ff040a00102010d0ff080b0010
file 2 040a00101010d0ff080b00102010d0ff
END

check "a BPF feature is dropped with a warning by both ways, and kept in its own order"
write bpf.data le "$start" '{"kind":"feature","name":"bpf_btf","count":1,"bytes":"0700000000000000"}'
both_ways bpf.data be
assert_same generated.data converted.data
assert_contains "$(<generated.err)" 'bpf_btf: dropped'
both_ways bpf.data le
assert_same generated.data bpf.data

check "so is a record that fits no layout"
for name in unknown-record unknown-kernel-record; do
	both_ways "$corpus/container/$name/le.data" be
	assert_same generated.data converted.data
	assert_contains "$(<generated.err)" 'unknown records: dropped'
done

check "a directory that has only its data file stays so, and perf finds its samples"
mkdir kcore
write kcore/data le "$start" '{"kind":"comm"}' '{"kind":"sample","ip":4096}' '{"kind":"sample","ip":8192}'
both_ways kcore le
assert_same converted.data kcore
assert_same generated.data kcore
assert_equal "$(perf script -f -F ip -i generated.data | xargs)" '1000 2000'

check "a trailer is found before the stale bytes of a side-band record, in both orders"
trailer=6400000065000000881300000000000003000000000000002200000000000000
for stale in "$(printf '5a%.0s' {1..32})" "$(printf '00%.0s' {1..16})"; do
	write stale.data le "$start" '{"kind":"attr","ids":["0x21"]}' '{"kind":"attr","ids":["0x22"]}' \
		"{\"kind\":\"unknown\",\"number\":17,\"bytes\":\"001000c0ffffffff400000000100000064656d6f00000000$trailer$stale\"}" \
		"{\"kind\":\"unknown\",\"number\":18,\"bytes\":\"01000000070000000102030405060708$trailer$stale\"}" \
		"{\"kind\":\"unknown\",\"number\":20,\"bytes\":\"001000c0ffffffff0100010090cc0000$trailer$stale\"}"
	both_ways stale.data be
	for file in stale.data converted.data generated.data; do
		assert_equal "$(values $file '.sample_id // empty' | uniq -c | xargs)" \
			'3 {pid:100,tid:101,time:0x1388,cpu:3,identifier:0x22}'
	done
done
assert_equal "$(values stale.data 'select(.kind == "bpf_event") | [.type, .id]')" '[1,7]'

check "perf is not accused of a killed recording, nor of the bitmap of a 32-bit writer"
write killed.data le "${start%\}}"',"form":{"damage":[{"do":"set","in":"header","at":48,"value":0},{"do":"cut","in":"feature_table","at":0}]}}' \
	'{"kind":"comm","pid":100,"tid":100,"comm":"demo"}'
write early.data le "${start%\}}"',"form":{"damage":[{"do":"set","in":"header","at":48,"value":0},{"do":"cut","in":"data","at":0}]}}'
write memory.data be "${start%\}}"',"form":{"word":32}}' \
	'{"kind":"feature","name":"mem_topology","version":1,"block_size":"0x8000000","nodes":[{"size":64,"nbits":64,"blocks":[0,1,2]}]}'
run "$PERFCONFORM" run --perf perf --file early.data
assert_contains "$stdout" '2 may-refuse'
for file in killed.data memory.data; do
	run "$PERFCONFORM" run --perf perf --file $file
	assert_status 0
done
assert_contains "$stderr" 'mem_topology: dropped'

check "a recording's compression is dated, so an older perf may refuse it"
run "$PERFCONFORM" run --perf perf --file "$corpus/container/compressed2/le.data"
assert_contains "$stdout" unsupported
assert_lacks "$stdout" 'not in the catalogue'

check "a known defect has its name in the attrs of event_desc too"
write precise.data le "$start" '{"kind":"attr","type":0,"precise_ip":2,"use_clockid":1,"clockid":4}'
run "$PERFCONFORM" run --perf perf --file precise.data
assert_contains "$stdout" precise-ip-reversed
assert_contains "$stdout" attr-members-not-swapped
assert_lacks "$stdout" 'not in the catalogue'

check "a copy of a stack dump is right if it is what convert writes"
# No perf copies a foreign file rightly yet, so this one converts it first, and real perf copies that.
# shellcheck disable=SC2016 # the wrapper expands these
decoder mended '[[ " $* " != *" inject "* ]] ||
	{ "$PERFCONFORM" convert perf.data --order le $KEEP -o native.data && set -- "${@/#.\/perf.data/native.data}"; }
	exec perf "$@"'
run "$PERFCONFORM" run --decoder perf-inject --env "PERFCONFORM=$PERFCONFORM" \
	--only sample/only-stack-user -- ./mended
assert_status 0
assert_matches "$stdout" '^PASS: 2 of 2'

check "a copy whose tracing data and payloads stay foreign is wrong"
run "$PERFCONFORM" run --decoder perf-inject --env "PERFCONFORM=$PERFCONFORM" --env KEEP=--keep-bytes \
	--only session/scheduler --order be -- ./mended
assert_status 1
assert_matches "$stdout" 'sample\[0\].fields\[0\].value +expected 1241, got 55556'
run "$PERFCONFORM" run --decoder perf-inject --env "PERFCONFORM=$PERFCONFORM" \
	--only session/scheduler --order be -- ./mended
assert_status 0

check "perf says the same of a shared recording by both ways"
if have_shared real-be; then
	run "$ROOT/tests/witness/both-ways" perf "$SHARED/real-be/ppc64-perf5.10/bhrb.data" \
		"$SHARED"/real/{perf.data.branch_stack_spec,perf.data.weight_struct}
	assert_equal "$stdout" 'both ways: 6 the same, 0 refused alike, 0 different'
	# These two are too new for this perf.
	both_ways "$SHARED/real-be/s390x/dwarf.data" le
	assert cmp -s <(values generated.data .stack_user) <(values converted.data .stack_user)
	both_ways "$SHARED/real/sleep.compressed.data" be
	assert_equal "$(values generated.data '.name // empty')" "$(values converted.data '.name // empty')"
fi

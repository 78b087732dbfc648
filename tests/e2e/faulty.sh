#!/bin/bash
# Each faulty decoder is caught, and its mistake named, on the host and on a big-endian target.
. tests/e2e/lib.bash

walk=branch/walking-one
all=sample/all-with-weight-struct

# The fault, the one cause that it must get, and the cases that it runs on.
faults="
cast                no-swap                  $walk attr/clockid
no-swap             no-swap                  $all
always-swap         needless-swap            $all
swap-twice          swapped-twice            $all
swap-as-words       halves-exchanged         $all
bits-from-top       bitfields-from-other-end attr/walking-one attr/walking-zero
members-in-wrong-order members-exchanged     feature/nrcpus
swap-payload        bytes-as-words           $all
swap-only           fields-not-moved         $walk branch/power-predicted
move-twice          fields-moved-twice       $walk
reverse-each-byte   bits-reversed            $walk
reverse-word        bits-reversed            $walk
swap-and-reverse    bits-and-bytes-reversed  $walk
layout-3.4          layout-before-3.11       $walk
layout-3.11         layout-before-4.3        $walk
layout-4.3          layout-before-4.14       $walk
layout-4.14         layout-before-6.1        $walk
layout-6.1          layout-before-6.15       $walk
swap-cycles         none-fits                $walk branch/cycles
forget-priv         always-zero              $walk
weight-in-order     parts-from-wrong-end     $all
narrow-read         read-too-narrow          branch/addresses $all
wide-read           read-too-wide            $all
uint8               truncated-to-8           branch/cycles
uint16              truncated-to-16          $all
uint32              truncated-to-32          branch/addresses $all
int16               sign-extended            $walk
int32               sign-extended-from-32    branch/addresses $all
strtoll             clamped                  branch/addresses
double              through-double           branch/addresses
ignore-hw-idx       field-not-skipped        branch/hw-idx
assume-hw-idx       too-much-skipped         branch/addresses
ignore-counters     field-not-skipped        counters/sentinel
counters-4x2        geometry-4x2             counters/4x2 counters/16x4 counters/5x3
counters-16x4       geometry-16x4            counters/4x2 counters/16x4 counters/5x3
counters-wrong-end  slots-from-wrong-end     counters/4x2 counters/16x4
counters-reversed   slots-reversed           counters/4x2 counters/16x4"

# judge DECODER CASE...: on $target, with the report in JSON too.
judge() {
	local cases=("${@:2}")
	run "$PERFCONFORM" run --decoder "$1" ${target:+--target "$target"} "${cases[@]/#/--only=}" \
		--format json="$SCRATCH/report.json"
}

# Of every wrong field in every file.
causes() {
	jq -r '[.runs[].cases[].files[].misses[]?.cause] | unique | join(" ")' "$SCRATCH/report.json"
}

big_endian=''
for name in ppc s390x ppc64; do
	[[ ! -x $BUILD/targets/$name/perfconform-faulty ]] || big_endian=$name
done

check "a big-endian target is built"
if [[ $big_endian ]]; then
	assert test -x "$BUILD/targets/$big_endian/perfconform-dump"
else
	skip "no cross compiler"
fi

for target in '' $big_endian; do
	while read -r fault cause cases; do
		[[ $fault ]] || continue
		check "faulty:$fault on ${target:-the host} gets $cause"
		# shellcheck disable=SC2086 # a list
		judge "faulty:$fault" $cases
		assert_status 1
		assert_equal "$(causes)" "$cause"
	done <<<"$faults"

	check "the reference decoder on ${target:-the host} gets no cause and no bit map"
	judge reference "$walk" "$all" branch/hw-idx counters/5x3 attr/walking-one
	assert_status 0
	assert_equal "$(jq -c '.runs[0] | [.causes, .bit_maps]' "$SCRATCH/report.json")" '[[],[]]'

	check "the bit map explains what no hypothesis does, on ${target:-the host}"
	judge faulty:swap-cycles "$walk" branch/walking-zero
	assert_contains "$stdout" 'cause: none of the known mistakes fits'
	if [[ $stdout == *'le.data (native)'* ]]; then
		assert_matches "$stdout" '^  cycles +44-59 +52-59 44-51$'
	else
		assert_matches "$stdout" '^  cycles +4-19 +12-19 4-11$'
	fi
	assert_equal "$(jq '[.runs[0].bit_maps[].wires[] | select(.used == .right)] | length' \
		"$SCRATCH/report.json")" 48
done
target=''

check "an unknown fault lists the faults, and each of them is tested here"
run "$PERFCONFORM" run --decoder faulty:nonesuch
assert_status 64
assert_equal "${stderr##*the faults are }" \
	"$(awk 'NF { printf "%s%s", n++ ? ", " : "", $1 }' <<<"$faults")"

check "shards that could not tell alone merge into the diagnosis of the whole run"
cases=(--decoder faulty:swap-only --only branch/power-predicted --only "$walk"
	--shows sample.branches.mispred --shows sample.branches.predicted --shows sample.branches.cycles)
for shard in 1 2; do
	run "$PERFCONFORM" run "${cases[@]}" --shard "$shard/2" --format json="$SCRATCH/$shard.json"
done
assert grep -q perhaps "$SCRATCH/1.json" "$SCRATCH/2.json"
run "$PERFCONFORM" run "${cases[@]}" --format json
whole=$stdout
run "$PERFCONFORM" report "$SCRATCH/2.json" "$SCRATCH/1.json" --format json
assert_equal "$stdout" "$whole"
assert_lacks "$stdout" perhaps
assert_contains "$stdout" '"word":"sample.branches flags"'

check "a failure past 4 GiB is not held against a 32-bit program under qemu, which may cause it"
if [[ -x $BUILD/targets/ppc/perfconform-faulty && -x $BUILD/targets/ppc64/perfconform-faulty ]]; then
	for row in ppc:not-shown ppc64:wrong; do
		run "$PERFCONFORM" run --decoder faulty:uint16 --target "${row%:*}" --order be \
			--only container/data-past-4-gib --format json
		assert_equal "$(jq -r '.runs[0].cases[0].files.be.verdict' <<<"$stdout")" "${row#*:}"
	done
else
	skip "the PowerPC targets were not built"
fi

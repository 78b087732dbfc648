#!/bin/bash
# Our generator must write what each target's compiler makes of the kernel's structs.
. tests/e2e/lib.bash

# row TARGET: its line of the table of targets.
row() {
	grep "^TARGET(\"$1\"" harness/process/targets.def
}

# witness TARGET ARGUMENT...
witness() {
	local target=$1 emulator=()

	shift
	if ! cmp -s -i 18 -n 2 "$BUILD/targets/$target/witness" "$PERFCONFORM" ||
		! cmp -s -n 6 "$BUILD/targets/$target/witness" "$PERFCONFORM"; then
		emulator=("$(command -v "qemu-$target-static" || echo "qemu-$target")")
	fi
	"${emulator[@]}" "$BUILD/targets/$target/witness" "$@"
}

# first_difference OURS THEIRS LISTING: the line whose record holds the first byte that differs.
first_difference() {
	local line

	line=$(cmp <("$PERFCONFORM" dump "$1" 2>&1) <("$PERFCONFORM" dump "$2" 2>&1) | sed 's/.*line //')
	cmp "$1" "$2" 2>&1
	[[ $line ]] && echo "first at: $(sed -n "${line}p" "$3")"
}

for target in ppc64 ppc s390x; do
	if [[ ! -x $BUILD/targets/$target/witness ]]; then
		check "the compiler for $target agrees with the generator"
		skip "no cross compiler for $target"
	fi
done

for program in "$BUILD"/targets/*/witness; do
	target=$(basename "$(dirname "$program")")
	order=le
	[[ $(row "$target") != *ORDER_BE* ]] || order=be

	check "the compiler for $target agrees with the generator"
	mkdir "$SCRATCH/$target"
	run witness "$target" "$SCRATCH/$target"
	assert_status 0
	for listing in "$SCRATCH/$target"/*.jsonl; do
		part=${listing%.jsonl}
		run "$PERFCONFORM" gen "$listing" --order "$order" -o "$part.ours"
		assert_status 0
		((status)) || cmp -s "$part.ours" "$part.data" ||
			fail "${part##*/}: the bytes differ" \
				"$(first_difference "$part.ours" "$part.data" "$listing" || :)"
		[[ $part != *-registers ]] ||
			assert_equal "$("$PERFCONFORM" dump "$part.data" | grep -o '"names":"[^"]*"')" \
				"$(grep -o '"names":"[^"]*"' "$listing")"
	done
done

check "the witness vouches for, or says that it lacks, each member of an attr and a branch"
run witness "$target" --absent
absent=$stdout
run witness "$target" --keys
assert_status 0
known=$stdout$'\n'$absent
"$PERFCONFORM" gen - --order le -o - <<'END' | "$PERFCONFORM" dump - >"$SCRATCH/all"
{"kind":"attr","size":176,"sample_type":"0x800"}
{"kind":"sample","branches":[{}]}
END
{
	grep '^{"kind":"attr"' "$SCRATCH/all" | grep -o '"[a-z_0-9]*":' | sed 's/^/attr./'
	grep -o '"branches":.*' "$SCRATCH/all" | grep -o '"[a-z_]*":' | sed '1d; s/^/sample.branches./'
} | tr -d '":' | grep -vx -e attr.kind -e attr.ids >"$SCRATCH/keys"
assert_contains "$(<"$SCRATCH/keys")" sample.branches.priv
assert_equal "$(grep -vxF "$known" "$SCRATCH/keys" || :)" ""

if [[ $absent ]]; then
	check "members that only a newer header has"
	skip "not witnessed without KERNEL_TREE=DIR: ${absent//$'\n'/, }"
fi

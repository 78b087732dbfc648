#!/bin/bash
# scripts/perf-series on Debian's kernel source, with a patch that mends, one that does not build,
# and one that breaks. It builds perf for the host, which takes minutes.
. tests/e2e/lib.bash

source=$(scripts/build-perf --source)
export PERFCONFORM_CACHE=$SCRATCH/cache
readonly TREE=$SCRATCH/linux SESSION=$SCRATCH/linux/tools/perf/util/session.c
readonly CASES=(--only record/mmap2-prot --only record/comm --only sample/ip)

commit() {
	git -C "$TREE" -c user.name=test -c user.email=test@example.invalid commit -qam "$1"
}

state_of_tree() {
	find "$TREE" -printf '%p %T@ %s\n' | sort | sha256sum
}

cp -R "$source" "$TREE"
git -C "$TREE" init -q
git -C "$TREE" add -Af
commit base
git -C "$TREE" tag base
sed -i '/event->mmap2.pgoff = /a event->mmap2.prot = bswap_32(event->mmap2.prot);\
event->mmap2.flags = bswap_32(event->mmap2.flags);' "$SESSION"
commit $'Swap prot, under a subject with an \e[31mescape that is too long for one line of the table'
echo '#error on purpose' >>"$SESSION"
commit 'Stop the build'
sed -i '$d; /event->comm.tid = /d' "$SESSION"
commit 'Forget a tid'
echo '#error not committed' >>"$SESSION"

check "each patch gets its rows, and the one that does not build is stepped over"
before=$(state_of_tree)
run scripts/perf-series --target host "$TREE" base..HEAD -- "${CASES[@]}"
assert_status 1
table=$(tr -s ' \n' ' ' <<<"$stdout")
assert_matches "$table" '1/3 Swap prot.* Mends: A mapping that is r-xp .* 1 -> 0 2/3 Stop the build DOES NOT BUILD for host'
assert_matches "$table" '3/3 Forget a tid BREAKS: record/comm be.data: comm\[0\].tid .* 0 -> 1 $'

check "the table is plain text of 72 columns, and the tree is as it was"
assert test "$(wc -L <<<"$stdout")" -le 72
assert_lacks "$stdout" $'\e'
assert_equal "$(state_of_tree)" "$before"

check "a series that only mends exits 0, and judges no perf a second time"
results=$(ls "$PERFCONFORM_CACHE"/series/*/results)
run scripts/perf-series --target=host "$TREE" base..HEAD~2 -- "${CASES[@]}"
assert_status 0
assert_contains "$stdout" Mends
assert_equal "$(ls "$PERFCONFORM_CACHE"/series/*/results)" "$results"

check "a range that cannot be judged is refused"
while read -r expected range message; do
	run scripts/perf-series --target host "$TREE" "$range" -- "${CASES[@]}"
	assert_status "$expected"
	assert_contains "$stderr" "$message"
	assert_equal "$stdout" ''
done <<'END'
64 HEAD is no range
64 HEAD..HEAD has no commit
64 absent..HEAD has no range
65 HEAD~1..HEAD the commit before the range does not build for host
END
run scripts/perf-series "$SCRATCH/cache" base..HEAD
assert_status 66

#!/bin/bash
# The committed corpus is what the generators write, and can be used without our code.
# shellcheck disable=SC2016 # the backquotes are Markdown
. tests/e2e/lib.bash

check "corpus/ is up to date, with no stale files (if not, run 'make corpus')"
run "$PERFCONFORM" corpus -o "$SCRATCH/corpus"
assert_status 0
assert_equal "$(diff -rq corpus "$SCRATCH/corpus" || :)" ""

check "the writer never touches a directory that exists"
run "$PERFCONFORM" corpus -o "$SCRATCH/corpus"
assert_status 73
assert_contains "$stderr" "$SCRATCH/corpus"

check "a copy of the core has its own manifest and sums, the licence, and links that lead somewhere"
copy=$SCRATCH/core
run "$PERFCONFORM" corpus --core -o "$copy"
assert_status 0
assert_equal "$(jq -r '.name // empty' "$copy/MANIFEST.jsonl")" "$("$PERFCONFORM" list --core)"
assert_equal "$(jq -r 'select(.core == true).name' corpus/MANIFEST.jsonl)" "$("$PERFCONFORM" list --core)"
assert_equal "$(jq -r '.version // empty' "$copy/MANIFEST.jsonl")" "$(make -s version)"
assert env -C "$copy" sha256sum --quiet --check SHA256SUMS
assert_same "$copy/LICENSE" LICENSE
assert_contains "$(<"$copy/listing.md")" '| `stale_padding` |'
while read -r link; do
	assert test -e "$copy/$link"
done < <(grep -ohP '\]\(\K[^)#]+' "$copy"/*.md)

check "a choice that leaves no plain file is refused"
run "$PERFCONFORM" corpus --only '*/sweep-*' -o "$SCRATCH/none"
assert_status 64
assert test ! -e "$SCRATCH/none"

cd corpus

check "SHA256SUMS is right, and names every generated file"
assert sha256sum --quiet --check SHA256SUMS
assert_equal "$(cut -c67- SHA256SUMS | sort)" \
	"$(find . -type f ! -name '*.md' ! -name LICENSE ! -name SHA256SUMS | cut -c3- | sort)"

check "the manifest has a version, and names every case"
assert_contains "$(head -n 1 MANIFEST.jsonl)" '"manifest":1'
assert_equal "$(sed -n 's/^{"kind":"case","name":"\([^"]*\)".*/\1/p' MANIFEST.jsonl | sort)" \
	"$(printf '%s\n' */*/expected.jsonl | sed 's,/expected.jsonl,,' | sort)"

check "the corpus is under 8 MB"
assert test "$(find . -type f -exec cat {} + | wc -c)" -lt 8000000

check "the PowerPC entry is in both twins, byte for byte"
hex() { od -An -v -tx1 "$1" | tr -d ' \n'; }
assert_contains "$(hex branch/power-predicted/be.data)" c00000000045c028c00000000dce76044000000000000000
assert_contains "$(hex branch/power-predicted/le.data)" 28c04500000000c00476ce0d000000c00200000000000000

check "an expected.jsonl is a listing that gives its case's files"
for order in le be; do
	run "$PERFCONFORM" gen counters/4x2/expected.jsonl --order $order -o "$SCRATCH/$order.data"
	assert_status 0
	assert_same "$SCRATCH/$order.data" counters/4x2/$order.data
done

#!/bin/bash
# The catalogue against the baselines, and `make matrix` on a table of deliberately faulty decoders.
. tests/e2e/lib.bash

# shellcheck disable=SC2016 # the backquote is Markdown's
row='^| `'

# The table of results is left out, since a new case changes it before any build has run that case.
check "the catalogue agrees with the baselines, and its page is up to date"
run make -s print-catalogue BUILD="$BUILD"
assert_status 0
assert diff <(grep -v "$row" "$SCRATCH/stdout") <(grep -v "$row" docs/catalogue.md)

check "each description of the matrix has a row, and each glob of its cases matches one"
assert_equal "$(awk 'NF && !/^#/ { print $2; if ($4) print $4 }' suite/matrix/builds.txt | sort -u)" \
	"$(basename -s .json suite/matrix/*.json | sort)"
mapfile -t globs < <(jq -r '.only[]?, .skip[]?' suite/matrix/*.json | sort -u)
run "$PERFCONFORM" list "${globs[@]}"
assert_status 0

# The script works on the tree that it is in.
tree=$SCRATCH/tree baselines=$SCRATCH/tree/suite/baselines rows=$SCRATCH/tree/suite/matrix
mkdir -p "$tree/build" "$baselines" "$rows"
cp --parents scripts/matrix scripts/lib.bash harness/process/targets.def "$tree"
ln -s "$(realpath "$PERFCONFORM")" "$tree/build/perfconform"
cat >"$rows/builds.txt" <<'EOF'
mine    mine  installed
absent  mine  given:ABSENT
EOF
# describe ADAPTER [MORE-KEYS]
describe() {
	echo "{\"decoder\":1,\"adapter\":\"$1\"${2-}}" >"$rows/mine.json"
}
describe faulty:swap-only
write_catalogue=$BUILD/write-catalogue
export BUILD=build
matrix=("$tree/scripts/matrix" --only branch/predicted --only feature/hostname)

check "an update fails on a failure that the catalogue lacks, but the baseline then holds"
run "${matrix[@]}" --update mine
assert_status 1
assert_matches "$stderr" "mine: branch/predicted .e.data fits no entry"
run "${matrix[@]}" mine
assert_status 0
assert test -s "$tree/build/matrix/partial/matrix.html"

check "the page has no path of this machine"
cp "$rows/mine.json" "$SCRATCH/mine.json"
echo '{"decoder":1,"name":"mine"}' >"$rows/mine.json"
cp "$rows/builds.txt" "$SCRATCH/builds.txt"
echo 'other mine given:OTHER' >"$rows/builds.txt"
decoder 'my parser' "dump | grep -q branches || { dump && exit; }; printf 'panic\n\t%s\n' $SCRATCH/main.go:30 >&2; exit 2"
run env OTHER="$SCRATCH/my parser" BUILD="$tree/build" "${matrix[@]}" --update other
assert_contains "$(<"$tree/build/matrix/partial/other.json")" "$SCRATCH/my parser"
assert_contains "$(<"$tree/build/matrix/partial/matrix.html")" "-- 'my parser'"
assert_contains "$(<"$tree/build/matrix/partial/matrix.html")" main.go:30
assert_lacks "$(cat "$tree"/build/matrix/partial/matrix.{html,md})" "$SCRATCH"
mv "$SCRATCH"/{mine.json,builds.txt} "$rows"

check "a build that cannot be had is named, and the others still run"
run "${matrix[@]}" '*'
assert_status 69
assert_contains "$stderr" 'could not be had: absent: set ABSENT'
assert_matches "$stdout" '^mine +PASS'
run "${matrix[@]}" nonesuch
assert_status 64

check "a fix passes only in CI, and only with a new release"
describe reference
run "${matrix[@]}" mine
assert_status 1
run "${matrix[@]}" --ci mine
assert_status 1
sed -i 's/"version":"[^"]*"/"version":"0.0.1"/' "$baselines/mine.jsonl"
run "${matrix[@]}" --ci mine
assert_status 0
assert_contains "$stdout" 'update its baseline'
run "${matrix[@]}" mine
assert_status 1

check "a new release may not show less"
describe reference ',"shows":"!sample.branches"'
run "${matrix[@]}" --ci mine
assert_status 1

check "a row runs its command on its own cases, with the perf that it is given"
echo 'reader  stacks  debian:sid:amd64' >>"$rows/builds.txt"
echo '{"decoder":1,"same-output":true,"command":["perf","script","-F","brstack","-i","{}"],
	"only":["branch/addresses","branch/depth-1"]}' >"$rows/stacks.json"
printf '%s\n' '{"baseline":2,"edition":2}' '{"pass":"*"}' >"$baselines/reader.jsonl"
if have_command perf; then
	reader=("$tree/scripts/matrix" --perf "$(command -v perf)" reader)
	run "${reader[@]}" --only 'branch/a*'
	assert_status 0
	assert_matches "$stdout" '^reader +PASS: 2 of 2 files'
	run "${reader[@]}" --only sample/ip
	assert_status 64
	run "${reader[@]}" --update
	assert_status 64
fi

check "the page is refused for a failure without an entry, or an entry whose case does not show it"
cat >"$SCRATCH/own.jsonl" <<'END'
{"section":"Mine","decoders":"faulty:*"}
{"defect":"flags-stay","symptom":"They do not move.","cause":"None.","case":"branch/predicted","build":"mine",
 "rules":[{"field":"sample.branches.*","how":"fields-not-moved"}]}
END
page=("$write_catalogue" "$SCRATCH/own.jsonl" -- "$baselines/mine.jsonl")
run "${page[@]}"
assert_status 65
assert_contains "$stderr" "is no entry of the catalogue"
sed -i '/"text"/d; s/"reason":"[^"]*"/"reason":"flags-stay"/' "$baselines/mine.jsonl"
echo '{"reason":"flags-stay","text":"They do not move."}' >>"$baselines/mine.jsonl"
run "${page[@]}"
assert_status 0
assert_contains "$stdout" ' | 0.0.1 | 4 | 3 | 0 | 0 | 1 | 0 | 0 | 1 |'
sed -i 's,branch/predicted,branch/abort,' "$SCRATCH/own.jsonl"
run "${page[@]}"
assert_status 65
assert_contains "$stderr" 'flags-stay is not why mine fails branch/abort'

check "a rule that could fit anything is refused"
sed -i 's/,"how":"fields-not-moved"//' "$SCRATCH/own.jsonl"
run "${page[@]}"
assert_status 65
assert_contains "$stderr" 'own.jsonl: line 2: flags-stay: a rule needs "how"'

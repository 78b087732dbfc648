#!/bin/bash
# The example decoder, as docs/your-parser.md runs it.
. tests/e2e/lib.bash

shows=$(sed -n "s/.*--shows '\(sample.ip,[^']*cpu_pmu_caps\)'.*/\1/p" docs/your-parser.md)
# A version manager's launcher can take longer to start than the example takes to run.
python=$(python3 -c 'import sys; print(sys.executable)')

check "the example passes a case for each thing that it has to know"
cases=()
for name in branch/{walking-one,hw-idx-one-event,after-callchain-and-raw,call-stack,depth-0} \
	branch/empty-without-hw-idx \
	counters/{3x21,hw-idx-sentinel,group-leader-not-counting,two-groups-one-counting} \
	counters/{caps-hybrid,caps-in-both,caps-max-precise,caps-not-numbers,caps-too-wide}; do
	cases+=(--only "$name")
done
run "$PERFCONFORM" run "${cases[@]}" --shows "$shows" -- "$python" -IS examples/branches.py
assert_status 0
assert_matches "$stdout" '^total +15 pass +15 pass$'

check "it finds the last field of a sample that has them all"
run "$PERFCONFORM" run --only sample/all-with-weight-struct --only sample/regs-intr-abi \
	--shows "$shows" -- "$python" -IS examples/branches.py
assert_lacks "$stdout" "FAIL sample/"
assert_matches "$stdout" ' [1-9][0-9]* values compared'

check "the mistake that the page invites is caught on the big-endian twin"
sed 's/shift = used if .*/shift = used/' examples/branches.py >"$SCRATCH/branches.py"
run "$PERFCONFORM" run --only branch/power-predicted --shows "$shows" \
	-- "$python" -IS "$SCRATCH/branches.py"
assert_status 1
assert_matches "$stdout" '^[a-z]+ +1 pass +1 wrong$'

check "it refuses what it cannot read"
for file in container/pipe/be.data container/compressed/le.data damaged/record-size-0/le.data \
	damaged/branch-count/be.data damaged/empty/le.data; do
	run "$python" -IS examples/branches.py "corpus/$file"
	assert_status 65
	assert_contains "$stderr" "corpus/$file: "
done

check "the page's test of the corpus alone passes on every case that its jq line selects"
have_command jq || exit 0
cat >"$SCRATCH/my_parser.py" <<'EOF'
from pathlib import Path
from types import SimpleNamespace

import branches


def samples(path: Path) -> list[SimpleNamespace]:
    return [SimpleNamespace(ip=int(str(line["ip"]), 16) if "ip" in line else None)
            for line in branches.decode(path.read_bytes()) if line["kind"] == "sample"]
EOF
cp examples/branches.py "$SCRATCH/branches.py"
mapfile -t names < <(bash -c "$(grep '^ *jq .*MANIFEST' docs/your-parser.md)")
assert test "${#names[@]}" -gt 300
{
	printf 'import sys\nimport my_parser\nfor chosen in sys.argv[1:]:\n'
	# shellcheck disable=SC2016 # the backquotes are Markdown's
	sed -n '/^## Using the corpus alone/,$p' docs/your-parser.md |
		sed '1,/^```python/d; /^```$/,$d; s|"corpus/branch/power-predicted"|"corpus", chosen|; s/^/    /'
} >"$SCRATCH/page.py"
assert grep -q 'assert.*my_parser' "$SCRATCH/page.py"
run "$python" -S "$SCRATCH/page.py" "${names[@]}"
assert_equal "$stderr" ''
assert_status 0

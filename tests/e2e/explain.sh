#!/bin/bash
. tests/e2e/lib.bash
cd "$SCRATCH"
mkdir tmp
export TMPDIR=$SCRATCH/tmp

{
	echo '{"kind":"file","listing":1,"scaffold":1}'
	echo '{"kind":"attr","sample_type":"0x10987","precise_ip":1}'
	echo '{"kind":"comm","comm":"\u001b[2J'"$(printf 'x%.0s' {1..150})"'"}'
	for i in {1..9}; do
		echo '{"kind":"sample","ip":'"$i"',"branches":[{},{},{},{},{"cycles":4660}]}'
	done
	echo '{"kind":"unknown","number":200,"bytes":"0102030405060708"}'
	echo '{"kind":"exit","pid":258}'
} >own.jsonl
"$PERFCONFORM" gen own.jsonl --order be -o own.data

check "a case shows its flag word in both orders, bit by bit"
run "$PERFCONFORM" explain branch/power-predicted
assert_status 0
assert_equal "$stderr" ""
assert_contains "$stdout" "  02 00 00 00 00 00 00 00  40 00 00 00 00 00 00 00  branches[0]: packed fields
             le 00000010 00000000 00000000 00000000 00000000 00000000 00000000 00000000
                eeeedcba eeeeeeee ffffeeee iihhhhgg kkkkkkji kkkkkkkk kkkkkkkk kkkkkkkk
             be 01000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000
                abcdeeee eeeeeeee eeeeffff gghhhhii ijkkkkkk kkkkkkkk kkkkkkkk kkkkkkkk
             a  le bit 0       be bit 63      mispred = 0
*            b  le bit 1       be bit 62      predicted = 1"
assert_matches "$stdout" '^limit: +3 of each'
assert_lacks "$stdout" 'branches[3]'

# misplaced FILE COLUMN: the rows of stdout whose bytes in that column are not the file's.
misplaced() {
	od -An -v -tx1 -w1 "$1" | awk -v column="$2" '
		function number(hex, n, i) {
			for (i = 3; i <= length(hex); i++)
				n = 16 * n + index("123456789abcdef", substr(hex, i, 1))
			return n
		}
		NR == FNR { file[NR - 1] = $1; next }
		/^[ *] *0x[0-9a-f]+  / {
			offset = substr($0, 2, 10)
			sub(/^ */, "", offset)
			count = split(substr($0, column, 23), bytes)
			for (i = 1; i <= count; i++)
				if (bytes[i] "" != file[number(offset) + i - 1] "")
					print
			rows++
		}
		END { if (rows < 50) print "too few rows" }' - stdout
}

check "every byte shown is the corpus file's, at the offset shown"
for name in branch/power-predicted counters/4x2; do
	run "$PERFCONFORM" explain $name --all
	assert_equal "$(misplaced "$ROOT/corpus/$name/le.data" 14)" ""
	assert_equal "$(misplaced "$ROOT/corpus/$name/be.data" 39)" ""
	assert_lacks "$stdout" "left out"
	assert test "$(wc -L <stdout)" -le 100
done

check "a counter word is drawn with all its slots"
assert_matches "$stdout" 'd  le bits 6-7 +be bits 6-7 +counters\[3\]'

check "a field is shown in a case that gives it a value"
run "$PERFCONFORM" explain attr.precise_ip
assert_status 0
assert_matches "$stdout" '^field: +attr.precise_ip: 2 bits$'
assert_matches "$stdout" 'le bits 15-16  be bits 47-48  precise_ip = [123]$'
assert_lacks "$stdout" sample_period

check "a bitmap's byte says where the other order keeps it"
run "$PERFCONFORM" explain feature/mem-topology
read -r le be < <(sed -n 's/^\* *\(0x[0-9a-f]*\) .*blocks\[0\] = 0 (be at \(.*\))$/\1 \2/p' stdout)
assert_equal $((be - le)) 7

check "a damaged case says what is done to it, within the page"
run "$PERFCONFORM" explain damaged/pipe-trailing-messages
assert_contains "$stdout" '"do":"append"'
assert test "$(wc -L <stdout)" -le 100

check "a user's file is shown beside its twin, and its text stays text"
run "$PERFCONFORM" explain own.data
assert_status 0
assert_matches "$stdout" '^file: +own.data, big-endian$'
assert_equal "$(misplaced own.data 39)" ""
assert_contains "$stdout" "sample (6 of 9)"
assert_lacks "$stdout" $'\e'
assert test "$(wc -L <stdout)" -le 100

check "a record that has no twin is shown alone, and later ones still pair up"
assert_matches "$stdout" '^ +0x[0-9a-f]+ {27}01 02 03 04 05 06 07 08  bytes'
assert_matches "$stdout" '02 01 00 00 +00 00 01 02 +pid = 258$'

check "a place is taken as reports print it, from standard input too"
run "$PERFCONFORM" explain - --field 'sample[7].branches[4].cycles,sample.ip' < <(cat own.data)
assert_status 0
assert_equal "$(grep -o '^sample.*:\|ip = .*\|branches.*fields\|cycles = .*' stdout)" "sample[7]:
ip = 0x8
branches[4]: packed fields
cycles = 4660"
run "$PERFCONFORM" explain own.data --field sample.branches --nonzero --limit 1
assert_equal "$(grep -o 'branches.*fields' stdout)" "branches[4]: packed fields"
run "$PERFCONFORM" explain own.data --field 'sample[9]'
assert_contains "$stdout" "No line here"

check "a damaged file is shown in one order, and then its damage"
head -c 1201 own.data >cut.data
run "$PERFCONFORM" explain - <cut.data
assert_status 65
assert_matches "$stdout" '^twin: +none'
assert_matches "$stdout" '^ +0x[0-9a-f]+ {27}00 00 00 00 00 00 00 01  ip = 0x1$'
assert_matches "$stderr" '^perfconform: standard input.*offset'
assert_lacks "$stdout$stderr" "$TMPDIR"

check "a mistyped subject gets the nearest"
run "$PERFCONFORM" explain power-predicted
assert_status 64
assert_contains "$stderr" "did you mean 'branch/power-predicted'?"
run "$PERFCONFORM" explain own.data --field attr.precise_pi
assert_status 64
assert_contains "$stderr" "did you mean 'attr.precise_ip'?"

check "nothing is left behind"
assert_equal "$(ls -A tmp)" ""

check "every field of a tracepoint is shown, whatever the limit"
run "$PERFCONFORM" explain tracepoint/data-loc
assert_contains "$stdout" 'fields[6].text'

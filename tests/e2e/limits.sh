#!/bin/bash
# Past each limit the answer is a clear refusal, and nothing small costs much memory or time.
. tests/e2e/lib.bash
cd "$SCRATCH"

readonly PIPE='{"kind":"file","form":{"mode":"pipe"}}' ATTR='{"kind":"attr","size":64}'
readonly MIB=$((1 << 20))

# capped MIB ARGUMENT...: the margins are wide. A sanitizer's shadow memory fits under no cap.
capped() (
	[[ ${PERFCONFORM_SANITIZED-} ]] || ulimit -d $(($1 << 10))
	ulimit -t 30
	exec "$PERFCONFORM" "${@:2}"
)

sanitized_skips() {
	[[ ${PERFCONFORM_SANITIZED-} ]] && skip "256 MiB are slow under a sanitizer"
}

# refused MESSAGE MIB ARGUMENT...
refused() {
	run capped "${@:2}"
	assert_status 65
	assert_contains "$stderr" "$1"
}

# gen_refuses MESSAGE MIB: of the listing on standard input, which need not end.
gen_refuses() {
	refused "$1" "$2" gen - --order le -o refused.data
}

# repeat COUNT TEXT
repeat() {
	head -n "$1" < <(yes -- "$2")
}

# little SIZE NUMBER
little() {
	local index
	for ((index = 0; index < $1; index++)); do
		printf %b "\\x$(printf %x $(($2 >> 8 * index & 255)))"
	done
}

# double FILE TIMES
double() {
	for _ in $(seq "$2"); do
		cat "$1" "$1" >doubled
		mv doubled "$1"
	done
}

check "a listing's nesting and values"
gen_refuses "nested more than 32 deep" 32 < <(echo '{"kind":' && yes '[')
gen_refuses "limit of 8388608 values" 600 < <(echo '{"a":[' && repeat 1100000 0,0,0,0,0,0,0,0, && echo '0]}')

check "a line that was not closed is blamed at once, however much follows"
for line in '{"kind":"sample"' '{"kind":"sample",' '{"kind":"sample","callchain":[1,'; do
	gen_refuses "line 2: not valid JSON" 32 < <(echo "$ATTR" && echo "$line" && yes '{"kind":"sample"}')
done

check "a line that never ends"
sanitized_skips || gen_refuses "longer than 256 MiB" 600 < <(printf '{"kind":"' && tr '\0' x </dev/zero)

check "a few bytes of a listing cannot ask for gigabytes"
gen_refuses "limit of 120 MiB" 300 < <(echo '{"kind":"feature","name":"mem_topology","nodes":[' &&
	repeat 9999 '{"nbits":4194304},' && echo '{}]}')

check "a bitmap cannot become more values than a machine has memory blocks"
echo '{"kind":"feature","name":"mem_topology","nodes":[{"nbits":4194304},{"nbits":64,"blocks":[0]}]}' |
	"$PERFCONFORM" gen - --order le -o blocks.data
head -c $((MIB / 2)) /dev/zero | tr '\0' '\377' |
	dd of=blocks.data bs=64K seek=$((104 + 16 + 24 + 24)) oflag=seek_bytes conv=notrunc status=none
run capped 400 dump blocks.data
assert_status 0
assert_contains "$stderr" "more blocks than the limit of 4194304; it is listed as bytes"
assert_lacks "$stdout" '"blocks"'

printf '%s\n' "$PIPE" "$ATTR" | "$PERFCONFORM" gen - --order le -o pipe.data
head -c 16 pipe.data >header
tail -c +17 pipe.data >attrs

check "a record that claims a payload is believed only as it arrives"
auxtrace() {
	cat pipe.data && little 6 71 && little 2 48 && little 8 "$1" && head -c 32 /dev/zero
}
refused "the file ends 48 bytes into a record" 32 dump - < <(auxtrace $((100 * MIB)))
refused "over the limit of 120 MiB" 32 dump - < <(cat pipe.data && little 6 66 && little 2 16 &&
	little 8 $((120 * MIB)) && cat /dev/zero)

check "the number of events"
double attrs 16
run capped 64 dump - --format csv < <(cat header attrs)
assert_status 0
refused "limit of 65536 events" 64 dump - --format csv < <(cat header attrs attrs)

check "a feature that is repeated costs no time for each event"
printf '%s\n' "$PIPE" '{"kind":"feature","name":"group_desc","groups":[{"nr_members":65536}]}' |
	"$PERFCONFORM" gen - --order le -o - | tail -c +17 >groups
double groups 17
run capped 64 dump - --format csv < <(cat header attrs groups)
assert_status 0

check "what one compressed record unpacks to"
# Blocks of 128 KiB of one byte, which make records of type 0x20202020 and size 0x2020.
{ little 3 $((128 << 13 | 2)) && printf ' '; } >blocks
double blocks 12
bomb() {
	cat pipe.data && little 6 81 && little 2 $((8 + 6 + 4 * 4096)) && little 6 0x3800fd2fb528
	cat blocks
}
sanitized_skips || refused "unpacks to more than the limit of 256 MiB" 32 \
	convert - --order be --drop-unknown -o refused.data < <(bomb)

check "a baseline's reasons"
refused "line 4098: more reasons than the limit of 4096" 32 run --decoder reference --baseline - \
	< <(echo '{"baseline":1}' && seq -f '{"reason":"%g","text":"."}' 100000)

check "a decoder that never ends its line is cut off long before its output is"
{
	echo '{"kind":"file","scaffold":1}'
	repeat 20000 '{"kind":"sample"}'
} | "$PERFCONFORM" gen - --order le -o large.data
run capped 64 run --file large.data --order le -j1 -- sh -c 'exec cat /dev/zero'
assert_status 1
assert_contains "$stdout" "flooded"

#!/bin/sh
#@ head
# The template of reproduce.sh and perf-test.sh. script.c keeps, drops or
# replaces each block from "#@ NAME" to "#@ end".
#@ end
# shellcheck disable=SC1003,SC2016

#@ settings
tool=perf twins='le be' skip=125 seconds=60
expected='precise_ip: 1' unwanted='' must_succeed=true
#@ end

#@ need
# The tool was run with these, whose values were the sender's own.
need() {
	printenv "$1" >/dev/null || { printf 'Set %s.\n' "$2"; exit "$skip"; }
}
#@ end
#@ needed
need PATH_1 'PATH_1 (the path of a file)'
#@ end
# The file's path may become a part of a command, so it must need no quotes.
case ${TMPDIR-} in *[!A-Za-z0-9/._-]*) unset TMPDIR ;; esac
work=$(mktemp -d) || exit "$skip"
trap 'rm -rf "$work"' EXIT
trap 'exit "$skip"' INT TERM
here=$work/here

#@ own_tool
tool=${TOOL:-$tool}
case $tool in */*) tool=$(realpath -s -- "$tool") ;; esac
#@ end
#@ own_perf
# Whatever runs "perf" gets the one that PERF names.
if [ -n "${PERF-}" ]; then
	case $PERF in */*) PERF=$(realpath -s -- "$PERF") ;; esac
	command -v "$PERF" >/dev/null || { echo "cannot run $PERF"; exit "$skip"; }
	printf '#!/bin/sh\nPATH=$OWN_PATH\nexec "$PERF" "$@"\n' >"$work/perf"
	chmod +x "$work/perf"
	[ -x "$work/perf" ] || { echo "cannot run a program in $work"; exit "$skip"; }
	export PERF OWN_PATH="$PATH" PATH="$work:$PATH"
fi
#@ end
command -v "$tool" >/dev/null || { echo "cannot run $tool"; exit "$skip"; }

# put HEX ORDER: writes those bytes, and for "le" the last one first.
put() {
	digits=$1 escapes=
	while [ -n "$digits" ]; do
		byte=$((0x${digits%"${digits#??}"})) digits=${digits#??}
		byte=\\$((byte >> 6))$((byte >> 3 & 7))$((byte & 7))
		if [ "$2" = le ]; then escapes=$byte$escapes; else escapes=$escapes$byte; fi
	done
	# shellcheck disable=SC2059
	printf "$escapes"
}

# number BYTES VALUE: in the byte order of the file that is being written.
number() { put "$(printf "%0$((2 * $1))x" "$2")" "$order"; }
#@ bytes
bytes() { put "$1" be; }
#@ end
#@ either
# either LE_HEX BE_HEX: bytes that differ between the files in some other way.
either() { if [ "$order" = le ]; then put "$1" be; else put "$2" be; fi; }
#@ end
#@ text
text() { printf %s "$1"; }
#@ end
#@ line
line() { printf '%s\n' "$1"; }
#@ end
#@ zeros
zeros() { head -c "$1" /dev/zero; }
#@ end
#@ bitfields

# A word of C bitfields. Big-endian compilers fill it from the top.
begin_word() { word=0 word_size=$1; }
end_word() { number "$word_size" "$word"; }
# bitfield FIRST_BIT WIDTH VALUE
bitfield() {
	[ "$order" = le ] || set -- $((8 * word_size - $1 - $2)) "$2" "$3"
	word=$((word | $3 << $1))
}
#@ end

# Fields that are 0 have no line of their own.
write_files() {
#@ files
	{
		number 8 0x32454c4946524550 # magic
	} >"$here/perf.data"
#@ end
}

run_tool() (
#@ commands
	timeout -k 1 "$seconds" "$tool" evlist -v -i "$here/perf.data"
#@ end
)

prints() {
	cat "$work/output" "$work/errors" | LC_ALL=C grep -qawF -e "$1"
}

# Prints the end of what the tool said, as plain text.
show() {
	{ tail -n 4 "$work/output"; tail -n 2 "$work/errors"; } | cut -b 1-400 |
		LC_ALL=C tr -c '[:print:]\n' ' ' | sed 's/^/    /'
}

right=0 wrong=0 unseen=0
for order in $twins; do
	rm -rf "$here"
	mkdir "$here" && write_files || exit "$skip"
	find "$here" -exec touch -t 202001010000 {} +
	run_tool >"$work/output" 2>"$work/errors" </dev/null
	status=$?
	# A shell reports a signal as 128 and its number. perf's own errors are 129, or further up.
	if [ $status = 126 ] || [ $status = 127 ]; then
		echo "cannot run $tool"
		exit "$skip"
	elif [ $status = 124 ]; then
		wrong=$((wrong + 1)) verdict="it did not end within $seconds seconds"
	elif [ $status -gt 129 ] && [ $status -lt 160 ]; then
		wrong=$((wrong + 1)) verdict="it was ended by signal $((status - 128))"
	elif [ -n "$unwanted" ] && prints "$unwanted"; then
		wrong=$((wrong + 1)) verdict="it printed \"$unwanted\""
	elif $must_succeed && [ $status != 0 ] && [ -z "$expected" ]; then
		wrong=$((wrong + 1)) verdict="it exited with $status"
	elif $must_succeed && [ $status != 0 ]; then
		unseen=$((unseen + 1)) verdict="it exited with $status"
	elif [ -n "$expected" ] && ! prints "$expected"; then
		unseen=$((unseen + 1)) verdict="it did not print \"$expected\""
	elif [ ! -s "$work/output" ] && [ ! -s "$work/errors" ]; then
		unseen=$((unseen + 1)) verdict="it printed nothing"
	else
		right=$((right + 1)) verdict=right
	fi
	printf '%s: %s\n' "$order" "$verdict"
	[ "$verdict" = right ] || show
done

#@ by_build
# Another build prints the expected words for this very file.
[ "$status" != 0 ] || [ ! -s "$work/output" ] || wrong=$((wrong + unseen))
#@ end
#@ never_read
# This file may hold nothing to print. A tool that refuses junk has read it.
if [ $((right + wrong)) = 0 ]; then
	rm -r "$here"/perf.data && echo junk >"$here"/perf.data || exit "$skip"
	run_tool >/dev/null 2>&1 </dev/null || { echo 'It refuses junk, so that is right.'; exit 0; }
fi
#@ end
#@ undecided
echo 'This output does not show the fault.'
right=0 wrong=0 unseen=1
#@ end
# A tool that shows the value for neither file may just print it in another way.
[ $((right + wrong)) != 0 ] || exit "$skip"
[ $((wrong + unseen)) = 0 ]

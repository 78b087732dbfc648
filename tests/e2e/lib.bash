# What every end-to-end test starts from:
#
#	#!/bin/bash
#	. tests/e2e/lib.bash
#
#	check "a missing file is named"
#	run "$PERFCONFORM" dump "$SCRATCH/absent"
#	assert_status 66
#	assert_contains "$stderr" absent
#
# A check lasts until the next one, and fails if an assertion does or if it makes none. Any
# other command that fails ends the script, as a failure. Tests start in the repository's root.
set -eEuo pipefail

export LC_ALL=C
export ROOT=$PWD
export BUILD=${BUILD:-$ROOT/build}
export PERFCONFORM=${PERFCONFORM:-$BUILD/perfconform}
export SHARED=$ROOT/../shared
SCRATCH=$(mktemp -d)

# What the last run left. Its exact bytes are in $SCRATCH/stdout and $SCRATCH/stderr.
status=0 stdout='' stderr=''

_check='' _assertions=0 _faults='' _command='' _failed=0

_end_check() {
	if [[ $_check ]] && ((!_assertions)); then
		_faults+=$'# nothing was asserted\n'
	fi
	if [[ $_faults ]]; then
		printf 'not ok - %s\n%s' "${_check:-outside any check}" "$_faults"
		_failed=1
	elif [[ $_check ]]; then
		echo "ok - $_check"
	fi
	_check='' _assertions=0 _faults=''
}

_end_script() {
	local ending=$?

	((!ending)) || fail "the script stopped with status $ending${_stopped_at:+ at $_stopped_at}"
	_end_check
	chmod -R u+rwX "$SCRATCH"
	rm -rf "$SCRATCH"
	exit "$_failed"
}
trap _end_script EXIT
trap '_stopped_at="${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND"' ERR
trap 'exit 143' TERM

# check DESCRIPTION
check() {
	_end_check
	_check=$1 _command=''
}

# fail LINE...: marks the current check as failed, and goes on.
fail() {
	_assertions=$((_assertions + 1))
	_faults+=$(printf '%s\n' "$@" ${_command:+"after: $_command"} | cat -v |
		sed -n '1,60s/^/# /p')$'\n'
}

# skip REASON: the current check cannot be made here. The caller leaves out its assertions.
skip() {
	[[ $_faults ]] || { echo "ok - ${_check:-the rest} # SKIP $1" && _check=''; }
	_end_check
}

# have_shared [PATH]: is that in ../shared? If not, the current check is skipped, or
# fails under PERFCONFORM_REQUIRE_SHARED=1. Use it as "if have_shared real; then ... fi".
have_shared() {
	[[ -e $SHARED/${1-} ]] && return
	if [[ ${PERFCONFORM_REQUIRE_SHARED-} == 1 ]]; then
		fail "../shared/${1-} is required, and absent"
	else
		skip "no ../shared/${1-}"
	fi
	return 1
}

# have_command NAME: likewise, for a tool that `make deps` does not install.
have_command() {
	command -v "$1" >/dev/null && return
	skip "no $1"
	return 1
}

# have_sysroot SUITE ARCH: likewise for what scripts/fetch-perf has cached. It sets sysroot.
have_sysroot() {
	sysroot=$(. "$ROOT/scripts/lib.bash" && cache_directory)/sysroots/$1-$2
	[[ -e $sysroot/usr/bin/perf ]] && return
	skip "scripts/fetch-perf $1 $2 was not run"
	return 1
}

# run COMMAND...: sets status, stdout and stderr. Feed it with <, as a pipe would lose them.
run() {
	_command=$*
	status=0
	"$@" >"$SCRATCH/stdout" 2>"$SCRATCH/stderr" || status=$?
	# shellcheck disable=SC2034 # for the tests
	stdout=$(tr -d '\0' <"$SCRATCH/stdout")
	stderr=$(tr -d '\0' <"$SCRATCH/stderr")
}

# decoder NAME BODY: writes a script in $SCRATCH, in which `dump` prints the right answer.
decoder() {
	# shellcheck disable=SC2016 # the decoder expands it
	printf '#!/bin/bash\nfile=$1\ndump() { %q dump "${1-$file}"; }\n%s\n' "$PERFCONFORM" "$2" >"$SCRATCH/$1"
	chmod +x "$SCRATCH/$1"
}

# _judge STATUS LINE...: counts an assertion, which fails with those lines unless STATUS is 0.
_judge() {
	_assertions=$((_assertions + 1))
	(($1 == 0)) || fail "${BASH_SOURCE[2]}:${BASH_LINENO[1]}: $2" "${@:3}"
}

# assert COMMAND...
assert() {
	local result=0
	"$@" || result=$?
	_judge "$result" "expected success from: $*"
}

# assert_status EXPECTED
assert_status() {
	_judge $((status != $1)) "expected status $1, got $status" "stderr: $stderr"
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
	local result=0
	[[ $1 == "$2" ]] || result=1
	_judge "$result" "expected: $2" "got: $1"
}

# assert_contains TEXT PART
assert_contains() {
	local result=0
	[[ $1 == *"$2"* ]] || result=1
	_judge "$result" "expected to find: $2" "in: $1"
}

# assert_lacks TEXT PART
assert_lacks() {
	local result=0
	[[ $1 != *"$2"* ]] || result=1
	_judge "$result" "expected not to find: $2" "in: $1"
}

# assert_matches TEXT REGEX: some line matches the extended regular expression.
assert_matches() {
	local result=0
	grep -aqE -- "$2" <<<"$1" || result=1
	_judge "$result" "expected a line that matches: $2" "in: $1"
}

# assert_same ACTUAL EXPECTED: two files, or two directories.
assert_same() {
	local result=0 difference
	difference=$(diff -ru -- "$2" "$1" 2>&1) || result=1
	_judge "$result" "$1 differs from $2" "$difference"
}

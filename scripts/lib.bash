# What the scripts share. scripts/package/stage copies it into those that are installed.
# shellcheck shell=bash

# shellcheck disable=SC2034 # each script uses some
readonly EX_USAGE=64 EX_DATAERR=65 EX_NOINPUT=66 EX_UNAVAILABLE=69 EX_SOFTWARE=70 EX_CANTCREAT=73 EX_NOPERM=77

# A line for each target: qemu's name, the cross compiler's triple and Debian's name.
TARGET_TABLE=$(awk -F'"' '/^TARGET/ { print $2, $4, $6 }' "${BASH_SOURCE[0]%/*}/../harness/process/targets.def")

# What a build of perf needs of a kernel tree.
# shellcheck disable=SC2034
PERF_SOURCES=(Makefile scripts tools include/uapi kernel/bpf 'arch/*/'{'Makefile*',tools,include/uapi})

# die STATUS MESSAGE
die() {
	printf '%s: %s\n' "${SCRIPT_NAME:-${0##*/}}" "$2" >&2
	exit "$1"
}

bad_usage() {
	die $EX_USAGE "$1 (see --help)"
}

# need COMMAND PACKAGE
need() {
	command -v "$1" >/dev/null || die $EX_UNAVAILABLE "$1 is missing: install the package $2"
}

# find_target NAME: prints the line of TARGET_TABLE that has this name of qemu's or Debian's.
find_target() {
	local name triple debian
	while read -r name triple debian; do
		if [[ ${1,,} == "$name" || ${1,,} == "$debian" ]]; then
			echo "$name $triple $debian"
			return
		fi
	done <<<"$TARGET_TABLE"
	return 1
}

cache_directory() {
	realpath -m -- "${PERFCONFORM_CACHE:-${XDG_CACHE_HOME:-${HOME:-~}/.cache}/perfconform}"
}

short_hash() {
	printf '%s\0' "$@" | sha256sum | cut -c1-8
}

# lock DIR: holds a directory of the cache until the next call, or the end of the script.
lock() {
	{ mkdir -p "${1%/*}" && exec 9>"$1.lock"; } 2>/dev/null ||
		die $EX_CANTCREAT "cannot write to ${1%/*}: set PERFCONFORM_CACHE"
	flock 9
}

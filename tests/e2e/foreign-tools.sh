#!/bin/bash
# Foreign programs that a shell or a #! line starts, and the file's path in --env.
# shellcheck disable=SC2016 # the decoder's shell expands these
. tests/e2e/lib.bash

one=(--only branch/predicted)
targets=$(realpath "$BUILD/targets")

has_target() {
	[[ -x $targets/$1/perfconform-dump ]] || { skip "nothing was built for $1" && return 1; }
}

assert_passes_on_s390x() {
	assert_status 0
	assert_matches "$stdout" 'on s390x \(qemu-s390x '
	assert_contains "$stdout" 'be.data (native)'
}

check "a foreign tool inside sh -c runs on its target, however the script names it"
if has_target s390x; then
	mkdir "$SCRATCH/it's here"
	tool="$SCRATCH/it's here/dump"
	cp "$targets/s390x/perfconform-dump" "$tool"
	run "$PERFCONFORM" run "${one[@]}" -- sh -c "true; A=1 timeout 60 \"$tool\" {} | cat"
	assert_passes_on_s390x
	run "$PERFCONFORM" run "${one[@]}" -- bash -ec 'exec "$0" "$1"' "$tool" {}
	assert_passes_on_s390x
	run "$PERFCONFORM" run "${one[@]}" --env "TOOL=$tool" -- sh -c '"$TOOL" {}'
	assert_passes_on_s390x
	PATH=${tool%/*}:$PATH run "$PERFCONFORM" run "${one[@]}" -- sh -c 'if true; then dump {}; fi'
	assert_passes_on_s390x
	echo '{"decoder":1,"command":["sh","-c","./dump {}"]}' >"${tool%/*}/dump.json"
	run "$PERFCONFORM" run "${one[@]}" --decoder "${tool%/*}/dump.json"
	assert_passes_on_s390x
fi

check "a tool that never swaps fails the twin that is foreign to it, and not to the shell"
if has_target s390x; then
	run "$PERFCONFORM" run "${one[@]}" --format json -- \
		sh -c "'$targets/s390x/perfconform-faulty' no-swap {} | cat"
	assert_equal "$(jq -c '.runs[0] | [.target, .native, (.cases[0].files | .le.verdict, .be.verdict)]' \
		<<<"$stdout")" '["s390x","be","wrong","pass"]'
fi

check "a foreign program that is only an argument is left alone"
if has_target s390x; then
	run "$PERFCONFORM" run "${one[@]}" -- \
		sh -c "test -x '$targets/s390x/perfconform-dump' && '$PERFCONFORM' dump {}"
	assert_status 0
	assert_lacks "$stdout" qemu
fi

check "a script has one target, which --target must not contradict"
if has_target s390x && has_target ppc; then
	run "$PERFCONFORM" run "${one[@]}" -- \
		sh -c "'$targets/s390x/perfconform-dump' {}; '$targets/ppc/perfconform-dump' {}"
	assert_status 64
	assert_contains "$stderr" 'for both s390x and ppc'
	run "$PERFCONFORM" run "${one[@]}" --target ppc -- sh -c "'$targets/s390x/perfconform-dump' {}"
	assert_status 64
	assert_contains "$stderr" 'is a program for s390x, not for ppc'
fi

check "a script's interpreter is emulated, from its #! line or from the sysroot"
if have_command s390x-linux-gnu-gcc; then
	root=$SCRATCH/root
	mkdir -p "$root/usr/bin"
	ln -s /usr/s390x-linux-gnu/lib "$root/lib"
	s390x-linux-gnu-gcc -x c -o "$root/usr/bin/tongue" - <<-'C'
		#include <stdio.h>
		int main(int argc, char **argv)
		{
			fprintf(stderr, "first byte %d, %d words, %s\n", *(char *)&argc, argc, argv[1]);
			return 65;
		}
	C
	cp "$root/usr/bin/tongue" "$root/usr/bin/sh"
	for start in "$root/usr/bin/tongue" /usr/bin/tongue '/usr/bin/env -S tongue'; do
		echo "#!$start -u" >"$SCRATCH/script"
		chmod +x "$SCRATCH/script"
		sysroot=(--sysroot "$root")
		[[ $start != "$root"/* ]] || sysroot=()
		run "$PERFCONFORM" run "${one[@]}" "${sysroot[@]}" -- "$SCRATCH/script"
		assert_matches "$stdout" 'on s390x \(qemu-s390x '
		assert_contains "$stdout" 'first byte 0, 4 words, -u'
	done
	echo '#!/usr/bin/env sh' >"$SCRATCH/script"
	run "$PERFCONFORM" run "${one[@]}" --sysroot "$root" -- "$SCRATCH/script"
	assert_status 64
	assert_contains "$stderr" '--sysroot would not be used'
fi

check "the manual's C example passes on s390x once its bug is mended"
if has_target s390x; then
	sed -E 's/memcpy\(&cpu.*should be: (.*) \*\//\1/' examples/cpus.c >"$SCRATCH/cpus.c"
	gcc examples/cpus.c -o "$SCRATCH/cpus"
	s390x-linux-gnu-gcc -static "$SCRATCH/cpus.c" -o "$SCRATCH/mended"
	run "$PERFCONFORM" run --only sample/cpu --order le --against "$SCRATCH/cpus" -- "$SCRATCH/mended" {}
	assert_passes_on_s390x
fi

check "the manual's example runs in Python for s390x"
python=$(. scripts/lib.bash && cache_directory)/packages/bookworm-s390x-python3
if [[ -d $python ]]; then
	command=$(grep -F 'run --sysroot "$python"' docs/big-endian-builds.md)
	run env "python=$python" bash -c "${command/build\/perfconform run/$PERFCONFORM run --timeout 60}"
	assert_passes_on_s390x
else
	skip "scripts/fetch-perf --packages python3 bookworm s390x was not run"
fi

check "{} and {//} in --env are the file and its directory, in reproduce.sh too"
faulty=$targets/$(uname -m)/perfconform-faulty
from_env=(--env 'FILE={}' --env 'PLACE=in {//}' -- sh -c
	'[ "$PLACE/perf.data" = "in $FILE" ] && exec "$0" no-swap "$FILE"' "$faulty")
run "$PERFCONFORM" run "${one[@]}" "${from_env[@]}"
assert_contains "$stdout" '1 of 2 files passed'
run "$PERFCONFORM" reduce "${one[@]}" -o "$SCRATCH/reduced" "${from_env[@]}"
assert_contains "$stdout" 'can be sent as they are'

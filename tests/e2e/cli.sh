#!/bin/bash
# Help, mistakes, list, and what is generated from the same tables.
. tests/e2e/lib.bash

mapfile -t commands < <("$PERFCONFORM" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z-]*\).*/\1/p')

check "--version is the one that make knows"
run "$PERFCONFORM" --version
assert_equal "$stdout" "perfconform $(MAKEFLAGS='' make -s version)"
assert_matches "$stdout" '^perfconform [0-9]+\.[0-9]+\.[0-9]+$'

check "each command has help with an example, and a man page with its options"
assert_contains "${commands[*]}" "gen dump convert"
for command in "${commands[@]}"; do
	run "$PERFCONFORM" "$command" --help
	assert_status 0
	assert_equal "$stderr" ""
	assert_contains "${stdout#*Examples:}" "perfconform $command"
	assert_equal "$("$PERFCONFORM" help "$command")" "$stdout"
	page=$(sed 's/\\-/-/g' "$BUILD/manual/perfconform-$command.1")
	while read -r option; do
		[[ $option == --help ]] || assert_contains "$page" "\\fB$option\\fR"
	done < <(sed -n 's/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p' <<<"$stdout")
done

check "groff takes the man pages without a warning"
if have_command groff; then
	for page in "$BUILD"/manual/*.1; do
		run groff -man -ww -Tutf8 "$page"
		assert_equal "$stderr" ""
	done
fi

# refused MESSAGE WORD...
refused() {
	run "$PERFCONFORM" "${@:2}"
	assert_status 64
	assert_equal "$stdout" ""
	assert_contains "$stderr" "$1"
}

check "a mistyped name gets the nearest"
refused "Commands:"
refused "unknown command 'dmup'; did you mean 'dump'?" dmup
refused "did you mean 'convert'?" help covert
refused "did you mean '--format'?" dump --fromat csv x
refused "did you mean 'brstack'?" dump --format=brstak x
refused "did you mean 'branch/power-predicted'?" list branch/power-predictd
refused "goes with --format brstack" dump --perf-version 6.1 x

check "what was typed cannot act on the terminal"
refused '\x1b[2J' $'\e[2J'
assert_lacks "$stderr" $'\e'

check "list takes globs, and says why"
run "$PERFCONFORM" list 'branch/power-pre*'
assert_equal "$stdout" branch/power-predicted
run "$PERFCONFORM" list --long branch/power-predicted
assert_contains "$stdout" PowerPC
assert_matches "$stdout" '^    focus: sample.branches.predicted$'
run "$PERFCONFORM" list --long branch/hw-idx
assert_matches "$stdout" '^    since: 5.7; level: real; edition: 1$'

check "list --keys gives each field's type"
run "$PERFCONFORM" list --keys
assert_matches "$stdout" '^sample.branches.cycles +16 bits$'
assert_matches "$stdout" '^attr.ids +array of 64 bits$'
assert_matches "$stdout" '^feature.hostname.value +text$'
run "$PERFCONFORM" list --keys --long
assert_matches "$stdout" '^sample.branches.cycles +edition 1  16 bits$'

check "docs/keys.md is current (make docs)"
run "$PERFCONFORM" list --keys --markdown
assert_same docs/keys.md "$SCRATCH/stdout"

# completions WORD...: what bash offers for the last.
completions() {
	# shellcheck disable=SC2016 # for the inner shell
	bash -c '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _perfconform; echo "${COMPREPLY[*]}"' \
		"$BUILD/manual/perfconform.bash" "$PERFCONFORM" "$@"
}

check "bash completes commands, options, values, cases, keys and files"
touch "$SCRATCH/a b.data"
assert_equal "$(completions '')" "${commands[*]}"
assert_equal "$(completions help con)" convert
assert_equal "$(completions gen --or)" --order
assert_equal "$(completions gen --order '')" "le be"
assert_equal "$(completions dump --format = br)" brstack
assert_equal "$(completions list branch/power-pre)" branch/power-predicted
assert_equal "$(completions explain attr.precise)" attr.precise_ip
assert_equal "$(completions convert -o "$SCRATCH/a")" "$SCRATCH/a b.data"

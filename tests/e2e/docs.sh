#!/bin/bash
# The manual: its fenced examples are run, and the commands in its prose must exist.
. tests/e2e/lib.bash

pages=(README.md corpus/README.md docs/*.md)
PATH=$(dirname "$PERFCONFORM"):$PATH

# Writes each block that starts with perfconform or gcc to DIRECTORY/LINE.sh or LINE.console.
split_blocks() {
	awk -v directory="$2" '
		/^```/ { type = inside ? "" : substr($0, 4); inside = !inside; first = NR + 1; file = ""; next }
		NR == first && type ~ /^(sh|console)$/ && /^(\$ )?((build\/)?perfconform|gcc) / {
			file = sprintf("%s/%04d.%s", directory, NR, type)
		}
		file { print >file }' "$1"
}

# The output that a console block shows, as a pattern in which "..." stands for any text.
pattern_of() {
	tail -n +2 "$1" | sed -e 's/[][\\*?()|+@!]/\\&/g' -e 's/\.\.\./*/g' | sed -z 's/\n\*\n/*/g; s/^\*\n//'
}

shows() {
	# shellcheck disable=SC2053 # it is a pattern
	[[ $stdout == *$(pattern_of "$1")* ]]
}

for page in "${pages[@]}"; do
	work=$SCRATCH/$page
	mkdir -p "$work"
	split_blocks "$page" "$work"
	mapfile -t blocks < <(find "$work" -type f | sort)
	ln -s "$ROOT/corpus" "$work/corpus"
	ln -s "$BUILD" "$work/build"
	ln -s "$ROOT/examples" "$work/examples"
	for block in "${blocks[@]}"; do
		line=$(basename "${block%.*}")
		check "the example at $page:$((10#$line))"
		if grep -q s390x "$block" && [[ ! -d $BUILD/targets/s390x ]]; then
			skip "nothing was built for s390x"
			continue
		elif [[ $block == *.sh ]]; then
			run env -C "$work" bash -e "$block"
			assert_status 0
		else
			run env -C "$work" bash -c "$(sed -n '1s/^\$ //p' "$block")"
			assert shows "$block"
		fi
		assert_equal "$stderr" ''
	done
done

# The text of all pages, with continued lines joined.
text=$(cat "${pages[@]}")
text=${text//$'\\\n'/}

check "each option that a page gives to a command is in its help"
for command in run gen dump convert list corpus explain reduce report; do
	help=$("$PERFCONFORM" "$command" --help)
	while read -r option; do
		assert_matches "$help" "^ +(-., )?$option( |\$)"
	done < <(grep -oP "perfconform $command \K[^\`|#]*" <<<"$text" | sed 's/ -- .*//' |
		grep -oP '(?<![\w-])--[a-z-]+' | sort -u)
done

check "each case that a page chooses exists"
names=$("$PERFCONFORM" list)
while read -r glob; do
	assert_matches "$names" "^${glob//\*/.*}( |\$)"
done < <(grep -oP -- "--(only|skip) '?\K[a-z]+/[\w*./-]*[\w*]" <<<"$text" | sort -u)

check "each link leads to a file"
for page in "${pages[@]}"; do
	while read -r link; do
		assert test -e "$(dirname "$page")/$link"
	done < <(grep -oP '\]\(\K[^)#:]+(?=[)#])' "$page")
done

check "each make target that a page names exists"
targets=$(make -qp BUILD="$BUILD" clean 2>/dev/null | grep -oE '^[a-z][a-z0-9-]*:' || true)
for target in $(grep -oP '(^    |`|sudo |&& )make\K( [a-z][a-z0-9-]*)+' <<<"$text" | tr ' ' '\n' | sort -u); do
	if [[ $target == deps-* ]]; then
		assert scripts/deps --print "${target#deps-}" >/dev/null
	else
		assert grep -qx "$target:" <<<"$targets"
	fi
done

#!/bin/bash
# The inner loop: running again what failed, keeping it, explaining it, and saying what changed.
# shellcheck disable=SC2016 # the decoders expand their own variables
. tests/e2e/lib.bash
catalogues=("$PWD"/suite/catalogue/*.jsonl)
cd "$SCRATCH"

readonly SOME=(--only 'attr/precise-ip-[012]' --only record/mmap2-prot --only branch/abort)

cases_of() {
	jq -r '[.runs[0].cases[].name] | sort | join(" ")' "$1"
}

check "--failures takes the cases that failed, and --defect those of one defect"
if have_command perf; then
	run "$PERFCONFORM" run --perf perf "${SOME[@]}" --format json=all.json
	assert_status 1
	run "$PERFCONFORM" run --perf perf --failures all.json --format json=failed.json
	assert_status 1
	assert_equal "$(cases_of failed.json)" 'attr/precise-ip-1 attr/precise-ip-2 record/mmap2-prot'
	run "$PERFCONFORM" run --decoder reference --failures all.json --defect mmap2-prot-not-swapped \
		--format json=one.json
	assert_status 0
	assert_equal "$(cases_of one.json)" record/mmap2-prot
	run "$PERFCONFORM" run --decoder reference --failures all.json --defect precise-ip-reverse
	assert_status 64
	assert_contains "$stderr" "did you mean 'precise-ip-reversed'"
fi

check "a report without failures leaves nothing to run, which is no pass"
run "$PERFCONFORM" run --decoder reference --only branch/abort --format json=clean.json
run "$PERFCONFORM" run --decoder reference --failures clean.json
assert_status 64
assert_contains "$stderr" 'clean.json: none of these cases fails there'
run "$PERFCONFORM" run --decoder reference --defect precise-ip-reversed
assert_status 64

check "the report of the few cases does not replace the one that they came from"
run "$PERFCONFORM" run --decoder faulty:cast --only branch/predicted --format json=whole.json
assert_status 1
cp whole.json before.json
run "$PERFCONFORM" run --decoder reference --failures whole.json --format json=whole.json
assert_status 64
assert cmp whole.json before.json

check "explain gives a defect's cause and the bytes of a case that it spoils"
run "$PERFCONFORM" explain precise-ip-reversed
assert_status 0
assert_contains "$stdout" 'swap_bitfield()'
assert_contains "$stdout" 'precise_ip = '

check "each defect's case is one of the suite"
assert_equal "$(jq -r 'select(.defect) | .case' "${catalogues[@]}" | sort -u |
	comm -23 - <("$PERFCONFORM" list | sort))" ''

check "--keep keeps each file that fails, with what the decoder printed and wrote"
decoder scribbler 'echo note >"${file%/*}/note"; dump | sed "s/\"abort\":1/\"abort\":0/g"'
run "$PERFCONFORM" run --only branch/abort --only branch/in-tx --keep 'kept $(here)' -- ./scribbler
assert_status 1
assert_equal "$(cd 'kept $(here)' && echo */*)" \
	"$(echo branch-abort-{be,le}/{answer.txt,note,perf.data})"
assert cmp 'kept $(here)/branch-abort-be/perf.data' "$ROOT/corpus/branch/abort/be.data"
assert grep -q '"abort":0' 'kept $(here)/branch-abort-be/answer.txt'

check "--keep replaces nothing, and makes nothing if nothing fails"
run "$PERFCONFORM" run --only branch/abort --keep 'kept $(here)' -- ./scribbler
assert_status 73
assert_contains "$stderr" 'it exists'
run "$PERFCONFORM" run --only branch/in-tx --keep unneeded -- ./scribbler
assert_status 0
assert_equal "$(find . -name unneeded -o -name '.perfconform.*')" ''

check "--keep keeps what perf inject wrote"
if have_command perf; then
	run "$PERFCONFORM" run --adapter perf-inject --perf perf --only sample/ip --keep copies
	assert_status 1
	run "$PERFCONFORM" dump copies/sample-ip-be/injected.data
	assert_contains "$stderr" 'mixed byte order'
fi

check "perf inject is also tried with -b and to a pipe"
if have_command perf; then
	printf '#!/bin/bash\n[[ " $* " != *" -b "* ]] && exec perf "$@"\n' >picky
	chmod +x picky
	run "$PERFCONFORM" run --adapter perf-inject --perf ./picky --only sample/ip --order le --format json=picky.json
	assert_status 1
	assert grep -q 'inject -b ' picky.json
	printf '#!/bin/bash\nif [[ ${*: -1} == - ]]; then perf "$@" | head -c -4; else exec perf "$@"; fi\n' >picky
	run "$PERFCONFORM" run --adapter perf-inject --perf ./picky --only sample/ip --order le --format json=picky.json
	assert_status 1
	assert grep -q -e '-o - >./injected.data' picky.json
	run "$PERFCONFORM" run --adapter perf-inject --perf perf --only sample/ip --order le
	assert_status 0
fi

check "reduce takes a defect by its name"
if have_command perf; then
	run "$PERFCONFORM" reduce --perf perf --defect mmap2-prot-not-swapped -o small
	assert_status 0
	assert_contains "$stdout" 'record/mmap2-prot: the decoder misreads mmap2.prot'
	run "$PERFCONFORM" reduce --perf perf --defect mmap2-prot-not-swaped -o other
	assert_status 64
	assert_contains "$stderr" "did you mean 'mmap2-prot-not-swapped'"
fi

check "explain shows a listing as it shows the case, however the file was saved"
listing=$ROOT/suite/cases/record/mmap2-prot.jsonl
{ printf '\xef\xbb\xbf\r\n' && sed 's/$/\r/' "$listing"; } >saved.jsonl
run "$PERFCONFORM" explain saved.jsonl
assert_status 0
assert_equal "$(tail -n +2 <<<"$stdout")" "$("$PERFCONFORM" explain record/mmap2-prot | tail -n +2)"
run "$PERFCONFORM" explain - < <(tail -n +2 "$listing")
assert_contains "$stdout" 'prot = 5'
run "$PERFCONFORM" explain - <<<'{"kind":"sample","pc":1}'
assert_status 65
assert_contains "$stderr" 'standard input: line 1'

check "a comparison as a table gives the files before and after, and only a comparison is one"
for adapter in reference faulty:swap-only; do
	run "$PERFCONFORM" run --adapter $adapter --only 'branch/p*' --format json="$adapter.json"
done
wrong=$(jq '[.runs[0].cases[].files[] | select(.fails)] | length' faulty:swap-only.json)
run "$PERFCONFORM" report --compare --format table faulty:swap-only.json reference.json
assert_status 0
assert_matches "$(tr -s ' \n' ' ' <<<"$stdout")" "^ Mends: .* $wrong -> 0 $"
run "$PERFCONFORM" report --compare --format table reference.json faulty:swap-only.json
assert_status 1
assert_matches "$(tr -s ' \n' ' ' <<<"$stdout")" "^ BREAKS: .* 0 -> $wrong $"
run "$PERFCONFORM" report --compare --format table reference.json reference.json
assert_equal "$stdout" '    Mends nothing, and breaks nothing.'
run "$PERFCONFORM" report --format table reference.json
assert_status 64

check "a comparison is the same whether or not its runs were held to a baseline"
swapping=(run --adapter faulty:swap-only --only 'branch/p*')
run "$PERFCONFORM" run --adapter faulty:swap-only --only branch/predicted --baseline one.jsonl \
	--update-baseline --format json=one.json
run "$PERFCONFORM" "${swapping[@]}" --baseline one.jsonl --format json=held.json
assert_status 1
for format in text table; do
	for other in reference.json one.json; do
		run "$PERFCONFORM" report --compare --format $format faulty:swap-only.json $other
		plain=$stdout
		run "$PERFCONFORM" report --compare --format $format held.json $other
		assert_equal "$stdout" "$plain"
	done
done

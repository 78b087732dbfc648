#!/bin/bash
# What a report says of refusals, crashes and differing output, and how a user acts on it.
# shellcheck disable=SC2016 # the decoders expand their own variables
. tests/e2e/lib.bash
cd "$SCRATCH"

readonly IS_BE='[[ $(head -c8 "$file") == 2ELIFREP ]]'
readonly SOME=(--only 'sample/only-[a-i]*' --only 'sample/[ct]???' --only 'container/pipe-[a-i]*'
	--only 'real/power10-branches*')

judge() {
	run "$PERFCONFORM" run --timeout 60 --format json=report.json "$@"
}

conditions() {
	grep -oP 'fails when: \K.*' <<<"$stdout" | paste -sd'|'
}

check "two defects with one message are two findings, and the one that hits more recordings is first"
decoder two 'lines=$(dump); echo "Invalid argument" >&2
	'"$IS_BE"' && [[ $lines != *\"pipe\"* ]] && exit 65; [[ $lines == *\"aux\":* ]] && exit 65; echo "$lines"'
judge "${SOME[@]}" --format tap=report.tap -- ./two
assert_status 1
assert_equal "$(conditions)" 'file.order=be !file.form.mode=pipe|sample.aux'
assert_matches "$stdout" '^  hits [1-9] of the [2-9] recordings from real kernels'
assert_equal "$(jq -r '.runs[0].cases[] | select(.name == "sample/only-aux").files.le.when' report.json)" sample.aux
assert_contains "$(<report.tap)" 'fails when: sample.aux'

check "a condition can be pasted into --unsupported, which excuses no crash"
judge "${SOME[@]}" --unsupported 'file.order=be !file.form.mode=pipe' --unsupported sample.aux -- ./two
assert_status 0
decoder crashes '[[ $(dump) == *\"aux\":* ]] && kill -SEGV $$; dump'
judge --only 'sample/only-a*' --unsupported sample.aux -- ./crashes
assert_equal "$status $(conditions)" '1 sample.aux'

check "one case is enough, since files are written to test the condition"
decoder picky '[[ $(dump) == *\"precise_ip\":2* ]] && exit 65; dump'
judge --only attr/precise-ip-2 -- ./picky
assert_equal "$(conditions)" 'attr.precise_ip>0'
judge --only 'attr/precise-ip-[12]' -- ./picky
assert_equal "$(conditions)" 'attr.precise_ip>1'

check "what the language cannot say gets no condition"
decoder one-value '[[ $(dump) == *\"ip\":\"0x1234\"* ]] && exit 65; dump'
printf '%s\n' '{"kind":"file","listing":1,"scaffold":1}' '{"kind":"sample","ip":"0x1234"}' >odd.jsonl
judge --listing odd.jsonl -- ./one-value
assert_equal "$status $(conditions)" '1 '

check "merged shards keep a condition that rests on many files, and drop one that rests on few"
for shard in 1 2; do
	judge "${SOME[@]}" --shard $shard/2 -- ./two
	mv report.json $shard.json
done
run "$PERFCONFORM" report 1.json 2.json
assert_equal "$(conditions)" 'file.order=be !file.form.mode=pipe'

check "a tool that refuses all big-endian files is told how to say so"
decoder little "$IS_BE && exit 65; dump"
judge --only 'branch/p*' -- ./little
assert_contains "$stdout" 'say so with --unsupported file.order=be'
judge "${SOME[@]}" -- ./two
assert_lacks "$stdout" 'say so with'

check "mending one of two causes shows, though no verdict changes"
decoder both "$IS_BE"' && [[ $(dump) =~ $1 ]] && exit 65; dump'
sed -i 's/^file=$1/file=$2/' both
judge --only branch/abort -- ./both '"ids":\["|"arch"'
assert_matches "$stdout" 'plainest be.data fails, but is read without all of these: attr.ids, feature.arch, feature.event_desc$'
judge --only branch/abort -- ./both '"arch"'
assert_matches "$stdout" 'plainest be.data fails, but is read without this part: feature.arch$'

check "a finding leads with the case that is about its field"
decoder no-cpu 'dump | sed "/\"kind\":\"sample\"/s/\"cpu\":[0-9]*/\"cpu\":0/"'
judge --only branch/abort --only 'attr/aux-action-*' --only sample/cpu -- ./no-cpu
assert_matches "$stdout" '^FAIL sample/cpu '

check "a 0 is not said to come whatever the file holds, if zeros lie beside the value"
decoder early 'dump | sed "s/\"sig_data\":\"[^\"]*\"/\"sig_data\":0/"'
judge --only attr/sig-data -- ./early
assert_equal "$(jq -r '.runs[0].causes[].id' report.json)" too-little-evidence

check "a run that fails for fields that are never printed suggests --list-shown, which asks the decoder"
printf '#!/bin/sh\n"%s" dump "$1" | sed -n %s\n' "$PERFCONFORM" \
	"'1p; s/^{.kind.:.sample.*\\(.time.:[^,}]*\\).*/{\"kind\":\"sample\",\\1,\"pid\":null}/p'" >few
chmod +x few
judge --only sample/time -- ./few
assert_contains "$stdout" 'save what --list-shown prints'
run "$PERFCONFORM" run --list-shown -- ./few
assert_equal "$(grep -v '^#' <<<"$stdout")" sample.time
cp stdout fields.txt
judge --only sample/time --shows @fields.txt -- ./few
assert_status 0
run "$PERFCONFORM" run --list-shown -- true
assert_status 65
assert_contains "$stderr" 'printed no field'

check "the catalogue files of the examples are read, and name what they describe"
judge --only sample/only-identifier --only sample/aux --name LinuxTracepoints --catalogue "$ROOT/examples/catalogues/linuxtracepoints.jsonl" \
	--catalogue "$ROOT/examples/catalogues/pmu-tools.jsonl" -- ./two
assert_contains "$stdout" 'defect: tracepoints-sections-not-swapped'
assert_contains "$stdout" 'defect: new, not in the catalogue'

#!/bin/bash
# Decoders that are wrong, and must not get a pass, a fix or a known defect's name for it.
# shellcheck disable=SC2016 # the decoders expand their own variables
. tests/e2e/lib.bash
cd "$SCRATCH"

readonly PREDICTED=(--only branch/power-predicted) IS_BE='[[ $(head -c8 "$file") == 2ELIFREP ]]'
if [[ $(printf '\1\0' | od -An -tu2) == *256 ]]; then native=be; else native=le; fi

judge() {
	run "$PERFCONFORM" run --timeout 60 --format json=report.json "$@"
}

# Of each file: its verdict, or why it is not shown.
verdicts() {
	jq -r '[.runs[0].cases[].files[] | .unshown // .verdict] | join(" ")' report.json
}

decoder stacks "$(printf %q "$PERFCONFORM") dump --format brstack \"\$file\""

check "--same-output on the native twin alone compares nothing, which is a usage error"
judge --same-output --order $native "${PREDICTED[@]}" -- md5sum {}
assert_status 64
assert_contains "$stderr" 'nothing would be compared'

check "a command must show each field of the focus, and the first that it does not is named"
decoder no-flags './stacks "$file" | sed -E "s,(0x[0-9a-f]+/0x[0-9a-f]+)/[^ ]*,\1,g"'
judge --same-output --only real/power10-branches -- ./stacks
assert_equal "$status $(verdicts)" '0 pass pass'
judge --same-output --only real/power10-branches --verbose -- ./no-flags
assert_equal "$status $(verdicts)" '1 not-printed not-printed'
assert_contains "$stdout" 'the same with other values in sample.branches.predicted'

check "to stop printing a wrong flag is a loss, and to print it rightly a fix"
decoder loses-flag "if $IS_BE; then ./stacks \"\$file\" | tr P -; else ./stacks \"\$file\"; fi"
for tool in loses-flag no-flags stacks; do
	judge --same-output --only real/power10-branches --only branch/walking-one -- ./$tool
	mv report.json $tool.json
done
run "$PERFCONFORM" report --compare loses-flag.json no-flags.json
assert_status 1
assert_matches "$stdout" '^Findings: 0 new, 0 uncovered, [1-9] lost, 0 fixed'
run "$PERFCONFORM" report --compare loses-flag.json stacks.json
assert_status 0
assert_matches "$stdout" '^Findings: 0 new, 0 uncovered, 0 lost, [1-9] fixed'

check "a baseline says the same of both, though branch/walking-one is never shown in full"
held=(--same-output --only real/power10-branches --only branch/walking-one --baseline flags.jsonl)
judge "${held[@]}" --update-baseline -- ./loses-flag
judge "${held[@]}" -- ./stacks
assert_status 1
assert_equal "$(tail -n 1 <<<"$stdout")" \
	'  since flags.jsonl: 0 new, 0 uncovered, 0 lost, 2 fixed, 0 changed; nothing is worse, so run again with --update-baseline'
judge "${held[@]}" -- ./no-flags
assert_matches "$stdout" 'since flags.jsonl: 0 new, 0 uncovered, 4 lost, 0 fixed'

check "a command that is unsteady on one twin alone fails that twin"
decoder garbage "if $IS_BE; then ./stacks \"\$file\" | sed s/P/\$\$/; else ./stacks \"\$file\"; fi"
judge --same-output "${PREDICTED[@]}" -- ./garbage
assert_equal "$status $(verdicts)" '1 pass wrong'
assert_contains "$stdout" 'varies from run to run'
judge --same-output "${PREDICTED[@]}" --baseline garbage.jsonl --update-baseline -- ./garbage
judge --same-output "${PREDICTED[@]}" --baseline garbage.jsonl -- ./garbage
assert_status 0

check "so does one that sometimes crashes on it, though not in the first run"
decoder sometimes "$IS_BE && ./stacks \"\$file\" | grep -q /P/ && echo >>count &&
	((\$(wc -l <count) % 4 == 0)) && kill -SEGV \$\$; ./stacks \"\$file\""
judge --same-output "${PREDICTED[@]}" -- ./sometimes
assert_equal "$status $(verdicts)" '1 pass crash'

check "a value that is null or absent for one twin alone is wrong there, with --order too"
decoder nulls 'dump | sed "s/\"predicted\":[01]/\"predicted\":null/g"'
decoder nulls-be "if $IS_BE; then ./nulls \"\$file\"; else dump; fi"
nullable=(--shows '*,sample.branches.predicted?' "${PREDICTED[@]}")
judge "${nullable[@]}" -- ./nulls
assert_equal "$(verdicts)" 'not-printed not-printed'
judge "${nullable[@]}" -- ./nulls-be
assert_equal "$status $(verdicts)" '1 pass wrong'
assert_matches "$stdout" 'sample\[0\].branches\[0\].predicted +expected 1, got nothing'
judge "${nullable[@]}" --order be -- ./nulls-be
assert_equal "$status $(verdicts)" '1 wrong'
decoder fields-le "if $IS_BE; then dump | jq -c 'del(.fields)'; else dump; fi"
judge --only tracepoint/signed -- ./fields-le
assert_equal "$status $(verdicts)" '1 pass wrong'

check "but not if it is printed for the other twin only because it is misread there"
judge --perf perf --only record/bit-patterns-mmap2
assert_matches "$(verdicts)" '^(partly-printed wrong|wrong partly-printed)$'

check "nor if the other twin has lost the lines in which it would be left out too"
decoder hides-later-ips 'dump | sed "0,/\"kind\":\"sample\"/! s/\"ip\":\"[^\"]*\"/\"ip\":null/"'
decoder loses-lines "if $IS_BE; then dump | sed '/\"kind\":\"sample\"/q'; else ./hides-later-ips \"\$file\"; fi"
judge --only sample/ip --shows '*,sample.ip?' -- ./loses-lines
assert_equal "$(jq -c '[.runs[0].cases[].files[] | any(.misses[]?; .field | test("^sample"))]' report.json)" '[false,true]'

check "a file that is not shown names each field of the focus that was not"
judge --only branch/walking-one --shows '!sample.branches.priv,!sample.branches.spec' --verbose --decoder reference
assert_contains "$stdout" 'does not show sample.branches.spec, sample.branches.priv, which'

check "--linux does not excuse the refusal of a twin whose other is read rightly"
decoder little "$IS_BE && exit 65; dump"
judge "${PREDICTED[@]}" --linux 3.0 -- ./little
assert_equal "$status $(verdicts)" '1 pass refused'

check "a refusal of one twin is of byte order, even if the other is misread for another reason"
decoder two-faults "$IS_BE && exit 65; dump | sed 's/\"ip\":\"0x/&1/'"
judge "${PREDICTED[@]}" -- ./two-faults
assert_equal "$(jq -r '[.runs[0].cases[].files[].class] | join(" ")' report.json)" 'both-orders byte-order'
decoder two-signals "$IS_BE && kill -BUS \$\$; kill -ABRT \$\$"
judge "${PREDICTED[@]}" -- ./two-signals
assert_equal "$(jq -r '[.runs[0].cases[].files[] | .dependence, .class] | unique | join(" ")' report.json)" \
	'both-orders byte-order order-dependent'

check "a crash that gives way to a wrong value is uncovered, for a baseline and a comparison alike"
decoder crashes "$IS_BE && kill -SEGV \$\$; dump"
decoder misreads "if $IS_BE; then dump | sed 's/\"ip\":\"0x/&1/'; else dump; fi"
judge "${PREDICTED[@]}" --baseline crash.jsonl --update-baseline -- ./crashes && mv report.json old.json
judge "${PREDICTED[@]}" --baseline crash.jsonl -- ./misreads
assert_matches "$stdout" '^UNCOVERED branch/power-predicted  be.data'
run "$PERFCONFORM" report --compare old.json report.json
assert_status 1
assert_matches "$stdout" '^Findings: 0 new, 1 uncovered, 0 lost, 0 fixed'

check "a field that comes right is fixed, in a file that is not shown for another field"
partial=("${PREDICTED[@]}" --shows '!sample.branches.mispred' --only sample/ip --baseline partial.jsonl)
judge "${partial[@]}" --update-baseline -- ./misreads
judge "${partial[@]}" --decoder reference
assert_matches "$stdout" 'since partial.jsonl: 0 new, 0 uncovered, 0 lost, 2 fixed'

check "a field that was never shown in full is fixed if no more of it is left out, and else lost"
decoder hides-an-ip 'dump | sed "0,/\"ip\":\"[^\"]*\"/ s//\"ip\":null/"'
decoder misreads-later-ips './hides-an-ip "$file" | sed "s/\"ip\":\"0x/&1/"'
some_ips=(--only sample/ip --shows '*,sample.ip?')
judge "${some_ips[@]}" --baseline ips.jsonl --update-baseline -- ./misreads-later-ips && mv report.json old.json
decoder hides-two-ips './hides-an-ip "$file" | sed "0,/\"ip\":\"[^\"]*\"/ s//\"ip\":null/"'
for trial in 'hides-an-ip:0 lost, [1-9] fixed' 'hides-two-ips:[1-9] lost, 0 fixed'; do
	judge "${some_ips[@]}" --baseline ips.jsonl -- "./${trial%:*}"
	assert_matches "$stdout" "since ips.jsonl: .* ${trial#*:}"
	run "$PERFCONFORM" report --compare old.json report.json
	assert_matches "$stdout" "^Findings: .* ${trial#*:}"
done
decoder hides-an-ip-be "if $IS_BE; then ./hides-an-ip \"\$file\"; else dump; fi"
judge "${some_ips[@]}" --baseline twin.jsonl --update-baseline -- ./hides-an-ip-be
judge "${some_ips[@]}" --baseline twin.jsonl -- ./hides-an-ip
assert_matches "$stdout" 'since twin.jsonl: .* 0 fixed'

check "so is an array's length, though perf shows nothing of several build ids"
if have_command perf; then
	printf '#!/bin/bash\n[[ " $* " == *" buildid-list "* ]] || exec perf "$@"\n' >lists-none
	chmod +x lists-none
	judge --only feature/build-id --perf ./lists-none && mv report.json old.json
	judge --only feature/build-id --perf perf
	run "$PERFCONFORM" report --compare old.json report.json
	assert_matches "$stdout" '^Findings: 0 new, 0 uncovered, 0 lost, 1 fixed'
fi

check "and a lost line, though perf rounds each of its values"
if have_command perf; then
	judge --only feature/sample-time --perf perf && mv report.json new.json
	jq '.runs[0].cases[].files[] |= {verdict: "wrong", compared: 0, class: "both-orders", misses: [
		{field: "feature.sample_time", place: "", expected: "a line", got: "nothing",
		got_shape: "nothing", count: 1}]}' new.json >old.json
	run "$PERFCONFORM" report --compare old.json new.json
	assert_matches "$stdout" '^Findings: 0 new, 0 uncovered, 0 lost, 1 fixed'
fi

check "a value that was left out all along is uncovered, once the other twin shows it"
decoder wrong-tid 'dump | sed "s/\"tid\":/&1/; s/\"ip\":\"[^\"]*\"/\"ip\":null/"'
decoder wrong-tid-be "if $IS_BE; then ./wrong-tid \"\$file\"; else dump; fi"
judge --name one "${some_ips[@]}" -- ./wrong-tid && mv report.json old.json
judge --name one "${some_ips[@]}" -- ./wrong-tid-be
run "$PERFCONFORM" report --compare old.json report.json
assert_matches "$stdout" '^Findings: 0 new, 1 uncovered, 0 lost'

check "an update replaces a reason that it wrote for another fault, and keeps the user's"
reasons() {
	judge --decoder "faulty:$1" --only branch/cycles --baseline reasons.jsonl --update-baseline
	jq -r 'select(.field == "sample.branches.cycles").reason' reasons.jsonl
}
first=$(reasons swap-only)
second=$(reasons move-twice)
assert test "$first" != "$second"
assert_equal "$second" "$(jq -r '.runs[0].cases[].files[].misses[]? | select(.field == "sample.branches.cycles").cause' report.json)"
sed -i 's/"text":"/&See our ticket 7. /' reasons.jsonl
assert_equal "$(reasons swap-only)" "$second"
assert_contains "$(<reasons.jsonl)" 'See our ticket 7.'

check "two updates of one baseline at once are both kept"
mkfifo both-started
decoder waits '[[ -p both-started && ! -e $MINE ]] && touch "$MINE" && eval ": $WAY both-started"; dump'
"$PERFCONFORM" run --only branch/abort --baseline two.jsonl --update-baseline --env 'WAY=<' --env MINE=a -- ./waits >/dev/null &
judge --only branch/cycles --baseline two.jsonl --update-baseline --env 'WAY=>' --env MINE=b -- ./waits
wait $!
assert_equal "$(jq -r '.pass // empty' two.jsonl | xargs)" 'branch/abort branch/cycles'

check "a known defect's name is the same wherever the file stands in the command, and no cover for silence"
if have_command perf; then
	for command in '-F ip,iregs -i {}' '-i {} -F ip,iregs'; do
		# shellcheck disable=SC2086 # a list
		judge --same-output --only sample/regs-intr -- perf script $command
		assert_contains "$stdout" 'defect: attr-members-not-swapped'
	done
	printf '#!/bin/bash\nfile=${*: -1}\n[[ -f $file ]] && %s && exit\nexec %q "$@"\n' "$IS_BE" \
		"$(command -v perf)" >silent-perf
	chmod +x silent-perf
	judge --same-output --only sample/regs-intr --perf ./silent-perf -- perf script -F ip,iregs -i {}
	assert_contains "$stdout" 'defect: new, not in the catalogue'
fi

check "--same-output passes perf script on the flags that it prints, and on no others"
if have_command perf; then
	judge --same-output "${PREDICTED[@]}" --only branch/walking-one -- perf script -F brstack -i {}
	assert_matches "$(verdicts)" '^pass pass (not-printed|unproven) (not-printed|unproven|wrong)$'
fi

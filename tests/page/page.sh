#!/bin/bash
# The results page in a real browser.
. tests/e2e/lib.bash
. tests/page/browser.bash

cd "$SCRATCH"
readonly CASES=(--only 'branch/[a-r]*' --only 'branch/walking-*' --only 'attr/precise-ip*'
	--only 'damaged/cut-in-*')
"$PERFCONFORM" run --decoder reference "${CASES[@]}" --format json >good.json
"$PERFCONFORM" run --decoder faulty:swap-only "${CASES[@]}" --format json >bad.json || (($? == 1))
"$PERFCONFORM" report good.json bad.json --format html >page.html || (($? == 1))
start_browser

check "the matrix has the report's counts, with a sign as well as a colour"
prefer light
visit "$PWD/page.html"
failing=$(jq '[.runs[0].cases[] | select(.name | startswith("branch/")).files[] | select(.fails)] |
	length' bad.json)
assert_equal "$(count tr.twin) $(count .cell)" "2 6"
assert_equal "$(text_of '.cell.fail b')" "✕ $failing"
assert_contains "$(text_of '.cell.pass b')" "✓"
assert_contains "$(text_of .facts)" "$(jq -r '.runs[0].corpus' good.json)"
screenshot overview

check "it opens on what the judged tool reads, and our own decoder has one line"
assert_contains "$(text_of 'main section')" "Wrong in big-endian files: branch stacks."
assert_equal "$(text_of a.standing)" "✕ $(jq -r '.runs[0].answer.rows[1].cells[2].text' bad.json)"
assert_contains "$(text_of '#own')" "reference, passed every file"
assert_equal "$(count .run)" 1

check "the keyboard leads from a cell to a cause"
tab_to .cell
press "$DOWN$RIGHT"
assert_contains "$(evaluate document.activeElement.title)" "be.data, attr"
visit "$PWD/page.html"
tab_to .cell
press "$DOWN$ENTER"
assert_contains "$(text_of nav)" "branch, be.data"
screenshot area
tab_to a.finding
press "$ENTER"
assert_matches "$(text_of h2)" "^sample.branches.abort and [0-9]+ more fields are wrong$"
assert_contains "$(text_of .defect)" "$(jq -r '.runs[0].causes[0].sentence' bad.json)"
assert_equal "$(count path.wrong)" \
	"$(jq '[.runs[0].bit_maps[].wires[] | select(.used and .used != .right)] | length' bad.json)"
screenshot cause

check "a finding has one block to send"
note=$(text_of '#send code')
for line in 'Version: faulty:swap-only ' 'Symptom: ' 'Cause: ' '  perfconform (run|reduce) .*--only branch/abort'; do
	assert_matches "$note" "^$line"
done

check "and on to a case, with its bytes, its wires and a command that works"
press "/power-pred"
tab_to a.file
press "$ENTER"
assert_equal "$(text_of h2)" branch/power-predicted
assert_contains "$(text_of .bytes)" 4000000000000000
assert_contains "$(text_of '.field:not(.faint) title')" "predicted bit 0 is in bit 62, and came from bit 1"
run bash -c "$(text_of '.command code')"
assert_status 1
assert_contains "$stdout" "FAIL branch/power-predicted"
screenshot case

check "Escape goes up, and Back returns"
press "$ESCAPE"
assert_equal "$(text_of 'nav [aria-current=page]')" Finding
go_back
assert_equal "$(text_of h2)" branch/power-predicted

check "it follows the reader's theme, and keeps a chosen one over a reload"
light=$(evaluate 'getComputedStyle(document.body).backgroundColor')
prefer dark
assert test "$(evaluate 'getComputedStyle(document.body).backgroundColor')" != "$light"
screenshot case-dark
click '#theme'
webdriver /refresh '{}' >/dev/null
assert_equal "$(evaluate 'getComputedStyle(document.body).backgroundColor')" "$light"

check "filters narrow the matrix"
visit "$PWD/page.html#show=fail"
assert_equal "$(count tr.twin) $(count .cell.pass)" "1 0"
press "/no such thing"
assert_contains "$(text_of main)" "No file matches"

check "Back undoes a whole search, and stays on the page"
go_back
assert_equal "$(evaluate 'location.hash + search.value') $(count tr.twin)" "#show=fail 1"

# The faulty decoder's results, with one of each thing that a run of perf has.
jq 'def be($name): .cases[] | select(.name == $name).files.be;
	.runs[0] |= (.decoder = "perf:text" | .catalogued = true |
	.defects = [{name: "not-moved", symptom: "Flags are wrong.", cause: "`swap()` is short, so `r-xp` from PowerPC is lost.", fixed: "9.1"},
		{name: "in-pipes", symptom: "Pipes are wrong.", cause: "It forgets.", upstream: "posted",
		upstream_link: "https://example.org/1", upstream_note: "It remembers."}] |
	(.cases[].files[].misses[]?).defect = "not-moved" |
	(be("branch/power-predicted").misses[]).defect = "in-pipes" |
	be("branch/priv") = {verdict: "crash", compared: 0, dependence: "order-dependent", class: "both-orders",
		stderr: ["its last words"], commands: ["script -i ./perf.data"]} | .tool = "my perf" |
	be("attr/precise-ip-1") = {verdict: "not-shown", compared: 0, unshown: "unsupported"})' bad.json >named.json
# Under perf's name, its defects would be looked up afresh.
jq '.runs[0].decoder = "mine"' named.json >mine.json
"$PERFCONFORM" report mine.json good.json named.json --format html >named.html || (($? == 1))
visit "$PWD/named.html#run=0"

# files_with CONDITION: as the page counts them.
files_with() {
	jq -r "[.runs[0].cases[].files[] | select($1)] | \"\(length) file\"" mine.json
}

check "findings keep their order, new ones first, and a defect has its cause and fix"
assert_equal "$(evaluate '[...document.querySelectorAll(".finding strong")].map((title) => title.textContent).join()')" \
	"crash new, not in the catalogue,Flags are wrong. fixed by 9.1,Pipes are wrong. a patch is posted"
assert_equal "$(text_of '.source code')" "swap()"
screenshot defects

check "classes and reasons are counted and defined, and a run says what it skipped"
assert_contains "$(text_of .labels)" "1 both-ordersIt has nothing to do with byte order."
assert_contains "$(text_of .labels)" "1 unsupportedThe decoder refused"
assert_contains "$(text_of .warning | tr -d ,)" \
	"skipped $(($("$PERFCONFORM" list | wc -l) - $(jq '.runs[0].cases | length' bad.json))) cases"

check "the fields that a row leaves out are behind it"
assert_contains "$(text_of '#findings li:nth-child(2) .traits')" "more fields"
click '#findings li:nth-child(2) a'
assert_equal "$(text_of .traits | grep -o sample.branches | wc -l)" \
	"$(jq '[.runs[0].cases[].files[].misses[]? | select(.defect == "not-moved").field] | unique | length' mine.json)"

check "a bit map is shown with its own finding alone"
assert_equal "$(count figure)" 1
go_to 'run=0&case=branch/power-predicted'
assert_equal "$(count figure) $(count .bytes)" "0 1"

check "a case shows the other decoders' results"
assert_matches "$(text_of '#others')" 'pass ?reference .* be.data.*wrong ?perf:text .* be.data'

check "and the tool's own command"
visit "$PWD/named.html#run=0&case=branch%2Fpriv"
assert_contains "$(text_of 'section .command code')" "'my perf' script -i ./perf.data"

check "a class can be chosen, and order-dependent takes in crashes"
go_to 'run=0&q=order-dependent'
assert_contains "$(text_of '#files h3')" "$(files_with '[., .misses[]?] | any(.dependence == "order-dependent")')"
evaluate 'void (show.value = "both-orders", show.dispatchEvent(new Event("change")))' >/dev/null
assert_equal "$(count a.finding) $(text_of 'a.file code')" "1 branch/priv"

check "a search takes the words that a reader would type"
go_to 'run=0&q=Big-endian'
assert_contains "$(text_of '#files h3')" "$(jq '.runs[0].cases | length' mine.json) files"
go_to 'run=0&q=damaged files'
assert_contains "$(text_of '#files h3')" "$(jq '.runs[0].damaged.files' mine.json) files"
go_to 'run=0&q=attr[0].precise_ip'
assert_contains "$(text_of '#files')" attr/precise-ip-1

check "a field finds the passes too"
go_to 'run=0&q=sample[3].branches[0].predicted&show=fail'
assert_contains "$(text_of '#files h3')" "$(files_with 'any(.misses[]?; .field == "sample.branches.predicted")')"
go_to 'run=0&q=sample.branches.predicted&show=pass'
assert_contains "$(text_of '#files')" "branch/predicted le.data"

check "whatever a finding's row says is found"
for words in 'swap()' r-xp PowerPC 'fixed by 9.1' 'Flags are wrong.' 'expected 1, got 0'; do
	go_to "q=$words"
	assert_contains "$words: $(text_of main)" "Flags are wrong. fixed by"
done

check "a filter that finds nothing in a finding offers to search everything"
go_to 'run=0&cause=1'
press /precise-ip
click '#wider a'
assert_equal "$(evaluate location.hash) $(count .cell)" "#q=precise-ip 6"

check "a click on a wrong field opens that field"
go_to 'run=0&cause=1'
click 'a.file[href*="layout-4.3&cause=1&field=sample.branches.cycles"]'
assert_contains "$(text_of '.miss[open] summary')" .cycles
assert test "$(count .miss)" -gt 1

check "Esc and Back return to the row"
press "$ESCAPE"
assert_contains "$(evaluate document.activeElement.href)" "layout-4.3&cause=1&field=sample.branches.cycles"
click 'a.file[href*="in-tx"]'
go_back
assert_contains "$(evaluate document.activeElement.href)" in-tx

check "each view has a title of its own"
titles=$(for route in all run=0 run=1 'run=0&cause=1' 'run=0&cause=2' 'run=0&case=branch/priv' 'old=0&new=1' q=priv; do
	go_to "$route"
	evaluate document.title
done)
assert_equal "$(sort <<<"$titles" | uniq -d)" ""

check "only the last button to be pressed says that it has copied"
go_to 'run=0&case=branch/priv'
click .copy
click 'section .copy'
assert_matches "$(evaluate '[...document.querySelectorAll(".copy")].map((button) => button.textContent).join()')" \
	'^Copy,(Copied|Selected)$'

check "each label that a report can have is defined"
go_to view=terms
labels=$(evaluate '[...document.querySelectorAll("dt")].map((label) => label.textContent).join("\n")')
assert_equal "$(jq -r '.runs[0].intact | (.classes, .unshown | keys[]), "not shown", "perf:text"' good.json |
	grep -vxF "$labels")" ''

check "a link to something absent says so"
for route in run=9 'run=0&case=no/such' 'run=0&cause=99' 'run=0&area=none' 'old=0&new=7' show=none; do
	go_to "$route"
	assert_contains "$(text_of .warning)" "This report has no "
done

totals() {
	evaluate '[...document.querySelectorAll(".totals button")].map((total) => total.textContent).join(", ")'
}

check "any two runs can be compared, with the same result as the text"
go_to all
evaluate 'void (older.value = 0, newer.value = 1)' >/dev/null
click '.picker button'
assert_equal "$(totals | sed 's/ 0 wider,//')" \
	"$("$PERFCONFORM" report --compare mine.json good.json | tr '\n' ' ' | sed -n 's/.*Findings: \(.*\)\. Both.*/\1/p')"
click '#fixed summary'
assert_equal "$(text_of '#fixed a.file code')" branch/priv

# In the newer version a defect has spread to a case that passed, one is fixed, and the crash stays.
jq '.runs[0].decoder_version = "6.2"' mine.json |
	jq '(.runs[0].cases[] | select(.name == "branch/abort").files.be) = {verdict: "pass", compared: 1}' >older.json
jq '.runs[0] |= (.decoder_version = "6.12" | del(.defects[1]) |
	(.cases[] | select(.name == "branch/power-predicted").files.be) = {verdict: "pass", compared: 1} |
	(.cases[] | select(.name == "branch/cycles").files.be) |= (.class = "both-orders" | .misses[].class = .class))' \
	mine.json >newer.json
"$PERFCONFORM" report newer.json good.json older.json --format html >versions.html || (($? == 1))

check "a comparison has its versions in order, its totals first, and each defect once"
visit "$PWD/versions.html"
click '.picker button'
assert_matches "$(text_of h2)" 'mine 6.2 .*\(older\) to mine 6.12 .*\(newer\)'
assert_matches "$(text_of '#older')" 'mine 6.2 .*mine 6.12 '
assert_contains "$(totals)" "0 new, 0 uncovered, 1 wider, 0 lost, 1 fixed, 0 changed, 1 still failing"
assert_equal "$(in_sight .totals) $(count a.finding)" "true 3"
screenshot comparison

check "a row that still fails opens the newer run's finding, and Esc returns to the comparison"
click '#still-failing a.finding'
assert_contains "$(text_of 'nav [aria-current=page]')" "mine 6.12"
press "$ESCAPE"
assert_equal "$(text_of 'nav [aria-current=page]')" Comparison

check "under a filter, a finding's row, its badge and its list have the same count"
go_to 'run=0&show=both-orders&q=Flags'
row=$(text_of '.finding .badge')
assert_matches "$row" '^✕ 1 of [0-9]+ files$'
click a.finding
assert_equal "$(text_of '.lead .badge')" "$row"
assert_matches "$(text_of '#files h3')" '^1 file '
visit "$PWD/named.html"

check "on a phone the matrix keeps its labels, and a whole bit map is in sight"
screen 375 667
go_to all
evaluate 'void document.querySelector(".scroll").scrollIntoView()' >/dev/null
assert test "$(evaluate 'document.querySelector(".scroll").scrollLeft = 999, document.querySelector(".scroll").scrollLeft')" -gt 10
assert_equal "$(in_sight .order) $(in_sight '.subject a')" "true true"
assert_equal "$(evaluate 'document.documentElement.scrollWidth <= innerWidth')" true
screenshot phone-matrix
go_to 'run=0&cause=1'
evaluate 'void document.querySelector("svg").scrollIntoView({block: "center"})' >/dev/null
assert_equal "$(in_sight svg)" true
screenshot phone-bit-map

check "the bit map follows a phone that is turned"
screen 844 390
assert_equal "$(count svg.wide) $(count svg.tall)" "1 0"
screen 390 844
assert_equal "$(count svg.wide) $(count svg.tall)" "0 1"
screen 1280 900

check "the page of --compare opens on the comparison"
"$PERFCONFORM" report --compare good.json bad.json --format html >changes.html || (($? == 1))
visit "$PWD/changes.html"
assert_contains "$(text_of '#new h3')" "1 new"

check "a decoder that fails as its baseline lists is not said to conform"
"$PERFCONFORM" run --decoder faulty:swap-only --only 'branch/p*' --baseline known.jsonl \
	--update-baseline --format html >known.html
visit "$PWD/known.html"
assert_equal "$(text_of 'header .badge')" "△ known failures"

check "nor is one that has come right said to fail"
"$PERFCONFORM" run --decoder reference --only 'branch/p*' --baseline known.jsonl --format json=mended.json \
	--format html >mended.html || (($? == 1))
visit "$PWD/mended.html"
assert_equal "$(text_of 'header .badge')" "≠ unlike the baseline"
assert_equal "$(text_of '.facts dd')" \
	"$(jq -r '.runs[0].intact | "\(.failing) unlike the baseline, \(.files - .failing) passing"' mended.json)"

check "markup stays text, wherever a report has it"
jq --arg text '</script><img src=x><!--' '(.. | objects | (.decoder, .decoder_version, .why, .got,
	.sentence, .word, .rerun, .name, .field | strings)) += $text' bad.json >unruly.json
"$PERFCONFORM" report unruly.json --format html >unruly.html || (($? == 1))
visit "$PWD/unruly.html#run=0&cause=0"
tab_to a.file
press "$ENTER"
assert_contains "$(text_of h2)" '</script><img src=x><!--'
assert_equal "$(count img) $(count figure)" "0 1"

check "ten decoders of 700 cases open without drawing every case"
jq '.runs |= [.[0] | .cases |= [limit(700; range(700) as $i | .[] | .name += "-\($i)")] |
	.decoder += (range(10) | tostring)]' bad.json >large.json
"$PERFCONFORM" report large.json --format html >large.html || (($? == 1))
visit "$PWD/large.html"
assert_equal "$(count tr.twin)" 20
assert test "$(count 'main *')" -lt 5000

check "on a phone, the last run's cells have their headings, and the focus stays in sight"
screen 390 664
evaluate 'void document.querySelector(".cell").focus()' >/dev/null
press "$(printf "%.0s$DOWN" {1..19})$RIGHT$RIGHT"
assert_contains "$(evaluate document.activeElement.title)" swap-only9
assert_equal "$(in_sight .cell:focus) $(in_sight '.matrix thead th:last-child')" "true true"
press "$LEFT$LEFT$(printf "%.0s$UP" {1..13})"
assert_equal "$(in_sight .cell:focus) $(in_sight '.matrix thead th:nth-child(2)')" "true true"
screenshot phone-many-runs
screen 1280 900

check "a long list grows on request"
go_to run=9
assert_equal "$(count a.file)" 60
click '#files button'
assert_equal "$(count a.file)" 1400

check "Back from a case finds the list as it was left"
evaluate 'void scrollTo(0, 9000)' >/dev/null
click '#files li:nth-child(200) a'
assert_equal "$(evaluate scrollY) $(count .command)" "0 1"
go_back
assert_equal "$(evaluate scrollY) $(count a.file)" "9000 1400"

check "axe-core finds nothing serious in any view, in either theme"
if [[ ${AXE-} ]]; then
	visit "$PWD/versions.html"
	webdriver /execute/sync "$(jq -Rs '{args: [], script: .}' "$AXE")" >/dev/null
	for theme in light dark; do
		evaluate "void (document.documentElement.dataset.theme = '$theme')" >/dev/null
		for route in all q=priv run=0 'run=0&cause=1' 'run=0&case=branch/cycles' 'old=2&new=0' view=terms; do
			go_to "$route"
			assert_equal "$theme $route: $(accessibility_faults)" "$theme $route: "
		done
	done
else
	skip "Debian has no axe-core; set AXE to the path of an axe.min.js"
fi

check "nothing went wrong or was fetched, and nothing could be"
assert_equal "$(console_messages)" ""
assert_equal "$(evaluate 'performance.getEntriesByType("resource").length')" 0
evaluate 'void (new Image().src = "page.html")' >/dev/null
assert_contains "$(console_messages)" "Content Security Policy"

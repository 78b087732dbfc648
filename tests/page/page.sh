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
assert_equal "$(count tr.twin) $(count .cell)" "4 12"
assert_equal "$(text_of '.cell.fail b')" "✕ $failing"
assert_contains "$(text_of '.cell.pass b')" "✓"
assert_contains "$(text_of .facts)" "$(jq -r '.runs[0].corpus' good.json)"
screenshot overview

check "the keyboard leads from a cell to a cause"
tab_to .cell
press "$DOWN$DOWN$DOWN$RIGHT"
assert_contains "$(evaluate document.activeElement.title)" "be.data, attr"
visit "$PWD/page.html"
tab_to .cell
press "$DOWN$DOWN$DOWN$ENTER"
assert_contains "$(text_of nav)" "branch, be.data"
screenshot area
tab_to a.finding
press "$ENTER"
assert_equal "$(text_of h2)" "$(jq -r '.runs[0].causes[0].sentence' bad.json)"
assert_equal "$(count path.wrong)" \
	"$(jq '[.runs[0].bit_maps[].wires[] | select(.used and .used != .right)] | length' bad.json)"
screenshot cause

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
assert_equal "$(text_of 'nav [aria-current=page]')" Cause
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
	.defects = [{name: "not-moved", symptom: "Flags are wrong.", cause: "`swap()` is short.", fixed: "9.1"},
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
	"crash new, not in the catalogue,not-moved fixed by 9.1,in-pipes a patch is posted"
assert_equal "$(text_of '.source code')" "swap()"
screenshot defects

check "classes and reasons are counted and defined, and a run says what it skipped"
assert_contains "$(text_of .labels)" "1 both-ordersIt has nothing to do with byte order."
assert_contains "$(text_of .labels)" "1 unsupportedThe decoder refused"
assert_contains "$(text_of .warning)" \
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
go_to 'run=0&q=sample[3].branches[0].predicted'
assert_contains "$(text_of '#files h3')" "$(files_with 'any(.misses[]?; .field == "sample.branches.predicted")')"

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

check "any two runs can be compared, with the same result as the text"
go_to all
click '.picker button'
assert_equal "$(evaluate '[...document.querySelectorAll(".changes h3")].map((title) => title.firstChild.data.trim()).join(", ")')" \
	"$("$PERFCONFORM" report --compare mine.json good.json | sed -n 's/^Findings: \(.*\)\. Both.*/\1/p')"
click '#fixed summary'
assert_equal "$(text_of '#fixed a.file code')" branch/priv
screenshot comparison

check "on a phone the matrix keeps its labels, and a whole bit map is in sight"
screen 375 667
go_to all
# in_sight SELECTOR: whether the first such element is wholly on the screen, and not covered.
in_sight() {
	evaluate "(({left, right, top, bottom}) => left >= 0 && right <= innerWidth && top >= 0 && bottom <= innerHeight &&
		Boolean(document.elementFromPoint(left + 2, top + 2).closest('$1')))(document.querySelector('$1').getBoundingClientRect())"
}
assert test "$(evaluate 'document.querySelector(".scroll").scrollLeft = 999, document.querySelector(".scroll").scrollLeft')" -gt 20
assert_equal "$(in_sight .order) $(in_sight '.subject a')" "true true"
assert_equal "$(evaluate 'document.documentElement.scrollWidth <= innerWidth')" true
screenshot phone-overview
go_to 'run=0&cause=1'
evaluate 'void document.querySelector("svg").scrollIntoView({block: "center"})' >/dev/null
assert_equal "$(in_sight svg)" true
screenshot phone-bit-map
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

check "nothing went wrong or was fetched, and nothing could be"
assert_equal "$(console_messages)" ""
assert_equal "$(evaluate 'performance.getEntriesByType("resource").length')" 0
evaluate 'void (new Image().src = "page.html")' >/dev/null
assert_contains "$(console_messages)" "Content Security Policy"

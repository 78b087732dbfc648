#!/bin/bash
# The page's main path in headless Firefox. Debian has no geckodriver, so this speaks Marionette:
# each message is its length, a colon and JSON.
. tests/e2e/lib.bash

receive() {
	local LC_ALL=C length
	read -r -t 120 -d : length <&3
	read -r -t 120 -N "$length" reply <&3
}

# ask COMMAND PARAMETERS: prints the answer's value.
ask() {
	local message="[0,1,\"WebDriver:$1\",$2]" reply
	printf '%s:%s' "${#message}" "$message" >&3
	receive
	jq -r 'if .[2] then error(.[2].message) else .[3].value // empty end' <<<"$reply"
}

evaluate() {
	ask ExecuteAsyncScript "$(jq -acn --arg code "$1" '{args: [], script: "setTimeout(() => arguments[0](\($code)), 50)"}')"
}

text_of() {
	evaluate "document.querySelector('$1')?.textContent"
}

click() {
	ask ElementClick "$(ask FindElement "{\"using\":\"css selector\",\"value\":\"$1\"}" | jq -c '{id: .[]}')"
}

press() {
	ask PerformActions "$(jq -acn "\"$1\""' | {actions: [{type: "key", id: "keys", actions:
		[split("")[] | {type: ("keyDown", "keyUp"), value: .}]}]}')"
}

_stop_firefox() {
	local ending=$?
	set +e
	kill "$firefox" 2>/dev/null
	wait "$firefox"
	return "$ending"
}

cd "$SCRATCH"
check "Firefox opens on the answer"
command -v firefox-esr >/dev/null || { fail "no firefox-esr; run 'make deps-page'" && exit; }
"$PERFCONFORM" run --decoder faulty:swap-only --only 'branch/[a-r]*' --only 'branch/walking-*' \
	--format html >page.html || (($? == 1))
mkdir profile
echo 'user_pref("marionette.port", 0);' >profile/user.js
HOME=$SCRATCH firefox-esr --headless --offline --marionette --no-remote --profile profile >firefox.log 2>&1 &
firefox=$!
trap '_stop_firefox; _end_script' EXIT
until [[ -s profile/MarionetteActivePort ]]; do
	kill -0 $firefox
	sleep 0.2
done
exec 3<>"/dev/tcp/127.0.0.1/$(<profile/MarionetteActivePort)"
receive
ask NewSession '{}'
ask Navigate "$(jq -acn --arg url "file://$PWD/page.html" '{$url}')"
assert_contains "$(text_of .pitfall)" "Wrong in big-endian files: branch stacks."

check "it leads to a finding, with its bit map and what to send"
click a.pitfall
assert_contains "$(text_of '#send code')" "perfconform reduce"
assert test "$(evaluate 'document.querySelector("path.wrong").getBoundingClientRect().height')" != 0

check "a filter and a click lead to a case"
press /power-pred
click a.file
assert_equal "$(text_of h2)" branch/power-predicted
assert_contains "$(text_of .bytes)" 4000000000000000

check "Esc returns to the row, and Back to the case"
press '\ue00c'
assert_contains "$(evaluate document.activeElement.href)" power-predicted
evaluate 'void history.back()'
assert_contains "$(evaluate document.title)" branch/power-predicted

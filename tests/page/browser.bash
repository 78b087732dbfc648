# Drives headless Chromium through chromedriver's WebDriver interface, on this machine only.
# Source it after e2e/lib.bash.

# shellcheck disable=SC2034 # for the tests
readonly TAB='\ue004' ENTER='\ue007' ESCAPE='\ue00c' LEFT='\ue012' UP='\ue013' RIGHT='\ue014' DOWN='\ue015'

# webdriver PATH BODY: prints the answer's value.
webdriver() {
	curl -sS --noproxy '*' --max-time 120 --data-binary @- "$_driver$1" <<<"$2" |
		jq -r '.value | if type == "object" and .error then error(.message) else . end'
}

_stop_browser() {
	local ending=$?
	set +e
	curl -s --noproxy '*' -X DELETE "$_driver" >/dev/null
	kill "$_driver_pid" 2>/dev/null
	return "$ending"
}

start_browser() {
	local port='' browser flags=(--headless --disable-gpu --disable-quic --no-first-run
		--disable-background-networking --disable-component-update --disable-sync
		'--window-size=1280,1000' "--user-data-dir=$SCRATCH/profile")

	browser=$(command -v "${CHROMIUM:-chromium}") && command -v chromedriver curl >/dev/null ||
		browser=''
	[[ $browser ]] || { fail "no chromium, chromedriver or curl; run 'make deps-page'" && exit; }
	# It does not start as root with its sandbox.
	((EUID)) || flags+=(--no-sandbox)
	: >"$SCRATCH/driver.log"
	chromedriver --port=0 >>"$SCRATCH/driver.log" 2>&1 &
	_driver_pid=$! _driver=''
	trap '_stop_browser; _end_script' EXIT
	until [[ $port ]]; do
		kill -0 $_driver_pid
		sleep 0.1
		port=$(sed -n 's/.*successfully on port \([0-9]*\).*/\1/p' "$SCRATCH/driver.log")
	done
	_driver=http://127.0.0.1:$port/session
	_driver+=/$(webdriver '' "$(jq -n --arg binary "$browser" '{capabilities: {alwaysMatch: {
		"goog:loggingPrefs": {browser: "ALL"},
		"goog:chromeOptions": {binary: $binary, args: $ARGS.positional}}}}' \
		--args -- "${flags[@]}")" | jq -r .sessionId)
}

# visit FILE[#ROUTE]
visit() {
	webdriver /url '{"url":"about:blank"}' >/dev/null
	webdriver /url "$(jq -n --arg url "file://$1" '{$url}')" >/dev/null
}

# evaluate EXPRESSION: its value, once the page has had a turn to draw itself.
evaluate() {
	webdriver /execute/sync "$(jq -n --arg code "$1" '{args: [], script:
		"return new Promise((go) => requestAnimationFrame(() => setTimeout(go))).then(() => (\($code)))"}')"
}

count() {
	evaluate "document.querySelectorAll('$1').length"
}

text_of() {
	evaluate "document.querySelector('$1')?.textContent"
}

# click SELECTOR
click() {
	evaluate "document.querySelector('$1').click()" >/dev/null
}

# go_to ROUTE: as a link within the page would, which is quicker than a visit.
go_to() {
	evaluate "void (location.hash = '$1')" >/dev/null
}

go_back() {
	webdriver /back '{}' >/dev/null
}

# press KEYS: real key events, one for each character.
press() {
	webdriver /actions "$(jq -n "\"$1\""' | {actions: [{type: "key", id: "keys", actions:
		[split("")[] | {type: ("keyDown", "keyUp"), value: .}]}]}')" >/dev/null
	evaluate 0 >/dev/null
}

# tab_to SELECTOR: as a reader without a mouse would.
tab_to() {
	local tries
	for ((tries = 0; tries < 20; tries++)); do
		press "$TAB"
		[[ $(evaluate "document.activeElement.matches('$1')") == false ]] || return 0
	done
	fail "Tab does not reach $1"
}

# in_sight SELECTOR: whether the first such element is wholly on the screen, and not covered.
in_sight() {
	evaluate "(({left, right, top, bottom}) => left >= 0 && right <= innerWidth && top >= 0 && bottom <= innerHeight &&
		Boolean(document.elementFromPoint(left + 2, top + 2).closest('$1')))(document.querySelector('$1').getBoundingClientRect())"
}

# prefer light|dark
prefer() {
	webdriver /goog/cdp/execute '{"cmd": "Emulation.setEmulatedMedia", "params":
		{"features": [{"name": "prefers-color-scheme", "value": "'"$1"'"}]}}' >/dev/null
}

# screen WIDTH HEIGHT
screen() {
	webdriver /goog/cdp/execute '{"cmd": "Emulation.setDeviceMetricsOverride", "params":
		{"width": '"$1"', "height": '"$2"', "deviceScaleFactor": 1, "mobile": false}}' >/dev/null
}

# What axe-core, which the page must have been given, calls serious or critical.
accessibility_faults() {
	webdriver /execute/async "$(jq -n '{args: [], script: "axe.run({resultTypes: [\"violations\"]}).then(({violations}) =>
		arguments[0](violations.filter(({impact}) => /serious|critical/.test(impact))
		.map(({id, nodes}) => id + \" \" + nodes[0].target).join()))"}')" || echo "axe-core did not run"
}

# Errors, and whatever the security policy has stopped, since the last call.
console_messages() {
	webdriver /se/log '{"type":"browser"}' | jq -r '.[].message'
}

screenshot() {
	mkdir -p "$BUILD/screenshots"
	webdriver /goog/cdp/execute '{"cmd": "Page.captureScreenshot", "params": {}}' |
		jq -r .data | base64 -d >"$BUILD/screenshots/$1.png"
}

// The address says what is shown, so Back, reloading and links all work.

/** @returns {Route} */
function currentRoute() {
	return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** The views from the top down to the one that the route names.
 * @param {Subject[]} subjects @param {Route} route
 * @returns {{name: string, route: Route, draw: () => Child[]}[]} */
function trailTo(subjects, route) {
	const subject = subjects.find(({ index }) => String(index) === route.run);
	const trail = [{ name: "All results", route: filterIn(route), draw: () => overview(subjects, route) }];

	if (!subject) return trail;
	const finding = subject.findings.find(({ index }) => String(index) === route.cause);
	const test = subject.run.cases.find(({ name }) => name === route.case);
	const part = [route.area, route.order && `${route.order}.data`].filter(Boolean).join(", ");
	const whole = { ...filterIn(route), run: route.run };
	const within = { ...whole, order: route.order, area: route.area };

	trail.push({ name: subject.title, route: whole, draw: () => runView(subject, whole) });
	if (part) trail.push({ name: part, route: within, draw: () => runView(subject, within) });
	if (finding) {
		const cause = { ...within, cause: route.cause };

		trail.push({ name: "Cause", route: cause, draw: () => causeView(subject, finding, cause) });
	}
	if (test) trail.push({ name: test.name, route, draw: () => caseView(subject, test, finding) });
	return trail;
}

/** @param {Subject[]} subjects @param {HTMLElement} main */
function render(subjects, main) {
	const trail = trailTo(subjects, currentRoute());
	const crumbs = trail.map(({ name, route }, at) => tag("li", {}, tag("a",
		{ href: addressOf(route), "aria-current": at === trail.length - 1 ? "page" : "false" }, name)));

	main.textContent = "";
	fill(main, {}, [
		trail.length > 1 && tag("nav", { "aria-label": "Path" }, tag("ol", {}, ...crumbs)),
		...trail[trail.length - 1].draw(),
	]);
}

function themeButton() {
	const button = tag("button", { type: "button", id: "theme" });
	const choose = (/** @type {boolean} */ dark) => {
		document.documentElement.dataset.theme = dark ? "dark" : "light";
		button.textContent = dark ? "Light theme" : "Dark theme";
	};
	const preference = matchMedia("(prefers-color-scheme: dark)");

	button.addEventListener("click", () => choose(document.documentElement.dataset.theme !== "dark"));
	preference.addEventListener("change", () => choose(preference.matches));
	choose(preference.matches);
	return button;
}

/** @param {() => void} redraw */
function filterControls(redraw) {
	const search = fill(document.createElement("input"), { type: "search", id: "search",
		"aria-label": "Filter", placeholder: "Filter by decoder, case, field or cause  ( / )" }, []);
	const show = fill(document.createElement("select"), { id: "show", "aria-label": "Show" }, [
		tag("option", { value: "" }, "all files"),
		...STATES.map((state) => tag("option", { value: state }, `only ${STATE_NAMES[state]}`)),
	]);
	const change = () => {
		history.replaceState(null, "",
			addressOf({ ...currentRoute(), case: "", q: search.value, show: show.value }));
		redraw();
	};
	const follow = () => {
		search.value = currentRoute().q ?? "";
		show.value = currentRoute().show ?? "";
	};

	search.addEventListener("input", change);
	show.addEventListener("change", change);
	addEventListener("hashchange", follow);
	follow();
	return [search, show];
}

/** @param {KeyboardEvent} event */
function takeShortcut(event) {
	const search = document.getElementById("search");
	const above = document.querySelector("nav li:nth-last-child(2) a");

	if (event.target === search || event.ctrlKey || event.altKey || event.metaKey) return;
	if (event.key === "/") {
		search?.focus();
		event.preventDefault();
	} else if (event.key === "Escape" && above instanceof HTMLElement) {
		above.click();
	}
}

function start() {
	const results = /** @type {Results} */ (embedded("results"));
	const findings = /** @type {StoredFinding[][]} */ (embedded("grouping"));
	const subjects = results.runs.map((run, index) => subjectOf(run, index, findings[index]));
	const failing = results.runs.filter((run) => !run.conforms).length;
	const main = tag("main");

	document.body.append(
		tag("header", {}, tag("h1", {}, tag("a", { href: "#" }, "perfconform")),
			subjects.length === 1 || !failing ? conformsBadge(...results.runs) :
				badge("fail", `${failing} of ${subjects.length} runs failing`),
			tag("div.controls", { role: "search" }, ...filterControls(() => render(subjects, main))),
			themeButton()),
		main,
		tag("footer", {}, `perfconform ${results.perfconform}. Press / to filter, and Esc to go up.`));
	addEventListener("hashchange", () => {
		render(subjects, main);
		main.querySelector("h2")?.focus({ preventScroll: true });
		scrollTo(0, 0);
	});
	addEventListener("keydown", takeShortcut);
	render(subjects, main);
}

start();

// Which view an address names, and the controls around it.

/** @typedef {{name: string, title?: string, route: Route, draw: () => Child[]}} Step */

/** @param {string} what that the address names @param {Route} route @returns {Step} */
function absence(what, route) {
	const name = "Not found";

	return { name, route, draw: () => [viewTitle(name), warning(`This report has no ${what}.`)] };
}

/** @template {{index: number}} T @param {T[]} items @param {string} [number] */
function numbered(items, number) {
	return items.find(({ index }) => String(index) === number);
}

/** The views from a run down to the one that the route names.
 * @param {Subject[]} subjects @param {Route} route @returns {Step[]} */
function trailInRun(subjects, route) {
	const subject = numbered(subjects, route.run);

	if (!subject) return [absence(`run ${route.run}`, route)];
	const finding = numbered(subject.findings, route.cause);
	const test = subject.run.cases.find(({ name }) => name === route.case);
	const part = [route.area, route.order && `${route.order}.data`].filter(Boolean).join(", ");
	const whole = { ...filterIn(route), old: route.old, new: route.new, run: route.run };
	const within = { ...whole, order: route.order, area: route.area };
	const cause = { ...within, cause: route.cause };
	/** @type {Step[]} */
	const trail = route.old ? [] : [{ name: subject.title, route: whole, draw: () => runView(subject, whole) }];
	const endWithout = (/** @type {string} */ what) => [...trail, absence(`${what} for ${subject.title}`, route)];

	if (!twinsIn(subject, { order: route.order, area: route.area }).length) return endWithout(`files of ${part}`);
	if (part) trail.push({ name: part, route: within, draw: () => runView(subject, within) });
	if (route.cause && !finding) return endWithout(`finding ${route.cause}`);
	if (finding)
		trail.push({ name: route.old ? `Finding of ${subject.title}` : "Finding", route: cause,
			title: finding.defect?.name ?? findingTitle(finding).replace(/`/g, ""),
			draw: () => causeView(subject, finding, cause) });
	if (route.case && !test) return endWithout(`case ${route.case}`);
	if (test) trail.push({ name: test.name, route, draw: () => caseView(subjects, subject, test, route.field) });
	return trail;
}

/** The views below the overview.
 * @param {Report} report @param {Route} route @returns {Step[]} */
function trailTo(report, route) {
	const older = numbered(report.subjects, route.old), newer = numbered(report.subjects, route.new);

	if (route.show && ![...STATES, ...CLASSES, ...REASONS].includes(route.show))
		return [absence(`label ${route.show}`, route)];
	if (route.view === "terms") return [{ name: "Labels", route, draw: termsView }];
	if (route.view) return [absence(`view ${route.view}`, route)];
	if (older && newer && report.comparisons.pairs.length) {
		const pair = { ...filterIn(route), old: route.old, new: route.new };

		return [{ name: "Comparison", title: `${older.title} to ${newer.title}`, route: pair,
			draw: () => comparisonView(report, older, newer, pair) },
		...(route.run ? trailInRun(report.subjects, route) : [])];
	}
	if (route.old || route.new) return [absence("such comparison", route)];
	if (route.run || route.case || route.cause) return trailInRun(report.subjects, { run: "0", ...route });
	return [];
}

/** @param {Report} report @returns {{title: string, children: Child[]}} */
function currentView(report) {
	const here = currentRoute();
	/** @type {Step[]} */
	const trail = [{ name: "All results", route: filterIn(here), draw: () => overview(report, filterIn(here)) },
		...trailTo(report, here)];
	const crumbs = trail.map(({ name, route }, at) => tag("li", {}, tag("a",
		{ href: addressOf(route), "aria-current": at === trail.length - 1 ? "page" : "false" }, name)));
	const filter = [here.q, here.show].filter(Boolean).join(", ");
	const places = trail.slice(trail.length > 1 ? 1 : 0).map(({ name, title }) => title ?? name).reverse();

	return {
		title: [...places, ...(filter ? [`filter: ${filter}`] : []), "perfconform"].join(" · "),
		children: [trail.length > 1 && tag("nav", { "aria-label": "Path" }, tag("ol", {}, ...crumbs)),
			...trail[trail.length - 1].draw()],
	};
}

/** Keeps a choice, and gives the one that is kept. A sandboxed page has no storage.
 * @param {string} [choice] */
function keptTheme(choice) {
	try {
		if (choice) localStorage.setItem("perfconform-theme", choice);
		return localStorage.getItem("perfconform-theme");
	} catch (_refusal) {
		return choice;
	}
}

function themeButton() {
	const button = tag("button", { type: "button", id: "theme" });
	const preference = matchMedia("(prefers-color-scheme: dark)");
	const { dataset } = document.documentElement;
	const apply = (/** @type {string | null | undefined} */ choice) => {
		dataset.theme = choice ?? (preference.matches ? "dark" : "light");
		button.textContent = dataset.theme === "dark" ? "Light theme" : "Dark theme";
	};

	button.addEventListener("click", () => apply(keptTheme(dataset.theme === "dark" ? "light" : "dark")));
	preference.addEventListener("change", () => apply(keptTheme()));
	apply(keptTheme());
	return button;
}

/** @param {(route: Route, typed: boolean) => void} go */
function filterControls(go) {
	const group = (/** @type {string} */ label, /** @type {string[]} */ values) =>
		tag("optgroup", { label }, ...values.map((value) => tag("option", { value }, value)));
	const search = fill(document.createElement("input"), { type: "search", id: "search",
		"aria-label": "Filter", placeholder: "Filter by any text  ( / )" }, []);
	const show = fill(document.createElement("select"), { id: "show", "aria-label": "Show" }, [
		tag("option", { value: "" }, "all files"),
		...STATES.map((state) => tag("option", { value: state }, STATE_NAMES[state])),
		group("Class of failure", CLASSES), group("Not shown, by reason", REASONS),
	]);
	const chosen = () => ({ ...currentRoute(), case: "", field: "", view: "", q: search.value, show: show.value });
	const follow = () => {
		search.value = currentRoute().q ?? "";
		show.value = currentRoute().show ?? "";
	};

	search.addEventListener("input", () => go(chosen(), true));
	show.addEventListener("change", () => go(chosen(), false));
	addEventListener("popstate", follow);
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

/** @param {Subject[]} subjects */
function overallBadge(subjects) {
	const failing = subjects.filter(({ run }) => !run.conforms).length;

	if (subjects.length > 1 && failing) return badge("fail", `${failing} of ${subjects.length} runs failing`);
	return conformsBadge(subjects.find(({ twins }) => countStates(twins).known) ?? subjects[0]);
}

function start() {
	const results = /** @type {Results} */ (embedded("results"));
	const findings = /** @type {StoredFinding[][]} */ (embedded("grouping"));
	const comparisons = /** @type {Comparisons} */ (embedded("comparisons"));
	const folded = /** @type {boolean[]} */ (embedded("folded"));
	const subjects = results.runs.map((run, index) => subjectOf(run, index, findings[index], folded[index]));
	const main = tag("main");

	if (comparisons.opening && !location.hash) history.replaceState(null, "", addressOf({ old: "0", new: "1" }));
	const go = followHistory(main, () => currentView({ subjects, comparisons }));

	document.body.append(
		tag("header", {}, tag("h1", {}, tag("a", { href: addressOf({}) }, "perfconform")),
			overallBadge(subjects),
			tag("div.controls", { role: "search" }, ...filterControls(go)), themeButton()),
		main,
		tag("footer", {}, `perfconform ${results.perfconform}. Press / to filter, and Esc to go up. `,
			tag("a.more", { href: addressOf({ view: "terms" }) }, "What the labels mean")));
	addEventListener("keydown", takeShortcut);
}

start();

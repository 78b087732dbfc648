// Decoder, target and byte order by area.

/** @param {Twin[]} twins @param {Route} route @param {string} place in words */
function matrixCell(twins, route, place) {
	const counts = countStates(twins);
	const worst = STATES.find((state) => counts[state]);
	const label = `${place}: ${countsInWords(counts)}`;

	if (!worst) return tag("td.empty", {}, "–");
	return tag("td", {},
		tag(`a.cell.${worst}`, { href: addressOf(route), title: label, tabindex: -1 },
			tag("b", {}, `${STATE_SIGNS[worst]} ${counts[worst]}`),
			counts[worst] < twins.length && tag("small", {}, `/${twins.length}`), shareBar(counts),
			tag("span.spoken", {}, label)));
}

/** @param {Subject} subject @param {string[]} areas @param {Route} filter */
function matrixRows(subject, areas, filter) {
	const { run, title } = subject;
	const kept = twinsIn(subject, filter);
	const orders = ORDERS.filter((order) => kept.some((twin) => twin.order === order));
	const route = { ...filter, run: String(subject.index) };
	const heading = tag("tr", {}, tag("th.subject", { scope: "rowgroup", colspan: areas.length + 1 },
		tag("div", {}, tag("a", { href: addressOf(route) }, title), " ", conformsBadge(subject))));

	return orders.length > 0 && tag("tbody", {}, heading, ...orders.map((order) => tag("tr.twin", {},
		tag("th.order", { scope: "row", ...explaining(`${order}.data`) }, `${order}.data`,
			order === run.native && tag("small", {}, "native")),
		...areas.map((area) => matrixCell(
			kept.filter((twin) => twin.order === order && twin.area === area),
			{ ...route, order, area }, `${title}, ${order}.data, ${area}`)))));
}

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** The cells are one stop for Tab, and the arrow keys move among them.
 * @param {HTMLElement} table */
function addArrowKeys(table) {
	const grid = [...table.querySelectorAll("tr.twin")].map((row) =>
		[...row.querySelectorAll("td")].map((cell) => cell.querySelector("a")));
	const links = grid.flat().flatMap((link) => link ?? []);

	links[0]?.setAttribute("tabindex", "0");
	grid.forEach((cells, row) => cells.forEach((link, column) => {
		link?.addEventListener("focus", () => {
			for (const other of links) other.tabIndex = other === link ? 0 : -1;
			// A browser is content with a cell that is partly in sight, or under the headings.
			if (!link.matches(":focus-visible")) return;
			link.scrollIntoView({ block: "nearest", inline: "nearest" });
			table.parentElement?.scrollIntoView({ block: "nearest" });
		});
		link?.addEventListener("keydown", (event) => {
			const step = ARROWS[event.key];
			let far = 1;

			if (!step || event.altKey || event.metaKey) return;
			const ahead = () => grid[row + far * step[0]]?.[column + far * step[1]];
			while (ahead() === null) far++;
			ahead()?.focus();
			event.preventDefault();
		});
	}));
}

/** @param {Subject[]} subjects @param {Route} filter */
function matrix(subjects, filter) {
	const areas = areasOf(subjects);
	const bodies = subjects.map((subject) => matrixRows(subject, areas, filter));
	const titles = ["twin", ...areas];
	const table = tag("table.matrix", {},
		tag("thead", {}, tag("tr", {}, ...titles.map((title) => tag("th", { scope: "col" }, title)))),
		...bodies);

	if (!bodies.some(Boolean)) return tag("p.card.muted", {}, "No file matches the filter.");
	addArrowKeys(table);
	return tag("div", {}, tag("div.card.scroll", {}, table),
		tag("p.legend", {}, ...STATES.map((state) => badge(state, STATE_NAMES[state])),
			`A cell counts the files in its worst state, of all in that area. ${TWINS_IN_WORDS} ` +
				"Native is the byte order of the tool's own machine. Arrow keys move among cells.",
			tag("a.more", { href: addressOf({ view: "terms" }) }, "What the labels mean")));
}

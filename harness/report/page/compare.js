// What changed between two runs. changes.c has worked it out for every pair.

/** @param {Subject[]} subjects @param {Route} route */
function comparisonPicker(subjects, route) {
	const choice = (/** @type {string} */ label, /** @type {string} */ chosen) => {
		const select = fill(document.createElement("select"), { "aria-label": label },
			subjects.map(({ index, title }) => tag("option", { value: index }, title)));

		select.value = chosen;
		return select;
	};
	const older = choice("Older run", route.old ?? "0"), newer = choice("Newer run", route.new ?? "1");
	const button = tag("button", { type: "button" }, "Compare");

	button.addEventListener("click", () => {
		location.hash = addressOf({ ...filterIn(route), old: older.value, new: newer.value });
	});
	return tag("p.picker", {}, older, "→", newer, button);
}

/** A finding, and its files by what became of them.
 * @param {Subject} subject that has the finding @param {Change} change @param {Route} filter */
function changeRow(subject, { finding, outcomes }, filter) {
	const listed = finding.index >= 0;
	const route = { ...filter, run: String(subject.index), cause: listed ? String(finding.index) : undefined };

	return tag("li", {}, listed && findingLink(finding, route), ...[...outcomes].map(([phrase, failures]) =>
		foldedPart("details.outcome", [`${counted(fileCount(failures), "file")} ${phrase}`],
			() => [fileList(failures, route)])));
}

/** @param {Subject} subject @param {StoredChange} stored @param {Comparisons} comparisons
 * @param {Route} filter @returns {Change} */
function changeOf(subject, [, , index, digits], { outcomes: meanings }, filter) {
	const keeps = filterOf(subject, filter);
	const whole = typeof index === "number" ? subject.findings[index] :
		findingFrom(subject.run, subject.byCase, index, -1);
	/** @type {Map<string, Failure[]>} */
	const outcomes = new Map();

	whole.failures.forEach((failure, at) => {
		const phrase = meanings[parseInt(digits[at], 16)];

		if (!phrase || !keeps(failure.twin, failure.miss)) return;
		if (!outcomes.has(phrase)) outcomes.set(phrase, []);
		outcomes.get(phrase)?.push(failure);
	});
	return { finding: { ...whole, failures: [...outcomes.values()].flat() }, outcomes };
}

/** @param {Report} report @param {Subject} older @param {Subject} newer @param {Route} route
 * @returns {Child[]} */
function comparisonView({ subjects, comparisons }, older, newer, route) {
	const { notes, changes } = comparisons.pairs[older.index][newer.index];
	const filter = filterIn(route);
	const section = (/** @type {string} */ name, /** @type {number} */ kind) => {
		const rows = changes.filter((stored) => stored[0] === kind).flatMap((stored) => {
			const subject = stored[1] ? newer : older;
			const change = changeOf(subject, stored, comparisons, filter);

			return change.outcomes.size ? [{ subject, change }] : [];
		});

		return tag("section.card.changes", { id: name.replace(" ", "-") },
			tag("h3", {}, `${rows.length} ${name} `, tag("small", {}, MEANINGS.get(name))),
			longList("ul.rows", rows, ({ subject, change }) => changeRow(subject, change, filter)));
	};

	return [viewTitle(`${older.title} → ${newer.title}`), comparisonPicker(subjects, route),
		...notes.map(warning), ...comparisons.kinds.map(section)];
}

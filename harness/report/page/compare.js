// What changed between two runs. changes.c has worked it out for every pair.

/**
 * One finding of one run, and its files by what became of them.
 * @typedef {{kind: string, subject: Subject, finding: Finding, outcomes: Map<string, Failure[]>}} Change
 */

/** Each decoder's runs on one target stand together, the oldest version first.
 * @param {Subject[]} subjects */
function inVersionOrder(subjects) {
	const key = (/** @type {Subject} */ subject) => `${familyOf(subject)} ${subject.run.decoder_version ?? ""}`;

	return [...subjects].sort((a, b) => key(a).localeCompare(key(b), "en", { numeric: true }));
}

/** @param {Subject} subject */
function familyOf({ run }) {
	return `${run.decoder.split(":")[0]} ${run.target}`;
}

/** The last two versions of one decoder, or else the first two runs.
 * @param {Subject[]} subjects */
function likeliestPair(subjects) {
	const sorted = inVersionOrder(subjects);
	const pairs = sorted.slice(1).map((newer, at) => [sorted[at], newer]);

	return pairs.filter(([older, newer]) => familyOf(older) === familyOf(newer)).pop() ?? subjects;
}

/** @param {Subject[]} subjects @param {Route} route */
function comparisonPicker(subjects, route) {
	const choice = (/** @type {string} */ id, /** @type {string} */ chosen) => {
		const select = fill(document.createElement("select"), { id },
			inVersionOrder(subjects).map(({ index, title }) => tag("option", { value: index }, title)));

		select.value = chosen;
		return select;
	};
	const [first, second] = likeliestPair(subjects).map(({ index }) => String(index));
	const older = choice("older", route.old ?? first), newer = choice("newer", route.new ?? second);
	const button = tag("button", { type: "button" }, "Compare");

	button.addEventListener("click", () => {
		location.hash = addressOf({ ...filterIn(route), old: older.value, new: newer.value });
	});
	return tag("p.picker", {}, tag("label", {}, "Older ", older), tag("label", {}, "Newer ", newer), button);
}

/** @param {Subject} subject @param {StoredChange} stored @param {Comparisons} comparisons
 * @param {Route} filter @returns {Change} */
function changeOf(subject, [kind, , index, digits], { kinds, outcomes: meanings }, filter) {
	const keeps = filterOf(subject, filter);
	const finding = typeof index === "number" ? subject.findings[index] :
		findingFrom(subject.run, subject.byCase, index, -1);
	/** @type {Map<string, Failure[]>} */
	const outcomes = new Map();

	finding.failures.forEach((failure, at) => {
		const phrase = meanings[parseInt(digits[at], 16)];

		if (!phrase || !keeps(failure.twin, failure.miss)) return;
		if (!outcomes.has(phrase)) outcomes.set(phrase, []);
		outcomes.get(phrase)?.push(failure);
	});
	return { kind: kinds[kind], subject, finding, outcomes };
}

/** A named defect has one row, whichever runs have it. Its changes keep their order, the gravest first.
 * @param {Change[]} changes @param {Subject} older */
function byDefect(changes, older) {
	const keyOf = (/** @type {Change} */ change) => change.finding.defect?.name ?? change;

	return distinct(changes.map(keyOf)).map((key) => {
		const parts = changes.filter((change) => keyOf(change) === key);
		const isOld = older.findings.some(({ defect }) => defect?.name === key);

		return { parts, kind: isOld && ["new", "uncovered"].includes(parts[0].kind) ? "wider" : parts[0].kind };
	});
}

/** The newer run's finding that has what is left of a change, if it has one.
 * @param {Change} change @param {Subject} newer */
function successorOf({ subject, finding, kind }, newer) {
	const nameOf = (/** @type {Failure} */ { twin, miss }) => [twin.test.name, twin.order, miss?.field].join();
	const names = new Set(finding.failures.map(nameOf));

	if (subject === newer) return finding;
	if (finding.defect) return newer.findings.find(({ defect }) => defect?.name === finding.defect?.name);
	return kind === "fixed" ? undefined : newer.findings.find(({ failures }) =>
		failures.some((failure) => names.has(nameOf(failure))));
}

/** @param {Change[]} parts of one defect @param {Subject} newer @param {Route} route */
function changeRow(parts, newer, route) {
	const successor = successorOf(parts[0], newer);
	const { subject, finding } = successor ? { subject: newer, finding: successor } : parts[0];
	const inRun = { ...route, run: String(subject.index) };

	// What a run's own baseline says of it would only confuse here.
	return tag("li", {}, finding.index >= 0 && findingLink(subject, { ...finding, change: "none" }, inRun),
		...parts.flatMap(({ outcomes }) => [...outcomes]).map(([phrase, failures]) =>
			foldedPart("details.outcome", [`${counted(fileCount(failures), "file")} ${phrase}`],
				() => [fileList(failures, inRun)])));
}

/** @param {string} kind @param {number} count @param {HTMLElement} section */
function totalButton(kind, count, section) {
	const button = tag("button", { type: "button", ...explaining(kind) }, tag("b", {}, String(count)), ` ${kind}`);

	button.toggleAttribute("disabled", !count);
	button.addEventListener("click", () => {
		section.querySelector("h3")?.focus({ preventScroll: true });
		section.scrollIntoView();
	});
	return button;
}

/** @param {Report} report @param {Subject} older @param {Subject} newer @param {Route} route
 * @returns {Child[]} */
function comparisonView({ subjects, comparisons }, older, newer, route) {
	const { notes, changes } = comparisons.pairs[older.index][newer.index];
	const rows = byDefect(changes.map((stored) => changeOf(stored[1] ? newer : older, stored, comparisons, route))
		.filter(({ outcomes }) => outcomes.size), older);
	const kinds = [...comparisons.kinds.slice(0, 2), "wider", ...comparisons.kinds.slice(2)];
	const sections = kinds.map((kind) => {
		const own = rows.filter((row) => row.kind === kind);

		return { kind, count: own.length, element: tag("section.card.changes", { id: kind.replace(" ", "-") },
			tag("h3", { tabindex: -1 }, `${own.length} ${kind} `, tag("small", {}, MEANINGS.get(kind))),
			longList("ul.rows", own, ({ parts }) => changeRow(parts, newer, route))) };
	});

	return [viewTitle(`From ${older.title} (older) to ${newer.title} (newer)`),
		tag("p.totals", {}, ...sections.map(({ kind, count, element }) => totalButton(kind, count, element))),
		comparisonPicker(subjects, route), ...notes.map(warning), !rows.length && widerSearch(route),
		...sections.map(({ count, element }) => count > 0 && element)];
}

// From the whole down: every run, one run, a cause, a case.

const FINDINGS_IN_OVERVIEW = 4;
const PITFALLS_IN_OVERVIEW = 3;
const AUTHORITIES = new Map([
	["reference", "the reference decoder's reading"],
	["twin", "its own output for the other twin, which cannot show a mistake made in both orders"],
]);

/** @param {Twin[]} twins */
function worstFirst(twins) {
	return twins.sort((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state));
}

/** Versions and counts, and any reason to fail that no file shows.
 * @param {Subject} subject */
function runFacts({ run, twins }) {
	const { intact, damaged } = run;
	const totals = (/** @type {boolean} */ ofDamaged) =>
		countsInWords(countStates(twins.filter(({ test }) => Boolean(test.damaged) === ofDamaged)));
	const warnings = [
		run.notice,
		run.stopped,
		run.skipped ? `This run skipped ${counted(run.skipped, "case")}: its options chose only the others, ` +
			"so it says nothing of these." : "",
		run.lost_fields && `The decoder no longer shows ${run.lost_fields.join(", ")}.`,
		...run.stale,
		!(intact.files ? intact : damaged).pass && "A run in which no intact file passes proves nothing.",
	];

	return tag("div", {}, facts([
		["Intact files", totals(false)],
		["Damaged files", totals(true)],
		[["twin", "build"].includes(run.authority) ? "Lines compared" : "Values compared",
			(intact.compared + damaged.compared).toLocaleString("en")],
		["Corpus", run.corpus],
		["Judged against", AUTHORITIES.get(run.authority)],
		["Emulator", run.emulator ?? "none"],
		["Shard", run.shard !== undefined && `${run.shard} of ${run.shard_count}`],
		["Baseline", run.baseline],
		[run.decoder, MEANINGS.get(run.decoder)],
	]), ...warnings.map(warning));
}

/** @param {Route} route */
function isFiltered({ q, show, order, area }) {
	return Boolean(q || show || order || area);
}

/** The answer, or else the first findings.
 * @param {Subject} subject @param {Route} filter */
function runCard(subject, filter) {
	const route = { ...filter, run: String(subject.index) };
	const findings = findingsIn(subject, route), twins = twinsIn(subject, filter);
	const answer = !isFiltered(filter) && answerPart(subject, PITFALLS_IN_OVERVIEW);
	const listed = answer ? [] : findings.slice(0, FINDINGS_IN_OVERVIEW);

	return twins.length > 0 && tag("section.card.run", {},
		tag("h3", {}, tag("a", { href: addressOf(route) }, subject.title), " ", conformsBadge(subject)),
		answer, !isFiltered(filter) && runFacts(subject), findingList(subject, listed, route),
		tag("a.more", { href: addressOf(route) }, findings.length > listed.length ?
			`All ${counted(findings.length, "finding")}` :
			`${counted(twins.length, "file")}: ${countsInWords(countStates(twins))}`));
}

/** @param {Report} report @param {Route} filter @returns {Child[]} */
function overview({ subjects, comparisons }, filter) {
	const folded = isFiltered(filter) ? [] : subjects.filter((subject) => subject.folded);
	const others = subjects.filter((subject) => !folded.includes(subject));
	const failingFirst = [...others].sort((a, b) => Number(a.run.conforms) - Number(b.run.conforms));

	return [viewTitle(isFiltered(filter) ? "What matches the filter" : "Which tool reads what"),
		...failingFirst.map((subject) => runCard(subject, filter)), foldedRuns(folded),
		comparisons.pairs.length > 0 && comparisonPicker(subjects, filter),
		others.length > 0 && tag("h2", {}, "Files by area"), others.length > 0 && matrix(others, filter)];
}

/** @param {Subject} subject @param {Route} route @returns {Child[]} */
function runView(subject, route) {
	const findings = findingsIn(subject, route);
	const twins = worstFirst(twinsIn(subject, route));
	const answer = !isFiltered(route) && answerPart(subject, Infinity);

	return [
		viewTitle(subject.title, " ", conformsBadge(subject)),
		answer && tag("section.card", {}, answer),
		tag("section.card", {}, runFacts(subject), tag("div.labels", {},
			labelCounts("Failing files by class", CLASSES, subject, route),
			labelCounts("Files not shown, by reason", REASONS, subject, route))),
		findings.length > 0 && tag("section.card", { id: "findings" },
			tag("h3", {}, counted(findings.length, "finding")), tag("p.aside", {}, TWINS_IN_WORDS),
			findingList(subject, findings, route)),
		tag("section.card", { id: "files" },
			tag("h3", {}, counted(twins.length, "file"), " ",
				tag("small", {}, countsInWords(countStates(twins)))),
			!twins.length && widerSearch(route), fileList(twins.map(firstFailure), route)),
	];
}

/** @param {Subject} subject @param {Finding} finding @param {Route} route @returns {Child[]} */
function causeView(subject, finding, route) {
	const keeps = filterOf(subject, route);
	const failures = finding.failures.filter(({ twin, miss }) => keeps(twin, miss));
	const files = fileCount(failures), hidden = fileCount(finding.failures) - files;

	return [
		viewTitle(...findingHeading(finding)),
		!files && widerSearch(route),
		tag("section.card", {}, defectFacts(subject, finding),
			tag("p.lead", {}, findingBadge({ ...finding, failures }, finding),
				findingTraits(finding, Infinity)),
			...finding.maps.map((map) => bitMapFigure(map, fieldsOf(finding)))),
		finding.note && tag("section.card", { id: "send" }, tag("h3", {}, "What to send to its authors"),
			copyBox("div.command.letter", finding.note.join("\n"))),
		tag("section.card", { id: "files" },
			tag("h3", {}, counted(files, "file"), " ",
				failures.length > files && tag("small", {}, `with ${failures.length} wrong fields `),
				hidden > 0 && tag("small", {}, tag("a",
					{ href: addressOf({ run: route.run, cause: route.cause }) },
					`and ${hidden} outside this selection`))),
			tag("p.aside", {}, TWINS_IN_WORDS), fileList(failures, route)),
	];
}

/** What is known of one failure's cause, and the way to its finding.
 * @param {Subject} subject @param {Diagnosis} diagnosis @param {Finding} [finding] @returns {Child[]} */
function diagnosisFacts({ run, index }, diagnosis, finding) {
	return [
		facts([["Cause", finding?.defect ? prose(finding.defect.cause) : sentenceOf(run, diagnosis.cause)],
			["Class", diagnosis.class], ["Between twins", diagnosis.dependence]]),
		finding && tag("p", {},
			tag("a.more", { href: addressOf({ run: String(index), cause: String(finding.index) }) },
				finding.defect?.name ?? "Its finding"), " ", catalogueNote(finding)),
	];
}

/** @param {Subject} subject @param {Twin} twin @param {Miss} miss @param {boolean} open */
function missDetails(subject, twin, miss, open) {
	const summary = [symptom({ twin, miss }),
		miss.count > 1 && tag("span.muted", {}, ` and ${counted(miss.count - 1, "more value")}`)];

	return foldedPart("details.miss", summary, () => {
		const finding = findingOf(subject, twin, miss);

		return [...diagnosisFacts(subject, miss, finding), ...missDrawings(twin.order, miss, finding)];
	}, open);
}

/** @param {Subject} subject @param {Twin} twin @param {string} [field] that led here */
function twinCard(subject, twin, field) {
	const { outcome, order } = twin;
	const misses = outcome.misses ?? [];
	const chosen = misses.find((miss) => miss.field === field) ?? misses[0];

	return tag("section.card", {},
		tag("h3", {}, `${order}.data `, twinBadge(twin), " ", tag("small", {}, `${ORDER_NAMES[order]}, `,
			counted(outcome.compared, ["twin", "build"].includes(subject.run.authority) ? "line" : "value"),
			" compared",
			order === subject.run.native && `, native to ${subject.run.target}`)),
		facts([["Detail", outcome.detail], ["Fails when", outcome.when], ["Baseline", outcome.reason],
			[outcome.unshown ?? "", MEANINGS.get(outcome.unshown ?? "")]]),
		outcome.stderr && tag("pre", {}, outcome.stderr.join("\n")),
		...(outcome.commands ?? []).map((words) => commandBox(`${shellWord(subject.run.tool ?? "")} ${words}`)),
		...(misses.length ? misses.map((miss) => missDetails(subject, twin, miss, miss === chosen)) :
			diagnosisFacts(subject, outcome, findingOf(subject, twin))));
}

/** @param {Subject[]} others @param {string} name of a case */
function otherResults(others, name) {
	const rows = others.flatMap(({ twins, title, index }) => {
		const own = twins.filter(({ test }) => test.name === name);

		if (own.length) return own.map((twin) => fileRow(firstFailure(twin), { run: String(index) }, title));
		return tag("li.file", {}, badge("skip", "skipped"), tag("span", {}, title),
			tag("span.symptom", {}, "That run did not take this case."));
	});

	return rows.length > 0 && tag("section.card", { id: "others" },
		tag("h3", {}, "Other decoders on this case"), tag("ul.rows", {}, ...rows));
}

/** @param {Subject[]} subjects @param {Subject} subject @param {Case} test @param {string} [field]
 * @returns {Child[]} */
function caseView(subjects, subject, test, field) {
	const both = worstFirst(subject.twins.filter((twin) => twin.test === test));

	return [viewTitle(tag("code", {}, test.name)), tag("p.why", {}, test.why),
		test.focus && tag("p.aside", {}, `It is about ${test.focus.join(", ")}.`),
		commandBox(rerunCommand(subject.run, test)),
		...both.map((twin) => twinCard(subject, twin, field)),
		otherResults(subjects.filter((other) => other !== subject), test.name)];
}

// The results as html.c embeds them, and what the views ask of them.

/**
 * @typedef {"le" | "be"} Order
 * @typedef {"fail" | "unlike" | "known" | "pass" | "skip"} State
 * @typedef {{dependence?: string, class?: string, cause?: string, defect?: string}} Diagnosis
 * @typedef {Diagnosis & {field: string, place: string, expected: string, got: string, count: number,
 *   offset?: number, within?: string, bytes?: string, shift?: number, width?: number}} Miss
 * @typedef {Diagnosis & {fails: boolean, verdict: string, compared: number, detail?: string,
 *   when?: string, unshown?: string, stderr?: string[], commands?: string[],
 *   change?: string, reason?: string, misses?: Miss[]}} Outcome
 * @typedef {{name: string, why?: string, damaged?: boolean, focus?: string[],
 *   files: {le?: Outcome, be?: Outcome}}} Case
 * @typedef {{field: string, bit: number, right: number, used: number | null}} Wire
 * @typedef {{word: string, width: number, order: Order, wires: Wire[]}} BitMap
 * @typedef {{name: string, symptom: string, cause: string, fixed?: string,
 *   upstream?: string, upstream_link?: string, upstream_note?: string}} Defect
 * @typedef {{files: number, compared: number, pass: number}} Totals
 * @typedef {{is: string, text: string, finding?: number}} AnswerCell
 * @typedef {{finding: number, claim: string, symptom: string, instead: string}} Pitfall
 * @typedef {{columns: string[], legend: string, summary: string, pitfalls: Pitfall[],
 *   rows: {topic: string, cells: AnswerCell[]}[]}} Answer
 * @typedef {{answer?: Answer, conforms: boolean, intact: Totals, damaged: Totals, decoder: string,
 *   decoder_version?: string, target: string, target_stated?: boolean, native: Order,
 *   emulator?: string, corpus?: string,
 *   tool?: string, authority: string, shard?: number, shard_count?: number, rerun?: string, rerun_tail?: string,
 *   skipped?: number, stopped?: string, notice?: string, lost_fields?: string[],
 *   baseline?: string, stale: string[], bit_maps: BitMap[], cases: Case[], defects?: Defect[],
 *   causes: {id: string, sentence: string}[]}} Run
 * @typedef {{conforms: boolean, perfconform: string, runs: Run[]}} Results
 * @typedef {{cause: string | null, defect: string | null, uncatalogued: boolean, class: string | null,
 *   change: string, note?: string[], maps: number[], failures: [number, Order, number | null][]}} StoredFinding
 *
 * Its kind, whether its finding is the newer run's, that finding or its index, and a hexadecimal digit
 * for the outcome of each of its failures.
 * @typedef {[number, boolean, number | StoredFinding, string]} StoredChange
 * @typedef {{kinds: string[], outcomes: string[], opening: boolean,
 *   pairs: {notes: string[], changes: StoredChange[]}[][]}} Comparisons
 *
 * @typedef {{test: Case, order: Order, outcome: Outcome, area: string, state: State}} Twin
 * @typedef {{twin: Twin, miss?: Miss}} Failure
 * @typedef {{index: number, cause?: string, defect?: Defect, uncatalogued: boolean,
 *   class: string | null, change: string, note?: string[], maps: BitMap[], failures: Failure[]}} Finding
 * @typedef {{index: number, run: Run, title: string, twins: Twin[], byCase: Twin[][],
 *   findings: Finding[], folded: boolean}} Subject
 * @typedef {{subjects: Subject[], comparisons: Comparisons}} Report
 * @typedef {Record<State, number>} Counts
 *
 * Where the reader is, which the address holds too.
 * @typedef {{run?: string, order?: string, area?: string, cause?: string, case?: string, field?: string,
 *   old?: string, new?: string, view?: string, q?: string, show?: string}} Route
 */

/** @type {Order[]} */
const ORDERS = ["le", "be"];
/** @type {State[]} */
const STATES = ["fail", "unlike", "known", "pass", "skip"];
const STATE_NAMES = { fail: "failing", unlike: "unlike the baseline", known: "known", pass: "passing",
	skip: "not shown" };
const STATE_SIGNS = { fail: "✕", unlike: "≠", known: "△", pass: "✓", skip: "○" };
const ORDER_NAMES = { le: "little-endian", be: "big-endian" };
const DAMAGED = "damaged files";

/** @param {string} id @returns {unknown} */
function embedded(id) {
	return JSON.parse(document.getElementById(id)?.textContent ?? "");
}

/** @param {Outcome} outcome @returns {State} */
function stateOf(outcome) {
	if (outcome.verdict === "pass") return outcome.fails ? "unlike" : "pass";
	if (outcome.verdict === "not-shown") return outcome.fails ? "unlike" : "skip";
	return outcome.fails ? "fail" : "known";
}

/** @param {Case} test @returns {Twin[]} */
function twinsOf(test) {
	const area = test.damaged ? DAMAGED : test.name.split("/")[0];

	return ORDERS.flatMap((order) => {
		const outcome = test.files[order];
		return outcome ? [{ test, order, outcome, area, state: stateOf(outcome) }] : [];
	});
}

/** @param {Run} run @param {string | null | undefined} id */
function sentenceOf(run, id) {
	return run.causes.find((cause) => cause.id === id)?.sentence;
}

/** @param {Run} run @param {Twin[][]} byCase @param {StoredFinding} finding @param {number} at
 * @returns {Finding} */
function findingFrom(run, byCase, finding, at) {
	return {
		...finding,
		index: at,
		cause: sentenceOf(run, finding.cause),
		defect: run.defects?.find(({ name }) => name === finding.defect),
		maps: finding.maps.map((map) => run.bit_maps[map]),
		failures: finding.failures.flatMap(([test, order, miss]) =>
			byCase[test]
				.filter((twin) => twin.order === order)
				.map((twin) => ({ twin, miss: twin.outcome.misses?.[miss ?? -1] }))),
	};
}

/** @param {Run} run @param {number} index @param {StoredFinding[]} stored @param {boolean} folded
 * @returns {Subject} */
function subjectOf(run, index, stored, folded) {
	const byCase = run.cases.map(twinsOf);
	const findings = stored.map((finding, at) => findingFrom(run, byCase, finding, at));
	const name = [run.decoder, run.decoder_version].filter(Boolean).join(" ");

	const target = run.target + (run.target_stated ? " (as stated, not emulated)" : "");

	return { index, run, title: `${name} on ${target}`, twins: byCase.flat(), byCase, findings, folded };
}

/** A search ignores case, indexes and the kind of separator: attr[0].precise_ip is attr/precise-ip.
 * @param {string} text */
function searchForm(text) {
	return text.toLowerCase().replace(/\[\d*\]|`/g, "").replace(/[._/]/g, "-");
}

/** @type {WeakMap<Twin | Miss, string>} */
const searchedWords = new WeakMap();

/** All that the page tells of a failure's cause.
 * @param {Run} run @param {Diagnosis} part */
function diagnosisWords(run, part) {
	const defect = run.defects?.find(({ name }) => name === part.defect);

	return [part.dependence, part.class, part.defect, sentenceOf(run, part.cause),
		...(defect ? [...Object.values(defect), fixNote(defect)] : [])];
}

/** @type {WeakMap<Subject, Map<Twin | Miss, string>>} */
const findingWords = new WeakMap();

/** What the page tells of the finding that a miss, or a file without one, belongs to.
 * @param {Subject} subject @param {Twin | Miss} part */
function wordsOfFinding(subject, part) {
	if (!findingWords.has(subject))
		findingWords.set(subject, new Map(subject.findings.flatMap((finding) => {
			const pitfall = pitfallOf(subject, finding);
			const words = [findingTitle(finding), finding.uncatalogued ? UNCATALOGUED : "",
				pitfall?.claim, pitfall?.symptom, pitfall?.instead].join(" ");

			return finding.failures.map(({ twin, miss }) => [miss ?? twin, words]);
		})));
	return findingWords.get(subject)?.get(part);
}

/** What a search looks in: a whole file, or a file with only one of its misses.
 * @param {Subject} subject @param {Twin} twin @param {Miss} [miss] */
function wordsOf(subject, twin, miss) {
	const { run, title } = subject;
	const { test, outcome } = twin;
	const misses = miss ? [miss] : outcome.misses ?? [];
	const words = searchedWords.get(miss ?? twin) ?? searchForm([
		title, test.name, test.why, twin.area, STATE_NAMES[twin.state], `${twin.order}.data`,
		ORDER_NAMES[twin.order], outcome.verdict, outcome.unshown, MEANINGS.get(outcome.unshown ?? ""),
		outcome.change, outcome.detail, outcome.when, outcome.stderr, outcome.commands,
		miss ? "" : [outcome.reason, test.focus],
		...misses.flatMap(({ field, place, expected, got }) =>
			[field, place, "expected", `${expected},`, "got", got]),
		...(misses.length ? misses : [outcome]).flatMap((part) => diagnosisWords(run, part)),
		...(misses.length ? misses : [twin]).map((part) => wordsOfFinding(subject, part)),
	].join(" "));

	searchedWords.set(miss ?? twin, words);
	return words;
}

/** Whether the case is about all fields under a key, as in "sample.regs_user.*", and the term is one.
 * @param {Case} test @param {string} term */
function isUnderFocus({ focus = [] }, term) {
	return focus.some((key) => key.endsWith(".*") && term.startsWith(searchForm(key.slice(0, -1))));
}

/** @param {Subject} subject @param {Route} route @returns {(twin: Twin, miss?: Miss) => boolean} */
function filterOf(subject, route) {
	const terms = searchForm(route.q ?? "").split(/\s+/).filter(Boolean);
	// Many a text names a byte order, but that word alone asks for its files.
	const order = route.order ?? ORDERS.find((each) => terms.join() === ORDER_NAMES[each]);

	return (twin, miss) =>
		(!order || twin.order === order) &&
		(!route.area || twin.area === route.area) &&
		(!route.show || [twin.state, twin.outcome.unshown,
			...(miss ? [miss] : [twin.outcome, ...twin.outcome.misses ?? []]).map((part) => part.class),
		].includes(route.show)) &&
		terms.every((term) =>
			wordsOf(subject, twin, miss).includes(term) || (!miss && isUnderFocus(twin.test, term)));
}

/** @param {Subject} subject @param {Finding} finding */
function pitfallOf({ run }, { index }) {
	return run.answer?.pitfalls.find((pitfall) => pitfall.finding === index);
}

/** @param {Subject} subject @param {Route} route */
function twinsIn(subject, route) {
	const keeps = filterOf(subject, route);

	return subject.twins.filter((twin) => keeps(twin));
}

/** Those with a failure that passes the filter. As in the text, the baseline's known ones go last.
 * @param {Subject} subject @param {Route} route @returns {Finding[]} */
function findingsIn(subject, route) {
	const keeps = filterOf(subject, route);

	return subject.findings
		.map((finding) =>
			({ ...finding, failures: finding.failures.filter(({ twin, miss }) => keeps(twin, miss)) }))
		.filter((finding) => finding.failures.length)
		.sort((a, b) => Number(a.change === "still failing") - Number(b.change === "still failing"));
}

/** @param {Subject} subject @param {Twin} twin @param {Miss} [miss] */
function findingOf(subject, twin, miss) {
	return subject.findings.find(({ failures }) =>
		failures.some((failure) => failure.twin === twin && failure.miss === miss));
}

/** @param {Failure[]} failures */
function fileCount(failures) {
	return new Set(failures.map(({ twin }) => twin)).size;
}

/** @param {Twin[]} twins @returns {Counts} */
function countStates(twins) {
	const counts = { fail: 0, unlike: 0, known: 0, pass: 0, skip: 0 };

	for (const twin of twins) counts[twin.state]++;
	return counts;
}

/** @template T @param {T[]} items */
function distinct(items) {
	return [...new Set(items)];
}

/** @param {Subject[]} subjects */
function areasOf(subjects) {
	return distinct(subjects.flatMap((subject) => distinct(subject.twins.map((twin) => twin.area))))
		.sort((a, b) => Number(a === DAMAGED) - Number(b === DAMAGED));
}

/** @param {string} word */
function shellWord(word) {
	return /^[\w+=.,/:@%-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`;
}

/** @param {Run} run @param {Case} test */
function rerunCommand(run, test) {
	return [run.rerun ?? "perfconform run", "--only", shellWord(test.name), run.rerun_tail]
		.filter(Boolean).join(" ");
}

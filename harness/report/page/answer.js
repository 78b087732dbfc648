// What a tool reads, for those who only use it. answer.c has worked it out.

/** @type {Record<string, State>} */
const STANDING_STATES = { "right": "pass", "wrong": "fail", "not tested": "skip" };

/** @param {Subject} subject @param {number} finding */
function findingAddress({ index }, finding) {
	return addressOf({ run: String(index), cause: String(finding) });
}

/** A wrong one leads to the finding that fails most of it.
 * @param {Subject} subject @param {AnswerCell} cell */
function answerCell(subject, { is, text, finding }) {
	const state = STANDING_STATES[is];
	const [, word, count] = /^(\D+?)(?: (\d.*))?$/.exec(text) ?? [];
	const [some, all] = (count ?? "").split("/").map(Number);
	const content = [state !== "skip" && tag("span.sign", { "aria-hidden": "true" }, `${STATE_SIGNS[state]} `),
		word, count && " ", count && tag("small", {}, count)];

	return tag("td", {}, finding === undefined ? tag(`span.standing.${state}`, {}, ...content) :
		tag(`a.standing.${state}.${some < all / 4 ? "rarely" : "often"}`,
			{ href: findingAddress(subject, finding) }, ...content));
}

/** @param {Subject} subject @param {Answer} answer */
function answerTable(subject, { columns, rows, legend }) {
	const tested = rows.filter(({ cells }) => cells.some(({ is }) => is !== "not tested"));

	return tag("div", {}, tag("table.reads", {},
		tag("thead", {}, tag("tr", {},
			...["What it reads", ...columns].map((title) => tag("th", { scope: "col" }, title)))),
		tag("tbody", {}, ...tested.map(({ topic, cells }) => tag("tr", {},
			tag("th", { scope: "row" }, topic), ...cells.map((cell) => answerCell(subject, cell)))))),
	tag("p.aside", {}, prose(legend)));
}

/** @param {Subject} subject @param {Pitfall} pitfall */
function pitfallRow(subject, pitfall) {
	return tag("li", {}, tag("a.pitfall", { href: findingAddress(subject, pitfall.finding) },
		tag("strong", {}, pitfall.claim), " ", prose(pitfall.symptom), " ",
		tag("span.instead", {}, prose(pitfall.instead))));
}

/** It is of the whole run, whatever the filter.
 * @param {Subject} subject @param {number} atOnce how many sentences to show before the reader asks */
function answerPart(subject, atOnce) {
	const { answer } = subject.run;

	return answer && tag("div.answer", {}, answerTable(subject, answer), tag("div", {},
		longList("ul.rows", answer.pitfalls, (pitfall) => pitfallRow(subject, pitfall), atOnce),
		tag("p.summary", {}, answer.summary)));
}

/** @param {Subject[]} folded the runs in which our own decoder passes everything */
function foldedRuns(folded) {
	return folded.length > 0 && tag("p.card", { id: "own" }, badge("pass", "conforms"),
		" Our own decoder, reference, passed every file on ",
		...folded.flatMap(({ index, run }, at) =>
			[at > 0 && ", ", tag("a.more", { href: addressOf({ run: String(index) }) }, run.target)]), ".");
}

// What each label of the page means.

/** @type {Record<string, Record<string, string>>} */
const TERMS = {
	"State of a file": {
		"failing": "It fails the run.",
		"unlike the baseline": "Nothing in it is misread, but the baseline lists it otherwise. " +
			"That fails the run.",
		"known": "It fails as the baseline lists, or is newer than the baseline. That does not fail the run.",
		"passing": "Nothing differs, and every value that the case is about was compared.",
		"not shown": "Nothing differs, but a value that the case is about was not compared. " +
			"It is neither a pass nor a failure.",
	},
	"What a tool reads": {
		"right": "Files about it pass, and no file that a known writer makes has it wrong.",
		"alike": "The same, where an output is only held to the other twin's or another build's.",
		"not tested": "No file about it was both run and shown.",
		"skipped": "The run's options did not choose this case.",
	},
	"Class of a failure": {
		"byte-order": "The same values are read rightly in the other byte order or word size.",
		"both-orders": "It has nothing to do with byte order.",
		"newer-format": "The file is later than the decoder, which misreads it or crashes.",
		"theoretical": "It is seen only on files that the format allows, but no known writer makes.",
		"damaged": "It is on a damaged file.",
	},
	"Why a file is not shown": {
		"unsupported": "The decoder refused a file that is later than the Linux that it knows.",
		"may-refuse": "The decoder refused a file that it is free to refuse.",
		"control-failed": "The decoder fails this damaged file even without its damage.",
		"undeclared": "The decoder does not show a field that the case is about.",
		"not-printed": "The decoder shows such a field, but printed none for this file.",
		"partly-printed": "The decoder prints only part of a value that the case is about.",
		"no-value": "Nothing that the decoder printed is what the case is about.",
		"unsuited": "The tool, or its emulator, is not made for such a file.",
		"unproven": "The twins alone cannot tell whether the command is right.",
		"unsteady": "Two runs of the command on one file differ.",
	},
	"Verdict of a failure": {
		"wrong": "A value differs from the one that was written.",
		"refused": "The decoder gave up on the file.",
		"crash": "It died of a signal, or ended with an unexpected status.",
		"timeout": "It was still running at the deadline.",
		"garbled": "Its output could not be read.",
		"not-run": "The run stopped before this file.",
	},
	"Twins": {
		"le.data": "The little-endian file of a case.",
		"be.data": "The big-endian file of a case, which holds the same values.",
		"native": "The twin in the byte order of the decoder's own machine.",
		"order-dependent": "The twins give different results.",
		"order-independent": "The twins fail alike.",
		"damaged files": "Files that were cut or corrupted on purpose. A decoder must not crash on them " +
			"or make up values.",
	},
	"Decoder": {
		"reference": "perfconform's own decoder.",
		"perf": "Linux perf, read through its text and through a plug-in that shows what it does not print.",
		"perf:text": "Linux perf, read through its text alone, so it shows fewer fields. " +
			"Its plug-in was not wanted, or could not be loaded.",
		"perf-inject": "perf inject as a writer: its copy must keep the file's values.",
	},
	"Change since a baseline or an older run": {
		"new": "It fails now, and the file or the field was right before.",
		"uncovered": "The decoder now gets further, and fails on something that was out of sight.",
		"wider": "The older run has this defect too, but it now fails files that it did not.",
		"lost": "What was compared before is no longer shown.",
		"fixed": "Each field that was wrong is now shown, and right.",
		"changed": "It fails with another result, or no longer fails but is not seen to be read.",
		"still failing": "At least one file fails in both runs.",
		"not comparable": "One of the runs does not tell: the file was not run, " +
			"or fails in a way that hides the rest.",
	},
};
const TWINS_IN_WORDS = "Each case is two files with the same values: le.data is little-endian, " +
	"and be.data big-endian.";
const CLASSES = Object.keys(TERMS["Class of a failure"]);
const REASONS = Object.keys(TERMS["Why a file is not shown"]);
const MEANINGS = new Map(Object.values(TERMS).flatMap(Object.entries));

/** The attributes that explain a label to a pointer.
 * @param {string} label @returns {Record<string, string>} */
function explaining(label) {
	return MEANINGS.has(label) ? { title: MEANINGS.get(label) } : {};
}

/** @returns {Child[]} */
function termsView() {
	return [viewTitle("What the labels mean"), ...Object.entries(TERMS).map(([title, terms]) =>
		tag("section.card", {}, tag("h3", {}, title), tag("dl.terms", {}, ...Object.entries(terms)
			.flatMap(([label, meaning]) => [tag("dt", {}, label), tag("dd", {}, meaning)]))))];
}

/** How many files have each label. Each leads to those files.
 * @param {string} title @param {string[]} labels @param {Subject} subject @param {Route} route */
function labelCounts(title, labels, subject, route) {
	const rows = labels.flatMap((label) => {
		const count = twinsIn(subject, { ...route, show: label }).length;

		return count ? [
			tag("dt", {}, tag("a", { href: addressOf({ ...route, show: label }) }, `${count} ${label}`)),
			tag("dd", {}, MEANINGS.get(label)),
		] : [];
	});

	return rows.length > 0 && tag("div", {}, tag("h3", {}, title), tag("dl.terms", {}, ...rows));
}

// How a finding and a failing file are told, in any view.

const FIELDS_IN_ROW = 3;
const UNCATALOGUED = "new, not in the catalogue";

/** @param {Finding} finding */
function fieldsOf(finding) {
	return distinct(finding.failures.flatMap(({ miss }) => miss?.field ?? []));
}

/** @param {Finding} finding */
function findingTitle(finding) {
	const { twin, miss } = finding.failures[0];

	if (finding.change === "fixed") return "listed in the baseline, but does not fail";
	if (!finding.defect && twin.outcome.when) return `${twin.outcome.verdict}, fails when: ${twin.outcome.when}`;
	if (finding.defect || !miss) return finding.defect?.symptom ?? twin.outcome.verdict;
	const others = fieldsOf(finding).length - 1;

	return `\`${miss.field}\` ${others ? `and ${counted(others, "more field")} are` : "is"} wrong`;
}

/** @param {Finding} finding with only the failures that pass the filter @param {Finding} whole */
function findingBadge({ change, failures }, whole) {
	const some = fileCount(failures), all = fileCount(whole.failures);
	const files = `${some < all ? `${some} of ` : ""}${counted(all, "file")}`;

	return badge(change === "still failing" ? "known" : whole.failures[0].twin.state,
		change === "none" ? files : `${files}, ${change}`);
}

/** @type {Record<string, string>} */
const UPSTREAM_STATES = {
	"reported": "reported upstream",
	"posted": "a patch is posted",
	"partly-merged": "partly fixed upstream",
	"merged": "fixed upstream",
	"intended": "left so upstream",
};

/** @param {Defect} defect */
function fixNote({ fixed, upstream }) {
	return fixed ? `fixed by ${fixed}` : UPSTREAM_STATES[upstream ?? ""] ?? "no fix known";
}

/** What the catalogue says of its fix, if it knows the decoder.
 * @param {Finding} finding */
function catalogueNote({ defect, uncatalogued }) {
	if (uncatalogued) return tag("span.note.fail", {}, UNCATALOGUED);
	return defect && tag(`span.note.${defect.fixed ? "pass" : "skip"}`, {}, fixNote(defect));
}

/** @param {Finding} finding @returns {Child[]} */
function findingHeading(finding) {
	const note = catalogueNote(finding);

	return [prose(findingTitle(finding)), note && " ", note];
}

/** @param {Finding} finding @param {number} most fields to name */
function findingTraits(finding, most) {
	const { failures } = finding;
	const fields = fieldsOf(finding);
	const traits = [
		...(finding.defect ? [finding.defect.name] : []),
		...(finding.class ? [finding.class] : []),
		...distinct(failures.map(({ twin }) => `${twin.order}.data`)).sort(),
		...distinct(failures.flatMap(({ twin, miss }) => (miss ?? twin.outcome).dependence ?? [])),
		...fields.slice(0, most),
		...(fields.length > most ? [counted(fields.length - most, "more field")] : []),
	];

	return tag("span.traits", {}, ...traits.map((trait) => tag("span", explaining(trait), trait)));
}

/** @param {Subject} subject @param {Finding} finding */
function defectFacts(subject, finding) {
	const { defect, cause } = finding;
	const pitfall = pitfallOf(subject, finding);

	return tag("div.defect", {}, facts([
		["What to do", pitfall && prose(pitfall.instead)],
		["Cause in the source", defect && prose(defect.cause)],
		["Upstream", defect?.upstream_note && prose(defect.upstream_note)],
		["Source of that", defect?.upstream_link],
		["What the values say", cause],
	]));
}

/** @param {Subject} subject @param {Finding} finding @param {Route} route */
function findingLink(subject, finding, route) {
	const cause = finding.defect ? prose(finding.defect.cause) : finding.cause;

	return tag("a.finding", { href: addressOf({ ...route, cause: String(finding.index) }) },
		findingBadge(finding, subject.findings[finding.index]),
		tag("span", {}, tag("strong", {}, ...findingHeading(finding)), symptom(finding.failures[0]),
			cause && tag("span.source", {}, cause), findingTraits(finding, FIELDS_IN_ROW)));
}

/** @param {Subject} subject @param {Finding[]} findings @param {Route} route */
function findingList(subject, findings, route) {
	return longList("ul.rows", findings, (finding) => tag("li", {}, findingLink(subject, finding, route)));
}

/** @param {Failure} failure @param {Route} route @param {Child} name */
function fileRow(failure, route, name) {
	const href = addressOf({ ...route, case: failure.twin.test.name, field: failure.miss?.field });

	return tag("li", {}, tag("a.file", { href },
		twinBadge(failure.twin),
		tag("span", {}, name, " ",
			tag("span.muted", explaining(`${failure.twin.order}.data`), `${failure.twin.order}.data`)),
		symptom(failure)));
}

/** @param {Failure[]} failures @param {Route} route */
function fileList(failures, route) {
	return longList("ul.rows", failures, (failure) =>
		fileRow(failure, route, tag("code", {}, failure.twin.test.name)));
}

/** A file, told by its first miss.
 * @param {Twin} twin @returns {Failure} */
function firstFailure(twin) {
	return { twin, miss: twin.outcome.misses?.[0] };
}

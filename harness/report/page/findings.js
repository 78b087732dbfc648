// How a finding and a failing file are told, in any view.

const FIELDS_IN_ROW = 3;

/** @param {Finding} finding */
function fieldsOf(finding) {
	return distinct(finding.failures.flatMap(({ miss }) => miss?.field ?? []));
}

/** @param {Finding} finding */
function findingTitle(finding) {
	const { twin, miss } = finding.failures[0];

	if (finding.change === "fixed") return "listed in the baseline, but does not fail";
	if (!finding.defect && twin.outcome.when) return `${twin.outcome.verdict}, fails when: ${twin.outcome.when}`;
	return finding.defect?.name ?? finding.cause ?? (miss ? `${miss.field} is wrong` : twin.outcome.verdict);
}

/** @param {Finding} finding */
function findingBadge({ change, failures }) {
	const files = counted(fileCount(failures), "file");

	return badge(change === "still failing" ? "known" : failures[0].twin.state,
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

/** What the catalogue says of its fix, if it knows the decoder.
 * @param {Finding} finding */
function catalogueNote({ defect, uncatalogued }) {
	if (uncatalogued) return tag("span.note.fail", {}, "new, not in the catalogue");
	return defect && (defect.fixed ? tag("span.note.pass", {}, `fixed by ${defect.fixed}`) :
		tag("span.note.skip", {}, UPSTREAM_STATES[defect.upstream ?? ""] ?? "no fix known"));
}

/** @param {Finding} finding @returns {Child[]} */
function findingHeading(finding) {
	const note = catalogueNote(finding);

	return [findingTitle(finding), note && " ", note];
}

/** @param {Finding} finding @param {number} most fields to name */
function findingTraits(finding, most) {
	const { failures } = finding;
	const fields = fieldsOf(finding);
	const traits = [
		...(finding.class ? [finding.class] : []),
		...distinct(failures.map(({ twin }) => `${twin.order}.data`)).sort(),
		...distinct(failures.flatMap(({ twin, miss }) => (miss ?? twin.outcome).dependence ?? [])),
		...fields.slice(0, most),
		...(fields.length > most ? [counted(fields.length - most, "more field")] : []),
	];

	return tag("span.traits", {}, ...traits.map((trait) => tag("span", explaining(trait), trait)));
}

/** @param {Finding} finding */
function defectFacts({ defect, cause }) {
	return defect && tag("div.defect", {}, facts([
		["Symptom", prose(defect.symptom)],
		["Cause in the source", prose(defect.cause)],
		["Upstream", defect.upstream_note && prose(defect.upstream_note)],
		["Source of that", defect.upstream_link],
		["What the values say", cause],
	]));
}

/** @param {Finding} finding @param {Route} route */
function findingLink(finding, route) {
	return tag("a.finding", { href: addressOf({ ...route, cause: String(finding.index) }) },
		findingBadge(finding),
		tag("span", {}, tag("strong", {}, ...findingHeading(finding)),
			finding.defect && tag("span.source", {}, prose(finding.defect.cause)),
			symptom(finding.failures[0]), findingTraits(finding, FIELDS_IN_ROW)));
}

/** @param {Finding[]} findings @param {Route} route */
function findingList(findings, route) {
	return longList("ul.rows", findings, (finding) => tag("li", {}, findingLink(finding, route)));
}

/** @param {Failure} failure @param {Route} route @param {Child} name */
function fileRow(failure, route, name) {
	return tag("li", {}, tag("a.file", { href: addressOf({ ...route, case: failure.twin.test.name }) },
		twinBadge(failure.twin),
		tag("span", {}, name, " ", tag("span.muted", {}, `${failure.twin.order}.data`)),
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

// A word of the file, and the wires from its bits to those of the decoder's answer.

const BIT = 16;
const MARGIN = 80;
const WORD_TOP = 18;
const FIELDS_TOP = 170;

/** The middle of a bit. The highest is on the left, as in a number.
 * @param {number} width @param {number} bit */
function bitX(width, bit) {
	return MARGIN + (width - bit - 0.5) * BIT;
}

/** @param {string} hex */
function bytesOf(hex) {
	return hex.match(/../g) ?? [];
}

/** Which byte of a word, as stored, holds a bit.
 * @param {number} width @param {Order} order @param {number} bit */
function byteHolding(width, order, bit) {
	return Math.floor((order === "le" ? bit : width - 1 - bit) / 8);
}

/** @param {Miss} miss @param {number} bit */
function isInField({ shift = 0, width = 0 }, bit) {
	return bit >= shift && bit < shift + width;
}

/** @param {number} x @param {number} y @param {string} kind @param {string} text */
function bitCell(x, y, kind, text) {
	return shape("g", { class: `bit ${kind}` },
		shape("rect", { x: x - BIT / 2, y, width: BIT, height: 20 }),
		shape("text", { x, y: y + 13.5 }, text));
}

/** @param {number} y @param {string} text */
function rowLabel(y, text) {
	return shape("text", { class: "row-label", x: MARGIN - 8, y: y + 14 }, text);
}

/** The file's word: its values if there is a miss, or else the numbers of its bits.
 * @param {number} width @param {Order} order @param {Miss} [miss] */
function wordRow(width, order, miss) {
	const bytes = bytesOf(miss?.bytes ?? "");
	const row = shape("g", {}, rowLabel(WORD_TOP, miss ? "file's word" : "file bit no."));

	for (let bit = 0; bit < width; bit++) {
		const byte = byteHolding(width, order, bit);
		const value = (parseInt(bytes[byte], 16) >> bit % 8) & 1;
		const kind = miss ? `${value ? "set" : ""} ${isInField(miss, bit) ? "chosen" : ""}` : "";

		row.append(bitCell(bitX(width, bit), WORD_TOP, kind, String(miss ? value : bit)));
		if (bit % 8 !== 7) continue;
		row.append(
			shape("text", { class: "byte-label", x: bitX(width, bit - 3.5), y: 11 },
				`byte ${byte} · bits ${bit}–${bit - 7}`),
			shape("rect", { class: "frame", x: bitX(width, bit + 0.5), y: WORD_TOP,
				width: 8 * BIT, height: 20 }));
	}
	return row;
}

/** @param {Wire} wire */
function wireInWords({ field, bit, right, used }) {
	const source = used === null ? "followed no one bit" : `came from bit ${used}`;

	return `${field} bit ${bit} is in bit ${right}, and ${source}`;
}

/** Each bit of a field stands under its right source, so a straight wire is a right one.
 * @param {number} width @param {Wire} wire @param {boolean} numbered */
function wireShape(width, wire, numbered) {
	const to = bitX(width, wire.right);
	const top = WORD_TOP + 20, middle = (top + FIELDS_TOP) / 2;
	const path = (/** @type {number} */ from, /** @type {string} */ kind) => shape("path",
		{ class: kind, d: `M${from} ${top}C${from} ${middle} ${to} ${middle} ${to} ${FIELDS_TOP}` });
	const wrong = wire.used !== wire.right;

	return shape("g", { class: "wire" }, shape("title", {}, wireInWords(wire)),
		path(to, wrong ? "due" : "right"),
		wrong && wire.used !== null && path(bitX(width, wire.used), "wrong"),
		wire.used === null && shape("text", { class: "cut", x: to, y: FIELDS_TOP - 5 }, "✕"),
		bitCell(to, FIELDS_TOP, wrong ? "misread" : "", numbered ? String(wire.bit) : ""));
}

/** @param {number} width @param {Wire[]} wires of one field @param {boolean} faint */
function fieldShape(width, wires, faint) {
	const name = wires[0].field.split(".").pop() ?? "";
	const places = wires.map((wire) => bitX(width, wire.right));
	const left = Math.min(...places) - BIT / 2, span = Math.max(...places) + BIT / 2 - left;
	const fits = name.length * 7 < span;
	const x = left + span / 2, y = FIELDS_TOP + (fits ? 36 : 30);

	return shape("g", { class: faint ? "field faint" : "field" },
		...wires.map((wire) => wireShape(width, wire, wires.length > 1 || wire.bit > 0)),
		shape("rect", { class: "frame", x: left, y: FIELDS_TOP, width: span, height: 20 }),
		shape("text", fits ? { class: "field-label", x, y } :
			{ class: "field-label slanted", x, y, transform: `rotate(-55 ${x} ${y})` }, name));
}

/** @param {number} width @param {number} height @param {string} label @param {Child[]} children */
function drawing(width, height, label, ...children) {
	const across = MARGIN + width * BIT + 4;

	return tag("div.scroll", { tabindex: 0, role: "img", "aria-label": label },
		shape("svg", { viewBox: `0 0 ${across} ${height}`, width: across, height }, ...children));
}

/** @param {BitMap} map @param {string[]} chosen the fields to bring forward @param {Miss} [miss] */
function bitMapFigure(map, chosen, miss) {
	const misread = map.wires.filter((wire) => wire.used !== wire.right);
	const fields = distinct(map.wires.map((wire) => wire.field))
		.sort((a, b) => Number(chosen.includes(a)) - Number(chosen.includes(b)));
	const longest = Math.max(...fields.map((field) => field.length - field.lastIndexOf(".")));
	const word = miss?.bytes?.length === map.width / 4 ? miss : undefined;
	const title = `Bit map of ${map.word} in ${map.order}.data`;

	return tag("figure", {},
		tag("figcaption", {}, tag("strong", {}, title), tag("span.key.right", {}, "read rightly"),
			tag("span.key.wrong", {}, "where the bit came from"),
			tag("span.key.due", {}, "where it is"), tag("span.key", {}, "✕ from no one bit")),
		drawing(map.width, FIELDS_TOP + 36 + 5.5 * longest,
			`${title}: ${counted(misread.length, "bit")} misread`,
			wordRow(map.width, map.order, word), rowLabel(FIELDS_TOP, "field bit no."),
			...fields.map((field) => fieldShape(map.width,
				map.wires.filter((wire) => wire.field === field), !chosen.includes(field)))),
		tag("details", {}, tag("summary", {}, `The ${counted(misread.length, "misread bit")} in words`),
			tag("ul.wire-list", {}, ...misread.map((wire) => tag("li", {}, wireInWords(wire))))));
}

/** @param {Miss} miss @param {Order} order */
function bytesRow(miss, order) {
	const bytes = bytesOf(miss.bytes ?? "");
	const width = 8 * bytes.length;
	const holding = Array.from({ length: width }, (_, bit) =>
		isInField(miss, bit) ? byteHolding(width, order, bit) : -1);

	return tag("p.bytes", {},
		tag("span.muted", {}, `Bytes at 0x${(miss.offset ?? 0).toString(16)}`,
			miss.within && ` of ${miss.within}`),
		...bytes.map((byte, at) => tag(holding.includes(at) ? "mark" : "code", {}, byte)));
}

/** The bytes of a miss, and its bits if it shares a word or was mapped.
 * @param {Run} run @param {Order} order @param {Miss} miss @returns {Child[]} */
function missDrawings(run, order, miss) {
	const width = 4 * (miss.bytes?.length ?? 0);
	const maps = bitMapsFor(run, order, [miss.field]);
	const packed = miss.width !== undefined && miss.width < width;

	return [
		width > 0 && bytesRow(miss, order),
		...maps.map((map) => bitMapFigure(map, [miss.field], miss)),
		packed && !maps.length &&
			drawing(width, 42, `The field starts at bit ${miss.shift ?? 0}`, wordRow(width, order, miss)),
	];
}

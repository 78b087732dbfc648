// A word of the file, and the wires from its bits to those of the decoder's answer.

/**
 * Bits follow each other along the drawing, and wires go across it. `step` is the room for a bit
 * and `start` the margin before the first; `word` and `fields` are where the two rows of bits are.
 * @typedef {{tall: boolean, step: number, start: number, word: number, fields: number}} Layout
 */
const WIDE = { tall: false, step: 16, start: 80, word: 18, fields: 170 };
const TALL = { tall: true, step: 9, start: 16, word: 44, fields: 160 };
const CELL = 20;

const PHONE = matchMedia("(max-width: 700px)");

/** A phone shows a whole word, and so both ends of a wire, only from top to bottom. It may be turned.
 * @param {(layout: Layout) => Element} draw */
function fittingScreen(draw) {
	let shown = draw(PHONE.matches ? TALL : WIDE);

	PHONE.addEventListener("change", () => {
		const next = draw(PHONE.matches ? TALL : WIDE);

		shown.replaceWith(next);
		shown = next;
	});
	return shown;
}

/** The middle of a bit. The highest comes first, as in a number.
 * @param {Layout} layout @param {number} width @param {number} bit */
function bitPlace({ start, step }, width, bit) {
	return start + (width - bit - 0.5) * step;
}

/** @param {Layout} layout @param {number} along @param {number} across */
function point({ tall }, along, across) {
	return tall ? { x: across, y: along } : { x: along, y: across };
}

/** Around the bits whose middles are at `first` and `last`.
 * @param {Layout} layout @param {number} first @param {number} last @param {number} across */
function box(layout, first, last, across) {
	const size = point(layout, last - first + layout.step, CELL);

	return { ...point(layout, first - layout.step / 2, across), width: size.x, height: size.y };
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

/** @param {Layout} layout @param {number} along @param {number} across
 * @param {string} kind @param {string} text */
function bitCell(layout, along, across, kind, text) {
	return shape("g", { class: `bit ${kind}` }, shape("rect", box(layout, along, along, across)),
		shape("text", point(layout, along, across + CELL / 2), text));
}

/** @param {Layout} layout @param {number} across @param {string} text */
function rowLabel(layout, across, text) {
	return shape("text", { class: "row-label", ...point(layout, layout.start - 8, across + CELL / 2) }, text);
}

/** The file's word: its values if there is a miss, or else the numbers of its bits.
 * @param {Layout} layout @param {number} width @param {Order} order @param {Miss} [miss] */
function wordRow(layout, width, order, miss) {
	const bytes = bytesOf(miss?.bytes ?? "");
	const row = shape("g", {}, rowLabel(layout, layout.word, miss ? "file's word" : "file bit no."));
	const place = (/** @type {number} */ bit) => bitPlace(layout, width, bit);

	for (let bit = 0; bit < width; bit++) {
		const byte = byteHolding(width, order, bit);
		const value = (parseInt(bytes[byte], 16) >> bit % 8) & 1;
		const kind = miss ? `${value ? "set" : ""} ${isInField(miss, bit) ? "chosen" : ""}` : "";

		row.append(bitCell(layout, place(bit), layout.word, kind, String(miss ? value : bit)));
		if (bit % 8 !== 7) continue;
		row.append(
			shape("text", point(layout, place(bit - 3.5), layout.word / 2),
				layout.tall ? `byte ${byte}` : `byte ${byte} · bits ${bit}–${bit - 7}`),
			shape("rect", { class: "frame", ...box(layout, place(bit), place(bit - 7), layout.word) }));
	}
	return row;
}

/** @param {Wire} wire */
function wireInWords({ field, bit, right, used }) {
	const source = used === null ? "followed no one bit" : `came from bit ${used}`;

	return `${field} bit ${bit} is in bit ${right}, and ${source}`;
}

/** Each bit of a field is in line with its right source, so a straight wire is a right one.
 * @param {Layout} layout @param {number} width @param {Wire} wire @param {boolean} numbered */
function wireShape(layout, width, wire, numbered) {
	const { word, fields } = layout;
	const to = bitPlace(layout, width, wire.right), middle = (word + CELL + fields) / 2;
	const at = (/** @type {number} */ along, /** @type {number} */ across) =>
		Object.values(point(layout, along, across)).join(" ");
	const path = (/** @type {number} */ from, /** @type {string} */ kind) => shape("path", { class: kind,
		d: `M${at(from, word + CELL)}C${at(from, middle)} ${at(to, middle)} ${at(to, fields)}` });
	const wrong = wire.used !== wire.right;

	return shape("g", { class: "wire" }, shape("title", {}, wireInWords(wire)),
		path(to, wrong ? "due" : "right"),
		wrong && wire.used !== null && path(bitPlace(layout, width, wire.used), "wrong"),
		wire.used === null && shape("text", { class: "cut", ...point(layout, to, fields - 9) }, "✕"),
		bitCell(layout, to, fields, wrong ? "misread" : "", numbered ? String(wire.bit) : ""));
}

/** @param {Layout} layout @param {number} width @param {Wire[]} wires of one field
 * @param {boolean} faint */
function fieldShape(layout, width, wires, faint) {
	const name = wires[0].field.split(".").pop() ?? "";
	const places = wires.map((wire) => bitPlace(layout, width, wire.right));
	const first = Math.min(...places), last = Math.max(...places);
	const fits = layout.tall || name.length * 7 < last - first + layout.step;
	const { x, y } = point(layout, (first + last) / 2, layout.fields + CELL + (layout.tall ? 4 : 10));

	return shape("g", { class: faint ? "field faint" : "field" },
		...wires.map((wire) => wireShape(layout, width, wire, wires.length > 1 || wire.bit > 0)),
		shape("rect", { class: "frame", ...box(layout, first, last, layout.fields) }),
		shape("text", fits ? { class: "field-label", x, y } :
			{ class: "field-label slanted", x, y, transform: `rotate(-55 ${x} ${y})` }, name));
}

/** @param {Layout} layout @param {number} width in bits @param {number} across
 * @param {string} label @param {Child[]} children */
function drawing(layout, width, across, label, ...children) {
	const { x, y } = point(layout, layout.start + width * layout.step + 4, across);

	return shape("svg", { class: layout.tall ? "tall" : "wide", viewBox: `0 0 ${x} ${y}`, width: x,
		role: "img", "aria-label": label }, ...children);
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
		fittingScreen((layout) => drawing(layout, map.width, layout.fields + 36 + 5.5 * longest,
			`${title}: ${counted(misread.length, "bit")} misread`,
			wordRow(layout, map.width, map.order, word), rowLabel(layout, layout.fields, "field bit no."),
			...fields.map((field) => fieldShape(layout, map.width,
				map.wires.filter((wire) => wire.field === field), !chosen.includes(field))))),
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

/** The bytes of a miss, and its bits if it shares a word or its finding has a map of them.
 * @param {Order} order @param {Miss} miss @param {Finding} [finding] @returns {Child[]} */
function missDrawings(order, miss, finding) {
	const width = 4 * (miss.bytes?.length ?? 0);
	const maps = (finding?.maps ?? []).filter((map) =>
		map.order === order && map.wires.some((wire) => wire.field === miss.field));
	const packed = miss.width !== undefined && miss.width < width;

	return [
		width > 0 && bytesRow(miss, order),
		...maps.map((map) => bitMapFigure(map, [miss.field], miss)),
		packed && !maps.length && fittingScreen((layout) => drawing(layout, width,
			layout.word + (layout.tall ? 2 : 1.2) * CELL,
			`The field starts at bit ${miss.shift ?? 0}`, wordRow(layout, width, order, miss))),
	];
}

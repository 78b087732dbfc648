// Small pieces of the page. Text enters it only as text nodes, so none can be taken for markup.

/** @typedef {Node | string | false | undefined | null} Child */

const ROWS_AT_ONCE = 60;
/** @type {{button?: HTMLElement}} */
const lastCopied = {};

/** @template {Element} E
 * @param {E} element @param {Record<string, string | number>} attributes @param {Child[]} children */
function fill(element, attributes, children) {
	for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
	for (const child of children) if (child) element.append(child);
	return element;
}

/** @param {string} name a tag and its classes, as in "p.note"
 * @param {Record<string, string | number>} attributes @param {Child[]} children */
function tag(name, attributes = {}, ...children) {
	const [kind, ...classes] = name.split(".");
	const element = document.createElement(kind);

	element.classList.add(...classes);
	return fill(element, attributes, children);
}

/** @param {string} kind @param {Record<string, string | number>} attributes
 * @param {Child[]} children */
function shape(kind, attributes, ...children) {
	return fill(document.createElementNS("http://www.w3.org/2000/svg", kind), attributes, children);
}

/** It is never a bare "#", which would scroll the view that is being left.
 * @param {Route} route */
function addressOf(route) {
	return `#${String(new URLSearchParams(Object.entries(route).filter(([, value]) => value).sort())) || "all"}`;
}

/** The filter, and no place.
 * @param {Route} route @returns {Route} */
function filterIn({ q, show }) {
	return { q, show };
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
	return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {State} state @param {string} text */
function badge(state, text) {
	return tag(`span.badge.${state}`, explaining(text.replace("not-shown", STATE_NAMES.skip)),
		tag("span", { "aria-hidden": "true" }, STATE_SIGNS[state]), ` ${text}`);
}

/**
 * A baseline neither makes a decoder right by listing its faults, nor wrong by being out of date.
 * @param {Subject} subject
 */
function conformsBadge({ run, twins }) {
	const counts = countStates(twins);

	if (counts.fail) return badge("fail", "does not conform");
	if (counts.unlike || run.stale.length || run.lost_fields) return badge("unlike", STATE_NAMES.unlike);
	if (!run.conforms) return badge("fail", "nothing passed");
	return counts.known ? badge("known", "known failures") : badge("pass", "conforms");
}

/** @param {Twin} twin */
function twinBadge({ state, outcome }) {
	return badge(state, [outcome.verdict, outcome.change].filter(Boolean).join(", "));
}

/** @param {Counts} counts */
function countsInWords(counts) {
	return STATES.filter((state) => counts[state])
		.map((state) => `${counts[state]} ${STATE_NAMES[state]}`).join(", ");
}

/** @param {Counts} counts */
function shareBar(counts) {
	return tag("span.bar", {}, ...STATES.filter((state) => counts[state]).map((state) => {
		const part = tag(`span.${state}`);

		part.style.flexGrow = String(counts[state]);
		return part;
	}));
}

/** @param {Failure} failure */
function symptom({ twin, miss }) {
	if (!miss) return tag("span.symptom", {}, twin.outcome.detail ?? twin.outcome.reason);
	return tag("span.symptom", {}, tag("code", {}, miss.place), " expected ",
		tag("code", {}, miss.expected), ", got ", tag("code.got", {}, miss.got));
}

/** A list that grows on request, which keeps a view quick however much failed.
 * @template T @param {string} name @param {T[]} items @param {(item: T) => Node} draw */
function longList(name, items, draw, atOnce = ROWS_AT_ONCE) {
	const list = tag(name);
	const more = tag("button.more", { type: "button" });
	const showUpTo = (/** @type {number} */ end) => {
		list.append(...items.slice(list.children.length, end).map(draw));
		more.textContent = `Show the other ${items.length - list.children.length}`;
		more.hidden = list.children.length === items.length;
	};

	more.addEventListener("click", () => {
		showUpTo(items.length);
		list.children[atOnce].querySelector("a")?.focus();
	});
	showUpTo(atOnce);
	return tag("div", {}, list, more);
}

/** Its content is drawn when it is first opened.
 * @param {string} name @param {Child[]} summary @param {() => Child[]} content */
function foldedPart(name, summary, content, open = false) {
	const details = tag(name, {}, tag("summary", {}, ...summary));
	const draw = () => details.children.length > 1 || fill(details, {}, content());

	details.addEventListener("toggle", draw);
	if (open) draw();
	details.toggleAttribute("open", open);
	return details;
}

/** @param {Child[]} children */
function viewTitle(...children) {
	return tag("h2", { tabindex: -1 }, ...children);
}

/** @param {string | false | undefined} text */
function warning(text) {
	return text && tag("p.warning", {}, text);
}

/** Only the button whose text is on the clipboard says so.
 * @param {string} name of the box @param {string} text */
function copyBox(name, text) {
	const code = tag("code", text.includes("\n") ? { tabindex: 0 } : {}, text);
	const copy = tag("button.copy", { type: "button", "aria-live": "polite" }, "Copy");
	const say = (/** @type {string} */ label) => {
		if (lastCopied.button) lastCopied.button.textContent = "Copy";
		lastCopied.button = copy;
		copy.textContent = label;
	};

	copy.addEventListener("click", async () => {
		getSelection()?.selectAllChildren(code);
		try {
			await navigator.clipboard.writeText(text);
			say("Copied");
		} catch (_refusal) {
			say("Selected");
		}
	});
	return tag(name, {}, code, copy);
}

/** @param {string} command */
function commandBox(command) {
	return copyBox("div.command", command);
}

/** A filter that finds nothing here may find something elsewhere.
 * @param {Route} route */
function widerSearch(route) {
	return Boolean(route.q || route.show) && tag("p", { id: "wider" }, "Nothing here matches. ",
		tag("a.more", { href: addressOf(filterIn(route)) }, "Search everything"));
}

/** The catalogue puts names from the source between backticks.
 * @param {string} text */
function prose(text) {
	return tag("span", {}, ...text.split("`").map((part, at) => (at % 2 ? tag("code", {}, part) : part)));
}

/** @param {[string, Child][]} pairs */
function facts(pairs) {
	return tag("dl.facts", {}, ...pairs.map(([name, value]) =>
		value && tag("div", {}, tag("dt", {}, name), tag("dd", {}, value))));
}

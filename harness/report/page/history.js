// The address says what is shown, so Back, reloading and links all work. The views of recent
// entries of the history are kept whole, so Back and Esc find one as it was left.

/** @typedef {{address: string, title: string, content: HTMLElement, scroll: number,
 *   link?: HTMLElement}} View */

const VIEWS_KEPT = 20;

/** @returns {Route} */
function currentRoute() {
	return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** Shows the view of each entry that the reader comes to.
 * @param {HTMLElement} main @param {() => {title: string, children: Child[]}} draw
 * @returns {(route: Route, typed: boolean) => void} what a control calls to change the route */
function followHistory(main, draw) {
	/** @type {Map<number, View>} */
	const views = new Map();
	/** @type {View} */
	let shown = { address: "", title: "", content: main, scroll: 0 };
	let goingUp = false;
	/** @param {string} address @returns {View} */
	const viewAt = (address) => {
		const left = goingUp && [...views.values()].filter((view) => view.address === address).pop();

		if (left) return left;
		const { title, children } = draw();

		return { address, title, content: tag("div", {}, ...children), scroll: 0 };
	};
	const show = (/** @type {boolean} */ typed) => {
		const id = history.state?.id ?? Math.random();

		shown.scroll = scrollY;
		shown = views.get(id) ?? viewAt(addressOf(currentRoute()));
		goingUp = false;
		views.set(id, shown);
		if (views.size > VIEWS_KEPT) views.delete([...views.keys()][0]);
		history.replaceState({ id, typed }, "");
		document.title = shown.title;
		main.textContent = "";
		main.append(shown.content);
		scrollTo(0, shown.scroll);
	};

	history.scrollRestoration = "manual";
	main.addEventListener("click", ({ target }) => {
		const link = target instanceof Element && target.closest("a");

		goingUp = Boolean(link && link.closest("nav"));
		if (link && !goingUp) shown.link = link;
	});
	addEventListener("popstate", () => {
		show(false);
		(shown.link ?? main.querySelector("h2"))?.focus({ preventScroll: true });
	});
	show(false);
	// All the keys of one search make one entry.
	return (route, typed) => {
		if (typed && history.state?.typed) {
			views.delete(history.state.id);
			history.replaceState(null, "", addressOf(route));
		} else {
			history.pushState(null, "", addressOf(route));
		}
		show(typed);
	};
}

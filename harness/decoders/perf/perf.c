/* Chooses the routes that a task needs, and takes them. */

#include "harness/decoders/perf/abilities.h"
#include "harness/decoders/perf/fields.h"
#include "harness/decoders/perf/routes.h"
#include "harness/decoders/perf/tool.h"

enum {
	NEED_EVLIST = 1 << ROUTE_EVLIST | 1 << ROUTE_WHOLE_ATTRS | 1 << ROUTE_TRAILERS |
		      1 << ROUTE_READ | 1 << ROUTE_COUNTERS | 1 << ROUTE_FIELDS |
		      1 << ROUTE_REGISTER_NAMES | 1 << ROUTE_RAW_PAYLOADS | 1 << ROUTE_TRACE,
	NEED_SCRIPT = ~(1 << ROUTE_EVLIST | 1 << ROUTE_HEADER | 1 << ROUTE_BUILD_IDS |
			1 << ROUTE_AUX_INDEX),
};

/* A fault in one feature should not fail the cases of all the others. */
static bool is_other_feature(const struct key *key, const struct selection *focus)
{
	key = key_line(key);
	return focus && key->parent == key_find("feature") && !selection_of(focus, key);
}

/* `focus` may be NULL. */
static void add_selection(struct selection *sum, const struct selection *more,
			  const struct selection *focus)
{
	for_each_selected(field, more)
		if (!is_other_feature(field, focus))
			selection_mark(sum, field, selection_of(more, field));
}

static bool overlap(const struct selection *a, const struct selection *b)
{
	for_each_selected(field, a)
		if (selection_of(b, field))
			return true;
	return false;
}

/* Even where perf shows nothing of the focus, it has to get past that part of the file. */
static enum route route_through(const struct key *kind)
{
	if (!strcmp(kind->name, "attr"))
		return ROUTE_EVLIST;
	return strcmp(kind->name, "feature") != 0 ? ROUTE_SCRIPT : ROUTE_HEADER;
}

static unsigned choose_routes(const struct decoder *decoder, const struct selection *focus)
{
	const struct abilities *abilities = decoder->state;
	unsigned routes = 0;

	for_each_key(kind, key_root())
		if (selection_of(focus, kind))
			routes |= 1U << route_through(kind);
	for (unsigned route = 0; route < ROUTE_COUNT; route++)
		if (overlap(focus, &abilities->shows[route]))
			routes |= 1U << route;
	/* Decoding AUX data adds samples of perf's own making, or fails if it is no real trace. */
	if (selection_of(focus, key_find("auxtrace")))
		routes &= ~(1U << ROUTE_AUXTRACE_ERRORS);
	if (selection_of(focus, key_find("feature.auxtrace")))
		routes |= 1U << ROUTE_AUX_INDEX;
	/* perf merges build ids of one name and drops those of no cpumode. A case has neither. */
	if (focus == &decoder->shows)
		routes &= ~(1U << ROUTE_BUILD_IDS);
	if (routes & 1U << ROUTE_TRACE_SAMPLES)
		routes |= 1U << ROUTE_TRACE;
	if (routes & (unsigned)NEED_SCRIPT)
		routes |= 1U << ROUTE_SCRIPT;
	return routes;
}

static void plan(const struct decoder *decoder, const struct task *task, struct selection *shows)
{
	const struct abilities *abilities = decoder->state;
	unsigned routes = choose_routes(decoder, task->focus);

	for (unsigned route = 0; route < ROUTE_COUNT; route++)
		if (routes & 1U << route)
			add_selection(shows, &abilities->shows[route], task->focus);
}

static void hand_over(const struct task *task, const struct listing *lines)
{
	for (size_t i = 0; i < lines->count; i++)
		task->take_line(task->context, lines->lines[i]);
}

static bool decode_features(const struct session *session, const struct abilities *abilities)
{
	SCOPED(listing) features = { 0 };
	SCOPED(buffer) text = { 0 };
	bool ok = run_header(session, &text);

	if (ok && perf_finished(session)) {
		parse_header(span_of_buffer(&text), abilities->vocabulary, &features);
		hand_over(session->task, &features);
	}
	return ok;
}

static bool decode_build_ids(const struct session *session)
{
	SCOPED(listing) features = { 0 };
	SCOPED(buffer) text = { 0 };
	bool ok = run_buildid_list(session, &text);

	if (ok && perf_finished(session)) {
		parse_buildid_list(span_of_buffer(&text), &features);
		hand_over(session->task, &features);
	}
	return ok;
}

static bool decode_events(const struct session *session, const struct abilities *abilities,
			  unsigned routes, struct listing *attrs)
{
	if (routes & NEED_EVLIST) {
		if (!run_evlist(session, attrs))
			return false;
		for (size_t i = 0; i < attrs->count; i++)
			complete_attr(&attrs->arena, attrs->lines[i], abilities->vocabulary);
		/* The dump tells whether perf had an excuse. */
		if (!attrs->count)
			routes |= 1U << ROUTE_SCRIPT;
	}
	if (perf_finished(session) && (routes & 1U << ROUTE_FIELDS))
		return run_script_with_fields(session, abilities, routes, attrs);
	if (perf_finished(session) && (routes & 1U << ROUTE_SCRIPT))
		return run_script(session, abilities, routes, attrs);
	return true;
}

static bool decode(const struct decoder *decoder, const struct task *task,
		   struct decoder_status *status, struct error *error)
{
	const struct session session = { decoder, task, status, error };
	const struct abilities *abilities = decoder->state;
	unsigned routes = choose_routes(decoder, task->focus);
	SCOPED(listing) attrs = { 0 };
	bool ok;

	*status = (struct decoder_status){ .kind = DECODER_FINISHED };
	/* A perf that has lost every line of the focus is wrong, not silent. */
	task->take_line(task->context, value_new_line(&attrs.arena, "file"));
	ok = decode_events(&session, abilities, routes, &attrs);
	if (ok && perf_finished(&session)) {
		hand_over(task, &attrs);
		if (routes & 1U << ROUTE_HEADER)
			ok = decode_features(&session, abilities);
	}
	if (ok && perf_finished(&session) && (routes & 1U << ROUTE_BUILD_IDS))
		ok = decode_build_ids(&session);
	if (ok && perf_finished(&session) && (routes & 1U << ROUTE_AUX_INDEX))
		ok = run_aux_decoder(&session);
	return ok;
}

/* The Python that perf links to must find its own library, and must write nothing into it. */
static void set_python_environment(struct decoder *decoder)
{
	const char *sysroot = decoder->program.sysroot;

	words_add(&decoder->environment, "PYTHONDONTWRITEBYTECODE=1");
	if (sysroot)
		words_take(&decoder->environment, xasprintf("PYTHONHOME=%s/usr", sysroot));
}

static bool open_perf(struct decoder *decoder, struct error *error)
{
	const char *variant = decoder->options->variant;
	struct abilities *abilities = decoder->state;

	if (variant && strcmp(variant, "text") != 0)
		return fail(error, EX_USAGE, "perf has no variant but \"text\"");
	if (!perf_find(decoder, error))
		return false;
	set_python_environment(decoder);
	if (!abilities_probe(abilities, decoder, variant, error))
		return false;
	decoder->name = xstrdup(abilities->plugin ? "perf" : "perf:text");
	if (abilities->plugin_fault)
		decoder->notice = xasprintf("reading perf's text alone, which shows fewer fields "
					    "than the plug-in does: %s",
					    abilities->plugin_fault);
	for (unsigned route = 0; route < ROUTE_COUNT; route++)
		add_selection(&decoder->shows, &abilities->shows[route], NULL);
	return true;
}

static void close_perf(struct decoder *decoder)
{
	abilities_release(decoder->state);
}

const struct decoder_type perf_decoder = {
	.name = "perf",
	.takes_perf = true,
	.hex_dump_lines = PERF_HEX_DUMP_LINES,
	.state_size = sizeof(struct abilities),
	.open = open_perf,
	.plan = plan,
	.decode = decode,
	.close = close_perf,
};

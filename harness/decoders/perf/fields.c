/* The runs that show fields. They come first, and the samples of the dump then pick them up. */
#include "harness/decoders/perf/fields.h"

#include "generators/format/abi.h"

struct joining {
	const struct task *task;
	struct hits hits;
};

/* evlist may show no attr of a pipe stream. */
static bool may_have_tracepoints(const struct listing *attrs)
{
	for (size_t i = 0; i < attrs->count; i++)
		if (value_number_of(attrs->lines[i], "type") == TYPE_TRACEPOINT)
			return true;
	return !attrs->count;
}

/*
 * These commands refuse sound files too: events without a time, or no sched_switch. Whether perf
 * refuses the file is left to the dump.
 */
static bool run_for_hits(const struct session *session, const char *command, text_handler *handler,
			 struct hits *hits)
{
	bool ok = perf_run(session, command, NULL, handler, hits);

	if (session->status->kind == DECODER_REFUSED)
		*session->status = (struct decoder_status){ .kind = DECODER_FINISHED };
	return ok;
}

static bool find_hits(const struct session *session, struct hits *hits)
{
	if (!run_for_hits(session, "script -G --ns -F trace:time,event,trace" FILE_OPTIONS,
			  hits_take_script_line, hits))
		return false;
	hits_sort(hits);
	if (perf_finished(session) && hits->have_fields && !compare_with_python(session, hits))
		return false;
	return !perf_finished(session) || !hits_have_migrations(hits) ||
	       run_for_hits(session, "sched timehist -M" FILE_OPTIONS, hits_take_migration, hits);
}

/* Puts a member in front of those of `head`: the one that is shown, or else a null. */
static void prepend(struct value *head, struct value *member, const struct value *shown,
		    const char *key)
{
	const struct value *found = value_member(shown, key);

	*member = found ? *found : (struct value){ .key = key, .type = VALUE_NULL };
	member->next = head->first;
	head->first = member;
}

/* The line is not ours to change, so a copy of its head gets the new members. */
static bool take_line(void *context, const struct value *line)
{
	const struct joining *joining = context;
	struct value head = *line, fields, printed;

	if (value_has_kind(line, "sample")) {
		const struct value *shown = hits_at(&joining->hits, value_number_of(line, "time"));

		prepend(&head, &printed, shown, "printed");
		prepend(&head, &fields, shown, "fields");
	}
	return joining->task->take_line(joining->task->context, &head);
}

bool run_script_with_fields(const struct session *session, const struct abilities *abilities,
			    unsigned routes, struct listing *attrs)
{
	struct joining joining = { .task = session->task };
	struct session joined = *session;
	struct task task = *session->task;
	bool ok = !may_have_tracepoints(attrs) || find_hits(session, &joining.hits);

	task.take_line = take_line;
	task.context = &joining;
	joined.task = &task;
	if (ok && perf_finished(session))
		ok = run_script(&joined, abilities, routes, attrs);
	hits_release(&joining.hits);
	return ok;
}

/* Reads a baseline of any version. The older ones differ only in their first line. */
#include "harness/store/baseline.h"

#include <errno.h>
#include <unistd.h>

#include "generators/base/text.h"
#include "generators/listing/names.h"
#include "generators/listing/parse.h"

/* Each entry searches all reasons for its own, and each file all ranges for its state. */
enum {
	REASON_LIMIT = 4096,
	RANGE_LIMIT = 65536,
	PART_LIMIT = 256,
};

static bool read_text(struct baseline *baseline, const struct value *line, const char *key,
		      const char **text, struct error *error)
{
	const struct value *member = value_member(line, key);

	*text = "";
	if (!value_is(member, VALUE_TEXT) || !member->span.size || !is_printable(member->span))
		return fail(error, EX_DATAERR, "%s: must be one line of text", key);
	*text = baseline_keep(baseline, (const char *)member->span.bytes);
	return true;
}

static bool read_text_if_any(struct baseline *baseline, const struct value *line, const char *key,
			     const char **text, struct error *error)
{
	return !value_member(line, key) || read_text(baseline, line, key, text, error);
}

static struct baseline_part *last_part(struct baseline *baseline)
{
	return &baseline->parts[baseline->part_count - 1];
}

static bool add_part(struct baseline *baseline, struct baseline_part part, uint64_t edition,
		     struct error *error)
{
	if (!edition || edition > suite_edition())
		return fail(error, EX_DATAERR, "edition: this perfconform knows editions 1 to %u",
			    suite_edition());
	if (baseline->part_count == PART_LIMIT)
		return fail(error, EX_DATAERR, "more targets than the limit of %d", PART_LIMIT);
	for (size_t i = 0; i < baseline->part_count; i++)
		if (!part.target || !baseline->parts[i].target ||
		    !strcmp(baseline->parts[i].target, part.target))
			return fail(error, EX_DATAERR, "target: each part needs one of its own");
	part.edition = (unsigned)edition;
	APPEND(baseline->parts, baseline->part_count) = part;
	return true;
}

static bool read_part(struct baseline *baseline, const struct value *line, struct error *error)
{
	struct baseline_part part = { 0 };

	return check_keys(line, NAMES("target", "version", "edition", "judged_by"), error) &&
	       read_text_if_any(baseline, line, "target", &part.target, error) &&
	       read_text_if_any(baseline, line, "version", &part.version, error) &&
	       read_text(baseline, line, "judged_by", &part.judged_by, error) &&
	       add_part(baseline, part, value_number_of(line, "edition"), error);
}

/* Versions 1 and 2 are one part, for any target, which perfconform 0.1.0 wrote. */
static bool read_version(struct baseline *baseline, const struct value *line, struct error *error)
{
	const struct baseline_part whole = { .judged_by = "0.1.0" };

	if (!value_member(line, "baseline"))
		return fail(error, EX_DATAERR, "a baseline starts with {\"baseline\":%d}",
			    BASELINE_VERSION);
	switch (value_number_of(line, "baseline")) {
	case 1:
		return check_keys(line, NAMES("baseline"), error) &&
		       add_part(baseline, whole, EDITION_FIRST, error);
	case 2:
		return check_keys(line, NAMES("baseline", "edition"), error) &&
		       add_part(baseline, whole, value_number_of(line, "edition"), error);
	case BASELINE_VERSION:
		return check_keys(line, NAMES("baseline", "decoder"), error) &&
		       read_text_if_any(baseline, line, "decoder", &baseline->decoder, error);
	default:
		return fail(error, EX_DATAERR, "this perfconform reads baselines up to version %d",
			    BASELINE_VERSION);
	}
}

static bool add_shown(struct baseline *baseline, const char *parent, const struct value *field,
		      struct error *error)
{
	struct baseline_part *part = last_part(baseline);
	SCOPED(selection) matched = { 0 };
	const struct key *named;
	AUTO_FREE char *pattern = NULL;
	bool ok;

	if (field && !value_is(field, VALUE_TEXT))
		return fail(error, EX_DATAERR, "fields: must be an array of keys");
	pattern = field ? xasprintf("%s.%s", parent, (const char *)field->span.bytes) :
			  xstrdup(parent);
	ok = selection_add(&matched, pattern, error);
	named = key_find(pattern);
	for_each_selected(field, &matched)
		if (field->edition <= part->edition || field == named)
			selection_mark(&part->shows, field, SELECTED);
	if (!ok)
		error->status = EX_DATAERR;
	return ok;
}

static bool read_shows(struct baseline *baseline, const struct value *line, struct error *error)
{
	const struct value *fields = value_member(line, "fields");
	const char *parent;

	if (!check_keys(line, NAMES("shows", "fields"), error) ||
	    !read_text(baseline, line, "shows", &parent, error))
		return false;
	if (!value_is(fields, VALUE_ARRAY))
		return add_shown(baseline, parent, fields, error);
	for_each_value(field, fields)
		if (!add_shown(baseline, parent, field, error))
			return false;
	return true;
}

static bool read_reason(struct baseline *baseline, const struct value *line, struct error *error)
{
	struct baseline_reason reason;

	if (!check_keys(line, NAMES("reason", "text"), error) ||
	    !read_text(baseline, line, "reason", &reason.name, error) ||
	    !read_text(baseline, line, "text", &reason.text, error))
		return false;
	if (baseline_reason(baseline, reason.name))
		return fail(error, EX_DATAERR, "the reason '%s' is given twice", reason.name);
	if (baseline->reason_count == REASON_LIMIT)
		return fail(error, EX_DATAERR, "more reasons than the limit of %d", REASON_LIMIT);
	APPEND(baseline->reasons, baseline->reason_count) = reason;
	return true;
}

/* Sets an enum to the place of the member's text among the names, from `first` to before `end`. */
static bool read_name(const struct value *line, const char *key, const char *const *names,
		      unsigned first, unsigned end, unsigned *found, struct error *error)
{
	SCOPED(buffer) all = { 0 };

	for (*found = first; *found < end; ++*found) {
		if (value_has_text(line, key, names[*found]))
			return true;
		buffer_printf(&all, "%s%s",
			      *found == first  ? "" :
			      *found + 1 < end ? ", " :
						 " or ",
			      names[*found]);
	}
	return fail(error, EX_DATAERR, "%s: must be %s", key, buffer_string(&all));
}

static bool read_order(const struct value *line, enum byte_order *found, struct error *error)
{
	*found = value_has_text(line, "order", order_name(ORDER_BE)) ? ORDER_BE : ORDER_LE;
	return value_has_text(line, "order", order_name(*found)) ||
	       fail(error, EX_DATAERR, "order: must be \"le\" or \"be\"");
}

static bool read_range(struct baseline *baseline, const struct value *line, enum state_kind kind,
		       struct error *error)
{
	struct baseline_range range = { .orders = { true, true }, .state.kind = kind };
	struct baseline_ranges *ranges = &last_part(baseline)->ranges;
	const char *key = state_keys[kind], *star;
	enum byte_order order;

	if (!check_keys(line, NAMES(key, "order", kind == STATE_NOT_SHOWN ? "why" : NULL, "partly"),
			error) ||
	    !read_text(baseline, line, key, &range.cases, error) ||
	    (kind == STATE_NOT_SHOWN &&
	     !read_name(line, "why", unshown_names, 0, UNSHOWN_COUNT, &range.state.unshown, error)))
		return false;
	star = strchr(range.cases, '*');
	if (star && star[1])
		return fail(error, EX_DATAERR, "%s: a * may stand only at the end", key);
	if (value_member(line, "order")) {
		if (!read_order(line, &order, error))
			return false;
		range.orders[other_order(order)] = false;
	}
	if (ranges->count == RANGE_LIMIT)
		return fail(error, EX_DATAERR, "more ranges of cases than the limit of %d",
			    RANGE_LIMIT);
	range.state.partly = value_number_of(line, "partly");
	APPEND(ranges->list, ranges->count) = range;
	return true;
}

static bool read_values(const struct value *line, struct baseline_entry *entry, struct error *error)
{
	entry->any_values = value_has_text(line, "digest", ANY_DIGEST);
	if (entry->any_values)
		return true;
	if (value_to_number(value_member(line, "digest"), 64, &entry->digest) != NUMBER_OK)
		return fail(error, EX_DATAERR, "digest: must be a 64-bit number, or \"any\"");
	if (value_to_number(value_member(line, "count"), 64, &entry->count) != NUMBER_OK)
		return fail(error, EX_DATAERR, "count: must be a number");
	return true;
}

static bool read_entry(struct baseline *baseline, const struct value *line, struct error *error)
{
	const char *const *verdict_keys =
		NAMES("case", "order", "verdict", "detail", "expected", "unseen", "reason");
	const char *const *field_keys = NAMES("case", "order", "field", "count", "digest", "absent",
					      "unprinted", "expected", "unseen", "reason");
	struct baseline_part *part = last_part(baseline);
	struct baseline_entry entry = { .field = "", .verdict = VERDICT_WRONG };
	bool whole = value_member(line, "verdict") != NULL;

	if (!check_keys(line, whole ? verdict_keys : field_keys, error) ||
	    !read_text(baseline, line, "case", &entry.case_name, error) ||
	    !read_order(line, &entry.order, error) ||
	    !read_text(baseline, line, "reason", &entry.reason, error) ||
	    !read_text_if_any(baseline, line, "detail", &entry.detail, error) ||
	    !read_text_if_any(baseline, line, "unseen", &entry.unseen, error))
		return false;
	if (whole ? !read_name(line, "verdict", verdict_names, VERDICT_WRONG, VERDICT_COUNT,
			       &entry.verdict, error) :
		    !read_text(baseline, line, "field", &entry.field, error) ||
			    !read_values(line, &entry, error))
		return false;
	entry.absent = value_number_of(line, "absent");
	entry.unprinted = value_number_of(line, "unprinted");
	entry.expected_output = value_number_of(line, "expected");
	APPEND(part->entries, part->entry_count) = entry;
	return true;
}

struct baseline_reader {
	struct baseline *baseline;
	size_t lines;
};

static bool read_line(void *context, struct value *line, struct error *error)
{
	struct baseline_reader *reader = context;
	struct baseline *baseline = reader->baseline;

	if (!reader->lines++)
		return read_version(baseline, line, error);
	if (value_member(line, "text"))
		return read_reason(baseline, line, error);
	if (value_member(line, "edition") || value_member(line, "target"))
		return read_part(baseline, line, error);
	if (!baseline->part_count)
		return fail(error, EX_DATAERR, "this must come after a line that names a target");
	if (value_member(line, "shows"))
		return read_shows(baseline, line, error);
	for (enum state_kind kind = STATE_PASS; kind < STATE_FAILS; kind++)
		if (value_member(line, state_keys[kind]))
			return read_range(baseline, line, kind, error);
	return read_entry(baseline, line, error);
}

static bool check_entries(const struct baseline *baseline, const struct baseline_part *part,
			  struct error *error)
{
	for (size_t i = 0; i < part->entry_count; i++) {
		const struct baseline_entry *entry = &part->entries[i];
		const struct baseline_entry *before = i ? entry - 1 : NULL;

		if (!baseline_reason(baseline, entry->reason))
			return fail(error, EX_DATAERR, "%s: no line gives the text of reason '%s'",
				    entry->case_name, entry->reason);
		/* A verdict sorts first, and leaves no room for fields. */
		if (before && !strcmp(before->case_name, entry->case_name) &&
		    before->order == entry->order &&
		    (!*before->field || !strcmp(before->field, entry->field)))
			return fail(error, EX_DATAERR, "%s: %s.data is listed twice",
				    entry->case_name, order_name(entry->order));
	}
	return true;
}

bool baseline_read_file(struct baseline *baseline, const char *path, struct error *error)
{
	struct baseline_reader reader = { baseline, 0 };
	bool ok;

	*baseline = (struct baseline){ 0 };
	if (!parse_lines_of_file(path, read_line, &reader, error))
		return false;
	baseline_sort(baseline);
	ok = (reader.lines || read_version(baseline, NULL, error)) &&
	     (baseline->part_count || fail(error, EX_DATAERR, "no line names a target"));
	for (size_t i = 0; ok && i < baseline->part_count; i++)
		ok = check_entries(baseline, &baseline->parts[i], error);
	return ok || fail_within(error, "%s", strcmp(path, "-") ? path : "standard input");
}

bool baseline_read_if_any(struct baseline *baseline, const char *path, struct error *error)
{
	*baseline = (struct baseline){ 0 };
	return (access(path, F_OK) && errno == ENOENT) || baseline_read_file(baseline, path, error);
}

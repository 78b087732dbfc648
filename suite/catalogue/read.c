/* Reads a catalogue, and refuses a rule that could fit any failure at all. */
#include <stdlib.h>

#include "generators/base/pattern.h"
#include "generators/base/text.h"
#include "generators/listing/names.h"
#include "generators/listing/parse.h"
#include "suite/catalogue/catalogue.h"

enum {
	CATALOGUE_VERSION = 1 /* of a file that states none, too */
};

const char *const upstream_names[] = {
	[UPSTREAM_UNKNOWN] = "unknown", [UPSTREAM_REPORTED] = "reported",
	[UPSTREAM_POSTED] = "posted",	[UPSTREAM_PARTLY_MERGED] = "partly-merged",
	[UPSTREAM_MERGED] = "merged",	[UPSTREAM_INTENDED] = "intended",
};

/* The build makes this from suite/catalogue/. */
extern const unsigned char catalogue_text[];

/* A text, or an array of them that are its lines; NULL if the key is absent. */
static const char *text_of(struct catalogue *catalogue, const struct value *object, const char *key)
{
	const struct value *member = value_member(object, key);
	struct buffer text = { 0 };
	const char *kept;

	if (value_is(member, VALUE_TEXT))
		buffer_add_printable(&text, member->span);
	else if (!value_first(member))
		return NULL;
	for_each_value(line, member) {
		if (value_is(line, VALUE_TEXT))
			buffer_add_printable(&text, line->span);
		buffer_add_string(&text, line->next ? "\n" : "");
	}
	kept = arena_copy(&catalogue->arena, buffer_string(&text), text.size);
	buffer_release(&text);
	return kept;
}

/* A value of another type would read as an absent key, which fits anything. */
static bool check_texts(const struct value *object, const char *const *keys, struct error *error)
{
	if (!value_is(object, VALUE_OBJECT))
		return fail(error, EX_DATAERR, "rules: each must be an object");
	for_each_value(member, object) {
		bool is_text = member->type == VALUE_TEXT || value_first(member);

		for_each_value(line, member)
			is_text &= !line->key && line->type == VALUE_TEXT;
		if (!is_text && find_name(keys, member->key) >= 0 &&
		    find_name(NAMES("rules", "varies"), member->key) < 0)
			return fail(error, EX_DATAERR, "%s: must be text", member->key);
	}
	return check_keys(object, keys, error);
}

static bool read_section(struct catalogue *catalogue, const struct value *line, struct error *error)
{
	struct catalogue_section section = {
		.title = text_of(catalogue, line, "section"),
		.text = text_of(catalogue, line, "text"),
		.decoders = text_of(catalogue, line, "decoders"),
		.command = text_of(catalogue, line, "command"),
	};

	if (!section.title)
		return fail(error, EX_DATAERR, "section: must be its title");
	APPEND(catalogue->sections, catalogue->section_count) = section;
	return check_texts(line, NAMES("section", "text", "decoders", "command"), error);
}

static bool read_condition(struct catalogue *catalogue, const struct value *object,
			   struct defect_rule *rule, struct error *error)
{
	const char *text = text_of(catalogue, object, "file");
	struct condition *condition = &APPEND(catalogue->conditions, catalogue->condition_count);

	*condition = (struct condition){ 0 };
	rule->condition = catalogue->condition_count - 1;
	return !text || condition_parse(condition, text, &catalogue->arena, error) ||
	       fail_within(error, "file");
}

static bool read_regex(struct catalogue *catalogue, const struct value *object, const char *key,
		       regex_t **regex, struct error *error)
{
	const char *pattern = text_of(catalogue, object, key);
	regex_t *compiled = pattern ? arena_take(&catalogue->arena, sizeof(*compiled)) : NULL;

	if (pattern && !regex_compile(compiled, pattern, error)) {
		error->status = EX_DATAERR;
		return fail_within(error, "%s", key);
	}
	*regex = compiled;
	return true;
}

static bool read_rule(struct catalogue *catalogue, const struct value *object,
		      struct defect *defect, struct error *error)
{
	struct defect_rule *rule = &APPEND(defect->rules, defect->rule_count);

	*rule = (struct defect_rule){
		.decoders = text_of(catalogue, object, "decoders"),
		.command = text_of(catalogue, object, "command"),
		.held_to = text_of(catalogue, object, "held_to"),
		.targets = text_of(catalogue, object, "target"),
		.twins = text_of(catalogue, object, "twin"),
		.classes = text_of(catalogue, object, "class"),
		.fields = text_of(catalogue, object, "field"),
		.how = text_of(catalogue, object, "how"),
		.verdicts = text_of(catalogue, object, "verdict"),
		.varies = value_number_of(object, "varies"),
	};
	if (!rule->decoders && !rule->command) {
		rule->decoders = catalogue->sections[defect->section].decoders;
		rule->command = catalogue->sections[defect->section].command;
	}
	if (!read_condition(catalogue, object, rule, error) ||
	    !check_texts(object,
			 NAMES("decoders", "command", "target", "twin", "class", "field", "how",
			       "verdict", "held_to", "says", "lines", "file", "varies"),
			 error) ||
	    !read_regex(catalogue, object, "says", &rule->says, error) ||
	    !read_regex(catalogue, object, "lines", &rule->lines, error))
		return false;
	if ((!rule->decoders && !rule->command) || !rule->fields == !rule->verdicts)
		return fail(error, EX_DATAERR,
			    "a rule needs decoders or a command, and either a field or a verdict");
	return catalogue->conditions[rule->condition].count || rule->lines ||
	       (rule->fields ? rule->how != NULL : rule->says != NULL) ||
	       fail(error, EX_DATAERR,
		    "a rule needs \"how\", \"says\", \"lines\" or \"file\", or a new defect "
		    "could hide behind it");
}

/* A state without its source could not be checked, and would stop a report that is due. */
static bool read_upstream(struct catalogue *catalogue, const struct value *line,
			  struct defect *defect, struct error *error)
{
	const char *state = text_of(catalogue, line, "upstream");

	defect->upstream_link = text_of(catalogue, line, "upstream_link");
	defect->upstream_note = text_of(catalogue, line, "upstream_note");
	if (!state && !defect->upstream_link && !defect->upstream_note)
		return true;
	for (enum upstream_state each = UPSTREAM_REPORTED; state && each < UPSTREAM_STATE_COUNT;
	     each++)
		if (!strcmp(state, upstream_names[each]))
			defect->upstream = each;
	if (!defect->upstream)
		return fail(
			error, EX_DATAERR,
			"upstream: must be reported, posted, partly-merged, merged or intended");
	return (defect->upstream_link && defect->upstream_note) ||
	       fail(error, EX_DATAERR, "upstream: needs an upstream_link and an upstream_note");
}

static bool read_defect(struct catalogue *catalogue, const struct value *line, struct error *error)
{
	struct defect defect = {
		.name = text_of(catalogue, line, "defect"),
		.symptom = text_of(catalogue, line, "symptom"),
		.cause = text_of(catalogue, line, "cause"),
		.fixed = text_of(catalogue, line, "fixed"),
		.fixed_note = text_of(catalogue, line, "fixed_note"),
		.theoretical = text_of(catalogue, line, "theoretical"),
		.example_case = text_of(catalogue, line, "case"),
		.example_build = text_of(catalogue, line, "build"),
		.section = catalogue->section_count - 1,
	};
	const struct defect *same = defect.name ? catalogue_find(catalogue, defect.name) : NULL;
	const struct value *rules = value_member(line, "rules");

	if (!check_texts(line,
			 NAMES("defect", "symptom", "cause", "fixed", "fixed_note", "theoretical",
			       "upstream", "upstream_link", "upstream_note", "case", "build",
			       "rules"),
			 error))
		return false;
	if (!catalogue->section_count || !defect.name || !defect.symptom || !defect.cause ||
	    !value_first(rules))
		return fail(
			error, EX_DATAERR,
			"an entry follows a section, and has a defect, symptom, cause and rules");
	if (!read_upstream(catalogue, line, &defect, error))
		return fail_within(error, "%s", defect.name);
	/* A later release may take in an entry that a user already has. */
	if (same && same->supplied)
		return true;
	if (same)
		return fail(error, EX_DATAERR, "the defect %s is given twice", defect.name);
	APPEND(catalogue->defects, catalogue->defect_count) = defect;
	for_each_value(rule, rules)
		if (!read_rule(catalogue, rule, &catalogue->defects[catalogue->defect_count - 1],
			       error))
			return fail_within(error, "%s", defect.name);
	return true;
}

static bool read_line(void *catalogue, struct value *line, struct error *error)
{
	if (!value_member(line, "catalogue"))
		return (value_member(line, "section") ? read_section : read_defect)(catalogue, line,
										    error);
	if (value_number_of(line, "catalogue") != CATALOGUE_VERSION)
		return fail(error, EX_DATAERR, "catalogue: this perfconform reads version %d",
			    CATALOGUE_VERSION);
	return check_keys(line, NAMES("catalogue"), error);
}

bool catalogue_read_file(struct catalogue *catalogue, const char *path, struct error *error)
{
	return parse_lines_of_file(path, read_line, catalogue, error);
}

bool catalogue_read(struct catalogue *catalogue, const struct words *paths, struct error *error)
{
	for (size_t i = 0; i < paths->count; i++)
		if (!catalogue_read_file(catalogue, paths->words[i], error))
			return false;
	for (size_t i = 0; i < catalogue->defect_count; i++)
		catalogue->defects[i].supplied = true;
	return parse_lines_of_text(span_of_string((const char *)catalogue_text), "the catalogue",
				   read_line, catalogue, error);
}

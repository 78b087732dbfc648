#include "harness/reduce/script.h"

#include <stdlib.h>

#include "generators/base/text.h"

enum {
	COMMENT_WIDTH = 70
};

/* The build makes this from template.sh. */
extern const unsigned char script_template[];

const char *script_variable(const struct script *script)
{
	return script->is_perf || script->runs_perf ? "PERF" : "TOOL";
}

static void add_quoted(struct buffer *out, const char *word)
{
	buffer_add_char(out, '\'');
	for (const uint8_t *at = (const uint8_t *)word; *at; at++) {
		if (*at == '\'')
			buffer_add_string(out, "'\\''");
		else if (*at == '\n' || *at == '\t' || (*at >= ' ' && *at <= '~'))
			buffer_add_char(out, (char)*at);
		else
			buffer_printf(out, "'\"$(printf '\\%03o')\"'", *at);
	}
	buffer_add_char(out, '\'');
}

void script_add_word(struct buffer *out, const char *word)
{
	SCOPED(buffer) printable = { 0 };

	buffer_add_printable(&printable, span_of_string(word));
	(printable.size == strlen(word) ? buffer_add_shell_word : add_quoted)(out, word);
}

static void add_comment(struct buffer *out, const char *text)
{
	SCOPED(buffer) wrapped = { 0 };

	buffer_add_wrapped(&wrapped, text, 0, COMMENT_WIDTH);
	for (const char *line = buffer_string(&wrapped); *line; line += strcspn(line, "\n") + 1)
		buffer_printf(out, "# %.*s\n", (int)strcspn(line, "\n"), line);
}

/* perf test takes the first comment for the test's name. */
static void add_head(struct buffer *out, const struct script *script, enum script_kind kind)
{
	AUTO_FREE char *summary = xasprintf("Shows whether %s still %s.",
					    script->is_perf ? "perf" : "the tool", script->fault);

	if (kind == SCRIPT_PERF_TEST)
		buffer_printf(out, "# %s\n# SPDX-License-Identifier: MIT\n#\n", script->title);
	add_comment(out, summary);
	add_comment(
		out,
		"It writes a little-endian (le) and a big-endian (be) perf.data from the values below, and runs the tool on each.");
	buffer_add_string(out, "#\n");
	if (kind == SCRIPT_REPRODUCER) {
		buffer_printf(out, "# usage: %s=PATH sh reproduce.sh\n#\n",
			      script_variable(script));
		add_comment(
			out,
			script->test ?
				"It exits 1 while the fault is there, 0 once it is not, and 125 if it cannot tell, which suits \"git bisect run\"." :
				"The tool's plain output does not show this fault, so the script always exits 125.");
		buffer_add_string(out, "#\n");
	}
}

static void add_setting(struct buffer *out, const char *name, const char *value)
{
	buffer_printf(out, "%s=", name);
	add_quoted(out, value ? value : "");
	buffer_add_char(out, '\n');
}

static void add_seconds(struct buffer *out, const struct script *script)
{
	buffer_printf(out, "seconds=%g\n", script->seconds);
}

static void add_settings(struct buffer *out, const struct script *script, enum script_kind kind)
{
	const struct script_test *test = script->test ? script->test : &(struct script_test){ 0 };

	add_setting(out, "tool", script->tool);
	add_setting(out, "twins",
		    test->skips[ORDER_LE] ? "be" :
		    test->skips[ORDER_BE] ? "le" :
					    "le be");
	add_setting(out, "expected", test->expected);
	add_setting(out, "unwanted", test->unwanted);
	add_setting(out, "must_succeed", test->must_succeed ? "true" : "false");
	add_seconds(out, script);
	add_setting(out, "skip", kind == SCRIPT_PERF_TEST ? "2" : "125");
}

static void add_needed(struct buffer *out, const struct local_values *local)
{
	for (size_t i = 0; i < local->names.count; i++) {
		buffer_add_string(out, "need ");
		script_add_word(out, local->names.words[i]);
		buffer_add_char(out, ' ');
		script_add_word(out, local->meanings.words[i]);
		buffer_add_string(out, i + 1 < local->names.count ? "\n" : "\n\n");
	}
}

static void add_commands(struct buffer *out, const struct script *script)
{
	static const char start[] = "\ttimeout -k 1 \"$seconds\" \"$tool\"";

	for (size_t i = 0; i < script->environment->count; i++) {
		buffer_add_string(out, "\texport ");
		script_add_word(out, script->environment->words[i]);
		buffer_add_char(out, '\n');
	}
	/* The value of an --env may name the file too. */
	for (size_t i = 0; i < script->local->names.count; i++) {
		const char *value = script->local->values.words[i];

		if (!strstr(value, "{}") && !strstr(value, "{//}"))
			continue;
		buffer_add_string(out, "\tname=");
		add_quoted(out, script->local->names.words[i]);
		buffer_add_string(out, "\n\texport \"$name=$(printenv \"$name\" |\n"
				       "\t\tsed \"s,{//},$here,g; s,{},$here/perf.data,g\")\"\n");
	}
	if (script->runs_beside_file)
		buffer_add_string(out, "\tcd \"$here\" && export HOME=\"$here\" || exit 127\n");
	if (script->commands->setup)
		buffer_printf(out, "\t{ %s %s; } >/dev/null || exit\n", start + 1,
			      script->commands->setup);
	buffer_printf(out, "%s %s\n", start, script->commands->last);
}

/* Adds what stands in place of a block, and returns whether the block's own lines stay. */
static bool fill_block(struct buffer *out, const struct script *script, enum script_kind kind,
		       const char *name)
{
	if (!strcmp(name, "head"))
		add_head(out, script, kind);
	else if (!strcmp(name, "settings"))
		add_settings(out, script, kind);
	else if (!strcmp(name, "needed"))
		add_needed(out, script->local);
	else if (!strcmp(name, "files"))
		buffer_add(out, script->files->text.bytes, script->files->text.size);
	else if (!strcmp(name, "commands"))
		add_commands(out, script);
	else if (!strcmp(name, "need"))
		return script->local->names.count;
	else if (!strcmp(name, "own_tool"))
		return !script->is_perf;
	else if (!strcmp(name, "own_perf"))
		return kind == SCRIPT_REPRODUCER && (script->is_perf || script->runs_perf);
	else if (!strcmp(name, "by_build"))
		return script->test && script->test->by_build;
	else if (!strcmp(name, "never_read"))
		return script->test && script->test->never_read;
	else if (!strcmp(name, "undecided"))
		return !script->test;
	return !strcmp(name, "end") || words_have(&script->files->helpers, name);
}

void script_print(struct buffer *out, const struct script *script, enum script_kind kind)
{
	static const char marker[] = "#@ ";
	char *template = xstrdup((const char *)script_template), *rest = template;
	bool kept = true;

	for (const char *line; (line = strsep(&rest, "\n")) && rest;) {
		if (!strncmp(line, marker, strlen(marker)))
			kept = fill_block(out, script, kind, line + strlen(marker));
		else if (kept)
			buffer_printf(out, "%s\n", line);
	}
	free(template);
}

void script_print_runner(struct buffer *out, const struct script *script)
{
	buffer_add_string(out, "tool=$1 here=$2 ");
	add_seconds(out, script);
	/* The shell, and not we, must turn a signal into a status. perf prints a file's date. */
	buffer_add_string(out, "find \"$here\" -exec touch -t 202001010000 {} +\n(\n");
	add_commands(out, script);
	buffer_add_string(out, ")\nexit $?\n");
}

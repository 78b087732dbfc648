#include "harness/reduce/script.h"

#include <fts.h>
#include <inttypes.h>

#include "generators/base/input.h"
#include "generators/base/text.h"

enum {
	COMMENT_WIDTH = 70,
	BYTES_IN_LINE = 54, /* which base64 makes 72 columns */
	FILE_SIZE_LIMIT = 16 << 20,
};

static const char *const test_comments[] = {
	[TEST_TWINS_DIFFER] =
		"The two files below hold the same values, in either byte order, so the "
		"tool must print the same for both.",
	[TEST_TOOL_CRASHES] = "No signal may end the tool on the files below.",
	[TEST_TOOL_FAILS] = "The tool must read the files below, and exit 0.",
	[TEST_VALUE_MISSING] = "The tool must print a value that the files below hold.",
	[TEST_NONE] = "The tool's plain output does not show this fault, so the script only prints "
		      "that output, and always exits 125.",
};

static const char usage_comment[] =
	"It exits 1 while the fault is there, 0 once it is not, and 125 if it cannot tell, "
	"which suits \"git bisect run\".";

static const char start[] =
	"\ncase $tool in */*) tool=$(realpath -s -- \"$tool\") ;; esac\n"
	"command -v \"$tool\" >/dev/null || { echo \"cannot run $tool\"; exit 125; }\n"
	"# The file's path may become a part of a command, so it must need no quotes.\n"
	"case ${TMPDIR-} in *[!A-Za-z0-9/._-]*) unset TMPDIR ;; esac\n"
	"work=$(mktemp -d) || exit 125\n"
	"trap 'rm -rf \"$work\"' EXIT\n"
	"here=$work/here\n"
	"\n"
	"unpack() {\n"
	"\tmkdir -p \"$(dirname \"$work/$1\")\" && base64 -d >\"$work/$1\" &&\n"
	"\t\ttouch -t 202001010000 \"$work/$1\" || exit 125\n"
	"}\n"
	"\n"
	"show() {\n"
	"\tLC_ALL=C tr -c '[:print:]\\n' ' ' | while IFS= read -r line; do\n"
	"\t\tprintf '    %s\\n' \"$line\"\n"
	"\tdone\n"
	"}\n";

static const char read_twins[] =
	"\nfor twin in le be; do\n"
	"\tmv \"$work/$twin\" \"$here\"\n"
	"\t(run_tool >\"$work/output\"; echo $? >\"$work/$twin.status\") \\\n"
	"\t\t2>\"$work/$twin.errors\" </dev/null\n"
	"\twithout_noise <\"$work/output\" >\"$work/$twin.text\"\n"
	"\techo \"exit status $(cat \"$work/$twin.status\")\" >>\"$work/$twin.text\"\n"
	"\tLC_ALL=C sort -u \"$work/$twin.text\" >\"$work/$twin.sorted\"\n"
	"\trm -rf \"$here\"\n"
	"done\n"
	"cd \"$work\" || exit 125\n"
	"case $(cat le.status be.status) in *12[67]*)\n"
	"\techo \"cannot run $tool\"\n"
	"\texit 125\n"
	"esac\n\n";

static const char compare_twins[] =
	"if [ \"$(cksum <le.text)\" = \"$(cksum <be.text)\" ]; then\n"
	"\t[ \"$(cat le.status)\" = 0 ] || { echo 'It reads neither file.'; exit 125; }\n"
	"\techo 'It prints the same for both files.'\n"
	"\texit 0\n"
	"fi\n"
	"echo 'Only for the little-endian file, it prints:'\n"
	"{ LC_ALL=C comm -23 le.sorted be.sorted | head -n 6; tail -n 2 le.errors; } | show\n"
	"echo 'Only for the big-endian file, it prints:'\n"
	"{ LC_ALL=C comm -13 le.sorted be.sorted | head -n 6; tail -n 2 be.errors; } | show\n"
	"exit 1\n";

static const char show_twins[] = "echo 'For the little-endian file, it ends with:'\n"
				 "{ tail -n 6 le.text; tail -n 2 le.errors; } | show\n"
				 "echo 'For the big-endian file, it ends with:'\n"
				 "{ tail -n 6 be.text; tail -n 2 be.errors; } | show\n";

static void add_comment(struct buffer *out, const char *text)
{
	SCOPED(buffer) wrapped = { 0 };

	buffer_add_wrapped(&wrapped, text, 0, COMMENT_WIDTH);
	for (const char *line = buffer_string(&wrapped); *line; line += strcspn(line, "\n") + 1)
		buffer_printf(out, "# %.*s\n", (int)strcspn(line, "\n"), line);
}

static void add_head(struct buffer *out, const struct script *script)
{
	AUTO_FREE char *summary = xasprintf("Shows whether the tool still %s.", script->fault);

	buffer_add_string(out, "#!/bin/sh\n");
	add_comment(out, summary);
	buffer_add_string(out, "#\n");
	add_comment(out, test_comments[script->test]);
	buffer_printf(out, "#\n# usage: %s=PATH sh reproduce.sh\n#\n", script->variable);
	add_comment(out, usage_comment);
	buffer_add_string(out, "\ntool=");
	buffer_add_shell_word(out, script->tool);
	buffer_printf(out, "\ntool=${%s:-$tool}", script->variable);
	buffer_add_string(out, start);
}

static void add_required_variables(struct buffer *out, const struct local_values *local)
{
	if (local->names.count)
		buffer_add_string(
			out,
			"\n# The tool was run with these, whose values were the sender's own.\n"
			"need() {\n"
			"\tprintenv \"$1\" >/dev/null || { printf 'Set %s.\\n' \"$2\"; exit 125; }\n"
			"}\n");
	for (size_t i = 0; i < local->names.count; i++) {
		buffer_add_string(out, "need");
		buffer_add_shell_words(
			out, (char *[]){ local->names.words[i], local->meanings.words[i], NULL });
		buffer_add_char(out, '\n');
	}
}

static void add_run_tool(struct buffer *out, const struct script *script)
{
	buffer_add_string(out, "\nrun_tool() (\n");
	for (size_t i = 0; i < script->environment->count; i++) {
		buffer_add_string(out, "\texport ");
		buffer_add_shell_word(out, script->environment->words[i]);
		buffer_add_char(out, '\n');
	}
	for (size_t i = 0; i < script->local->names.count; i++) {
		const char *value = script->local->values.words[i];

		if (!strstr(value, "{}") && !strstr(value, "{//}"))
			continue;
		buffer_add_string(out, "\tname=");
		buffer_add_shell_word(out, script->local->names.words[i]);
		buffer_add_string(out, "\n\texport \"$name=$(printenv \"$name\" |\n"
				       "\t\tsed \"s,{//},$here,g; s,{},$here/perf.data,g\")\"\n");
	}
	if (script->runs_beside_file)
		buffer_add_string(out, "\tcd \"$here\" && export HOME=\"$here\" || exit 127\n");
	if (script->setup)
		buffer_printf(out, "\t\"$tool\" %s >/dev/null || exit\n", script->setup);
	buffer_printf(out, "\t\"$tool\" %s\n)\n", script->command);
}

static void add_without_noise(struct buffer *out, const struct script *script)
{
	buffer_add_string(out,
			  "\n# Leaves out the lines that may differ although nothing is wrong.\n"
			  "without_noise() {\n");
	if (script->hex_dump_lines)
		buffer_printf(out,
			      "\twhile IFS= read -r line; do\n"
			      "\t\tcase $line in %s) continue ;; esac\n"
			      "\t\tprintf '%%s\\n' \"$line\"\n"
			      "\tdone",
			      script->hex_dump_lines);
	else
		buffer_add_string(out, script->ignored->count ? "\tLC_ALL=C grep -aEv" : "\tcat");
	for (size_t i = 0; !script->hex_dump_lines && i < script->ignored->count; i++)
		buffer_printf(out, " -e %s", script->ignored->words[i]);
	buffer_add_string(out, "\n}\n");
}

static bool add_file(struct buffer *out, const char *path, const char *name, struct error *error)
{
	SCOPED_BY(input_close) struct input input = { 0 };
	struct span bytes;
	bool ok = input_open(&input, path, error) &&
		  input_peek(&input, FILE_SIZE_LIMIT + 1, &bytes, error) &&
		  (bytes.size <= FILE_SIZE_LIMIT ||
		   fail(error, EX_DATAERR, "%s has more than %d MiB", name, FILE_SIZE_LIMIT >> 20));

	buffer_add_string(out, "\nunpack ");
	buffer_add_shell_word(out, name);
	buffer_add_string(out, " <<'END.'\n");
	for (size_t at = 0; ok && at < bytes.size; at += BYTES_IN_LINE) {
		buffer_add_base64(out,
				  (struct span){ bytes.bytes + at,
						 MIN(bytes.size - at, (size_t)BYTES_IN_LINE) });
		buffer_add_char(out, '\n');
	}
	buffer_add_string(out, "END.\n");
	return ok;
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool add_files(struct buffer *out, const char *directory, struct error *error)
{
	FTS *walk = fts_open((char *[]){ (char *)directory, NULL }, FTS_PHYSICAL | FTS_NOCHDIR,
			     compare_names);
	bool ok = true;

	if (!walk)
		return fail_errno(error, EX_IOERR, "%s", directory);
	for (const FTSENT *entry; ok && (entry = fts_read(walk));)
		if (entry->fts_info == FTS_F)
			ok = add_file(out, entry->fts_path, entry->fts_path + strlen(directory) + 1,
				      error);
	fts_close(walk);
	return ok;
}

/* A number may be printed in either base. A tool that prints neither value has changed too much. */
static void add_value_test(struct buffer *out, const struct script *script)
{
	buffer_printf(out,
		      "case $(cat %s.text) in\n"
		      "*%" PRIx64 "* | *%" PRIu64 "*) exit 0 ;;\n"
		      "*%" PRIx64 "* | *%" PRIu64 "*)\n"
		      "\techo 'It prints %#" PRIx64 " where the file has %#" PRIx64 ".'\n"
		      "\texit 1\n"
		      "esac\n"
		      "exit 125\n",
		      order_name(script->order), script->right, script->right, script->wrong,
		      script->wrong, script->wrong, script->right);
}

bool script_print(struct buffer *out, const struct script *script, const char *directory,
		  struct error *error)
{
	add_head(out, script);
	add_required_variables(out, script->local);
	add_run_tool(out, script);
	add_without_noise(out, script);
	if (!add_files(out, directory, error))
		return false;
	buffer_add_string(out, read_twins);
	buffer_add_string(out, script->test == TEST_TWINS_DIFFER ? compare_twins : show_twins);
	/* A shell reports a signal as 128 and its number. Negative statuses are above 160. */
	if (script->test == TEST_TOOL_CRASHES)
		buffer_printf(
			out,
			"status=$(cat %s.status)\n[ \"$status\" -le 128 ] || [ \"$status\" -ge 160 ]\n",
			order_name(script->order));
	else if (script->test == TEST_TOOL_FAILS)
		buffer_printf(out, "[ \"$(cat %s.status)\" = 0 ]\n", order_name(script->order));
	else if (script->test == TEST_VALUE_MISSING)
		add_value_test(out, script);
	else if (script->test == TEST_NONE)
		buffer_add_string(out, "exit 125\n");
	return true;
}

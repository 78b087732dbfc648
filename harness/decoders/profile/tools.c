/* How each profile tool is started, and where its profile goes. */
#include <stdlib.h>
#include <sys/stat.h>

#include "generators/base/input.h"
#include "harness/decoders/profile/profile.h"
#include "harness/decoders/provide_perf.h"
#include "suite/programs/code.h"

#define OUTPUT "profile.txt"
#define EDGES "sample.branches.from,sample.branches.to"

struct tool {
	const char *usual_name;
	char *const *arguments;
	const char *shows;
	profile_parser *parse;
};

static const struct tool llvm_profgen = {
	"llvm-profgen",
	(char *[]){ "--binary=" LOOPS_NAME, "--perfdata=perf.data", "--skip-symbolization",
		    "--use-offset=0", "--output=" OUTPUT, NULL },
	EDGES,
	parse_llvm_profgen,
};

/* Under another name, such as Debian's perf2bolt-19, it is llvm-bolt unless told to aggregate. */
static const struct tool perf2bolt = {
	"perf2bolt",
	(char *[]){ "--aggregate-only", "-p", "perf.data", "-o", OUTPUT, LOOPS_NAME, NULL },
	EDGES ",sample.branches.mispred",
	parse_perf2bolt,
};

static const struct tool sample_merger = {
	"sample_merger",
	(char *[]){ "--binary=" LOOPS_NAME, "--profile=perf.data", "--output_file=" OUTPUT, NULL },
	EDGES ",sample.ip",
	parse_sample_merger,
};

/* llvm-profgen and perf2bolt parse perf's text, so their version includes that of the perf. */
static bool add_perf(struct decoder *decoder, struct error *error)
{
	SCOPED(provided_perf) perf = { 0 };
	char *own = decoder->version;

	if (!provide_perf(decoder, &perf, error))
		return false;
	decoder->version =
		xasprintf("%s%swith perf %s", own ? own : "", own ? " " : "", perf.found.version);
	*(bool *)decoder->state = perf.lacks_zstd;
	free(own);
	return true;
}

/* sample_merger tells no version, but to ask makes a tool that cannot start one setup error. */
static bool open_tool(struct decoder *decoder, struct error *error)
{
	const struct tool *tool = decoder->type->details;

	return find_named_tool(decoder, tool->usual_name, error) &&
	       decoder_ask_version(decoder, "{:s}LLVM version ", error) &&
	       (!decoder->type->takes_perf || add_perf(decoder, error)) &&
	       selection_add(&decoder->shows, tool->shows, error);
}

static bool open_sample_merger(struct decoder *decoder, struct error *error)
{
	/* Its messages would start with the time of day, and two runs should give one report. */
	words_add(&decoder->environment, "GLOG_log_prefix=0");
	return open_tool(decoder, error);
}

static bool suits(const struct decoder *decoder, const struct loaded_case *loaded)
{
	const bool *perf_lacks_zstd = decoder->state;

	return records_loops(loaded) &&
	       !(*perf_lacks_zstd && value_member(case_form(loaded), "compress"));
}

static void add_jumps(struct arena *arena, struct value *line)
{
	struct value *jumps = value_add(arena, line, "jumps", VALUE_ARRAY);

	for (unsigned i = 0; i < LOOPS_BLOCKS; i++) {
		struct value *jump = value_add(arena, jumps, NULL, VALUE_OBJECT);

		value_add_number(arena, jump, "at", loops_block(i).jump);
		value_add_number(arena, jump, "next", loops_block(i).end);
	}
}

static bool translate_file(const struct tool *tool, const char *path, size_t size,
			   struct translation *translation, struct error *error)
{
	struct value *line = value_new_line(&translation->arena, "profile");
	SCOPED_BY(input_close) struct input input = { 0 };
	struct span text;

	if (!input_open(&input, path, error) || !input_peek(&input, size, &text, error))
		return false;
	add_jumps(&translation->arena, line);
	if (tool->parse(translation, text, line))
		translation_emit(translation, line);
	return true;
}

static bool read_profile(const struct tool *tool, const struct task *task,
			 struct decoder_status *status, struct error *error)
{
	struct translation translation = { .take_line = task->take_line, .context = task->context };
	AUTO_FREE char *path = xasprintf("%s/" OUTPUT, task->directory);
	struct stat file;
	bool ok = true;

	if (lstat(path, &file) || !S_ISREG(file.st_mode))
		translation_fail(&translation, "it exited 0, but wrote no file",
				 span_of_string(OUTPUT));
	else if ((uint64_t)file.st_size > task->limits.line)
		translation_fail(&translation, "it flooded", span_of_string(OUTPUT));
	else
		ok = translate_file(tool, path, (size_t)file.st_size, &translation, error);
	conclude_translation(&translation, status);
	arena_release(&translation.arena);
	return ok;
}

static bool decode(const struct decoder *decoder, const struct task *task,
		   struct decoder_status *status, struct error *error)
{
	const struct tool *tool = decoder->type->details;

	return decoder_run_tool(decoder, task, tool->arguments, NULL, NULL, status, error) &&
	       (status->kind != DECODER_FINISHED || read_profile(tool, task, status, error));
}

const struct decoder_type llvm_profgen_decoder = {
	.name = "llvm-profgen",
	.takes_perf = true,
	.details = &llvm_profgen,
	.open = open_tool,
	.gives_sums = true,
	.suits = suits,
	.decode = decode,
	.state_size = sizeof(bool),
};

const struct decoder_type perf2bolt_decoder = {
	.name = "perf2bolt",
	.takes_perf = true,
	.details = &perf2bolt,
	.open = open_tool,
	.gives_sums = true,
	.suits = suits,
	.decode = decode,
	.state_size = sizeof(bool),
};

const struct decoder_type sample_merger_decoder = {
	.name = "sample-merger",
	.details = &sample_merger,
	.open = open_sample_merger,
	.gives_sums = true,
	.suits = suits,
	.decode = decode,
	.state_size = sizeof(bool),
};

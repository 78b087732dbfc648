#include "harness/cli/decoder_choice.h"

#include <errno.h>
#include <stdlib.h>

#include "generators/base/output.h"
#include "generators/base/staging.h"
#include "generators/base/suggest.h"
#include "generators/base/text.h"
#include "harness/cli/shows.h"
#include "suite/since.h"

static const struct limits default_limits = {
	.seconds = 10,
	.memory = UINT64_C(2048) << 20,
	.output = 16 << 20,
};

static const char *decoder_names(size_t index)
{
	for (size_t i = 0; i < index; i++)
		if (!decoder_types[i])
			return NULL;
	return decoder_types[index] ? decoder_types[index]->name : NULL;
}

static bool option_release(const struct cli_option *option, const char *text, void *field,
			   struct error *error)
{
	(void)option;
	return release_parse(text, field) ||
	       fail(error, EX_USAGE, "'%.200s' is not a Linux release, such as 6.8", text);
}

#define FIELD(member) offsetof(struct decoder_choice, member)

const struct cli_option decoder_choice_options[] = {
	{ "perf", .value = "PATH",
	  .help = "Judge this perf binary or wrapper script; or, with a profile tool or --same-output, "
		  "the perf that the command runs",
	  .parse = option_string, .offset = FIELD(perf) },
	{ "decoder", .value = "NAME[:VARIANT]",
	  .help = "Judge a built-in decoder, or through an adapter the tool after --",
	  .parse = option_string, .offset = FIELD(decoder), .choices = decoder_names },
	{ "same-output",
	  .help = "Let COMMAND print anything, and require the same output for both twins",
	  .parse = option_flag, .offset = FIELD(same_output) },
	{ "ignore", .value = "REGEX",
	  .help = "With --same-output, drop the lines that match this extended regular expression; "
		  "may be repeated",
	  .parse = option_strings, .offset = FIELD(ignored) },
	{ "target", .value = "NAME",
	  .help = "The decoder's architecture, as qemu names it (default: from its ELF header)",
	  .parse = option_string, .offset = FIELD(target) },
	{ "sysroot", .value = "DIR", .help = "Where the decoder's loader and libraries are",
	  .parse = option_string, .offset = FIELD(sysroot) },
	{ "shows", .value = "FIELDS",
	  .help = "Hold the decoder only to these fields, such as 'sample.ip,sample.branches.*'; "
		  "a final ? allows null, a leading ! takes fields away, and @FILE reads them from a file",
	  .parse = option_strings, .offset = FIELD(shows) },
	{ "isolate-header",
	  .help = "Judge attrs and features only in the cases that are about them",
	  .parse = option_flag, .offset = FIELD(isolate_header) },
	{ "linux", .value = "VERSION",
	  .help = "The latest Linux that the decoder knows; to refuse a later file is then no failure "
		  "(default: for perf, its own version)",
	  .parse = option_release, .offset = FIELD(release) },
	{ "env", .value = "NAME=VALUE",
	  .help = "Add to the decoder's environment, which is otherwise clean; may be repeated",
	  .parse = option_strings, .offset = FIELD(environment) },
	{ "timeout", .value = "SECONDS",
	  .help = "The time for each process, and as much again for each 256 KiB of its file "
		  "(default: 10)",
	  .parse = option_duration, .offset = FIELD(timeout) },
	{ "memory", .value = "MIB",
	  .help = "The memory for each process, plus the size of its file; 0 is no limit (default: 2048)",
	  .parse = option_string, .offset = FIELD(memory) },
	{ 0 },
};

static const struct decoder_type *find_type(const char *request, struct decoder_options *options,
					    struct error *error)
{
	size_t length = strcspn(request, ":");
	char *name = xasprintf("%.*s", (int)length, request);
	unsigned index = 0;
	bool found =
		find_choice(decoder_names, name, &index, error) || fail_within(error, "--decoder");

	free(name);
	options->variant = request[length] ? request + length + 1 : NULL;
	return found ? decoder_types[index] : NULL;
}

static const struct decoder_type *choose_type(struct chosen_decoder *chosen,
					      const struct decoder_choice *choice,
					      char *const *program, struct error *error)
{
	chosen->options.command = program;
	if (choice->perf && choice->decoder) {
		const struct decoder_type *type =
			find_type(choice->decoder, &chosen->options, error);

		chosen->options.perf = choice->perf;
		if (!type || type->runs_perf)
			return type;
	}
	if (choice->perf && choice->same_output && program && !choice->decoder) {
		chosen->options.perf = choice->perf;
		return &command_decoder;
	}
	if (choice->perf && (choice->decoder || program)) {
		fail(error, EX_USAGE, "--perf names the decoder, so %s cannot name another",
		     program ? "a command after --" : "--decoder");
		return NULL;
	}
	if (choice->perf) {
		chosen->perf_command[0] = (char *)choice->perf;
		chosen->options.command = chosen->perf_command;
		return find_type("perf", &chosen->options, error);
	}
	if (choice->decoder)
		return find_type(choice->decoder, &chosen->options, error);
	if (choice->same_output)
		return &command_decoder;
	if (!program)
		fail(error, EX_USAGE, "name a decoder: --perf PATH, --decoder NAME, or -- COMMAND");
	return program ? &command_decoder : NULL;
}

static bool set_options(struct decoder_options *options, const struct decoder_choice *choice,
			struct error *error)
{
	uint64_t mebibytes = default_limits.memory >> 20;

	for (size_t i = 0; i < choice->environment.count; i++) {
		const char *setting = choice->environment.words[i];

		if (setting[0] == '=' || !strchr(setting, '='))
			return fail(error, EX_USAGE, "--env: '%.200s' is not NAME=VALUE", setting);
	}
	if (choice->memory && !parse_bounded(choice->memory, 0, UINT32_MAX, &mebibytes, error))
		return fail_within(error, "--memory");
	options->environment = choice->environment.words;
	options->sysroot = choice->sysroot;
	options->limits = default_limits;
	options->limits.memory = mebibytes << 20;
	if (choice->timeout > 0)
		options->limits.seconds = choice->timeout;
	if (choice->target)
		options->target = target_find(choice->target, error);
	return !choice->target || options->target;
}

static bool set_same_output(struct chosen_decoder *chosen, const struct decoder_choice *choice,
			    const struct decoder_type *type, struct error *error)
{
	if (!choice->same_output)
		return !choice->ignored.count ||
		       fail(error, EX_USAGE, "--ignore needs --same-output");
	if (type != &command_decoder && type != &reference_decoder && type != &faulty_decoder)
		return fail(error, EX_USAGE,
			    "--same-output needs no adapter: give the whole command after --, "
			    "such as -- perf script -i {}");
	if (choice->shows.count || choice->isolate_header)
		return fail(error, EX_USAGE,
			    "--same-output compares lines and not fields, so --%s "
			    "does not apply; --ignore leaves lines out",
			    choice->shows.count ? "shows" : "isolate-header");
	for (size_t i = 0; i < choice->ignored.count; i++)
		if (!ignored_lines_add(&chosen->same_output.ignored, choice->ignored.words[i],
				       error))
			return fail_within(error, "--ignore");
	chosen->options.same_output = &chosen->same_output;
	return true;
}

/* A command is taken to declare every field. Our own decoders and adapters say what they show. */
static bool apply_claims(struct decoder *decoder, const struct decoder_choice *choice,
			 const struct selection *declared, struct error *error)
{
	struct selection common;

	decoder->isolates_header |= choice->isolate_header;
	if (choice->release)
		decoder->release = choice->release;
	if (choice->same_output) {
		memset(decoder->shows.marks, UNSELECTED, key_count());
		decoder->notice = xstrdup(
			"--same-output cannot see a mistake that is made in both byte orders");
		return true;
	}
	if (!choice->shows.count && decoder->type != &command_decoder)
		return true;
	common = selection_common(&decoder->shows, declared);
	selection_release(&decoder->shows);
	decoder->shows = common;
	return !selection_is_empty(&common) ||
	       fail(error, EX_USAGE, "--shows: %s can show none of these fields", decoder->name);
}

bool chosen_decoder_open(struct chosen_decoder *chosen, const struct decoder_choice *choice,
			 char *const *program, struct error *error)
{
	const struct decoder_type *type;
	struct selection declared = { 0 };
	bool ok;

	*chosen = (struct chosen_decoder){ 0 };
	type = choose_type(chosen, choice, program, error);
	if (!type || !set_options(&chosen->options, choice, error) ||
	    !set_same_output(chosen, choice, type, error))
		return false;
	chosen->scratch = make_scratch_directory(error);
	chosen->options.scratch = chosen->scratch;
	ok = chosen->scratch &&
	     (shows_declare(&declared, &choice->shows, error) || fail_within(error, "--shows")) &&
	     decoder_open(&chosen->decoder, type, &chosen->options, error) &&
	     apply_claims(&chosen->decoder, choice, &declared, error);
	selection_release(&declared);
	return ok;
}

void chosen_decoder_close(struct chosen_decoder *chosen)
{
	decoder_close(&chosen->decoder);
	if (chosen->scratch)
		remove_tree(chosen->scratch);
	free(chosen->scratch);
	ignored_lines_release(&chosen->same_output.ignored);
	*chosen = (struct chosen_decoder){ 0 };
}

static void add_option(struct buffer *command, const char *name, const char *value)
{
	if (!value)
		return;
	buffer_printf(command, " --%s ", name);
	buffer_add_shell_word(command, value);
}

void decoder_choice_set_rerun(const struct decoder_choice *choice, char *const *program,
			      struct results *results)
{
	struct buffer command = { 0 }, tail = { 0 };

	buffer_add_shell_word(&command, program_invocation_name);
	results->rerun.program = buffer_detach(&command);
	buffer_add_string(&command, "run");
	add_option(&command, "perf", choice->perf);
	add_option(&command, "decoder", choice->decoder);
	if (choice->same_output)
		buffer_add_string(&command, " --same-output");
	for (size_t i = 0; i < choice->ignored.count; i++)
		add_option(&command, "ignore", choice->ignored.words[i]);
	add_option(&command, "target", choice->target);
	add_option(&command, "sysroot", choice->sysroot);
	add_option(&command, "memory", choice->memory);
	for (size_t i = 0; i < choice->shows.count; i++)
		add_option(&command, "shows", choice->shows.words[i]);
	for (size_t i = 0; i < choice->environment.count; i++)
		add_option(&command, "env", choice->environment.words[i]);
	if (choice->isolate_header)
		buffer_add_string(&command, " --isolate-header");
	if (choice->release) {
		buffer_add_string(&command, " --linux ");
		release_print(&command, choice->release);
	}
	if (choice->timeout > 0)
		buffer_printf(&command, " --timeout %g", choice->timeout);
	results->rerun.arguments = buffer_detach(&command);

	for (; program && *program; program++) {
		buffer_add_string(&tail, tail.size ? " " : "-- ");
		buffer_add_shell_word(&tail, *program);
	}
	results->rerun.command = tail.size ? buffer_detach(&tail) : NULL;
}

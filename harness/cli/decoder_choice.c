#include "harness/cli/decoder_choice.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "generators/base/output.h"
#include "generators/base/staging.h"
#include "generators/base/text.h"
#include "harness/cli/shows.h"
#include "suite/history/since.h"

static const struct limits default_limits = {
	.seconds = 10,
	.memory = UINT64_C(2048) << 20,
	.output = 16 << 20,
};

static const char *decoder_names(size_t index)
{
	return decoder_types[index] ? decoder_types[index]->name : NULL;
}

static bool option_release(const struct cli_option *option, const char *text, void *field,
			   struct error *error)
{
	(void)option;
	return release_parse(text, field) ||
	       fail(error, EX_USAGE, "'%.200s' is not a Linux release, such as 6.8", text);
}

static bool option_one_order(const struct cli_option *option, const char *text, void *field,
			     struct error *error)
{
	enum byte_order order = ORDER_LE;
	bool *skips = field;

	if (!option_choice(option, text, &order, error))
		return false;
	skips[order] = false;
	skips[other_order(order)] = true;
	return true;
}

#define FIELD(member) offsetof(struct decoder_choice, member)

const struct cli_option decoder_choice_options[] = {
	{ "perf", .value = "PATH",
	  .help = "Judge this perf binary or wrapper script; or, with a profile tool or --same-output, "
		  "the perf that the command runs",
	  STORED_IN(decoder_choice, perf) },
	{ "decoder", .value = "FILE|NAME",
	  .help = "Take the options that this JSON file gives; or the same as --adapter NAME",
	  STORED_IN(decoder_choice, decoder), .choices = decoder_names },
	{ "adapter", .value = "NAME[:VARIANT]",
	  .help = "Judge a built-in decoder, or through an adapter the tool after --",
	  STORED_IN(decoder_choice, adapter), .choices = decoder_names },
	{ "name", .value = "NAME",
	  .help = "Call the decoder this in reports, baselines and catalogues",
	  STORED_IN(decoder_choice, name) },
	{ "same-output",
	  .help = "Let COMMAND print anything, and require the same output for both twins",
	  STORED_IN(decoder_choice, same_output) },
	{ "against", .value = "PROGRAM",
	  .help = "Let COMMAND print anything, and require the same output from this other build of "
		  "its first word, or of the perf",
	  STORED_IN(decoder_choice, against) },
	{ "ignore", .value = "REGEX",
	  .help = "With --same-output or --against, drop the lines that match this extended regular "
		  "expression; may be repeated",
	  STORED_IN(decoder_choice, ignored) },
	{ "target", .value = "NAME",
	  .help = "The decoder's architecture, as qemu names it (default: from its ELF header)",
	  STORED_IN(decoder_choice, target) },
	{ "sysroot", .value = "DIR", .help = "Where the decoder's loader and libraries are",
	  STORED_IN(decoder_choice, sysroot) },
	{ "shows", .value = "FIELDS",
	  .help = "Hold the decoder only to these fields, such as 'sample.ip,sample.branches.*'; "
		  "a final ? allows null, a leading ! takes fields away, and @FILE reads them from a file",
	  STORED_IN(decoder_choice, shows) },
	{ "isolate-header",
	  .help = "Judge attrs and features only in the cases that are about them",
	  STORED_IN(decoder_choice, isolate_header) },
	{ "linux", .value = "VERSION",
	  .help = "The latest Linux that the decoder knows; to refuse a later file is then no failure "
		  "(default: for perf, its own version)",
	  .parse = option_release, .offset = FIELD(release) },
	{ "unsupported", .value = "CONDITION",
	  .help = "Let the decoder refuse the files that fit, such as 'file.order=be'; may be repeated",
	  STORED_IN(decoder_choice, unsupported) },
	{ "order", .value = "ORDER", .help = "Judge only the twins of this byte order",
	  .parse = option_one_order, .offset = FIELD(skips), .choices = order_choices },
	{ "catalogue", .value = "FILE",
	  .help = "Know the defects of this file too; may be repeated",
	  STORED_IN(decoder_choice, catalogues) },
	{ "env", .value = "NAME=VALUE",
	  .help = "Add to the decoder's environment, which is otherwise clean; {} is the file, and {//} "
		  "its directory; may be repeated",
	  STORED_IN(decoder_choice, environment) },
	{ "timeout", .value = "SECONDS",
	  .help = "The time for each process, and as much again for each 256 KiB of its file "
		  "(default: 10)",
	  STORED_IN(decoder_choice, timeout) },
	{ "memory", .value = "MIB",
	  .help = "The memory for each process, plus the size of its file; 0 is no limit (default: 2048)",
	  STORED_IN(decoder_choice, memory) },
	{ 0 },
};

static const struct decoder_type *find_type(const char *option, const char *request,
					    struct decoder_options *options, struct error *error)
{
	size_t length = strcspn(request, ":");
	AUTO_FREE char *name = xasprintf("%.*s", (int)length, request);
	unsigned index = 0;
	bool found =
		find_choice(decoder_names, name, &index, error) || fail_within(error, "%s", option);

	options->variant = request[length] ? request + length + 1 : NULL;
	return found ? decoder_types[index] : NULL;
}

static bool judges_output(const struct decoder_choice *choice)
{
	return choice->same_output || choice->against;
}

static const struct decoder_type *choose_type(struct decoder_options *options,
					      const struct decoder_choice *choice,
					      const struct arguments *arguments,
					      struct error *error)
{
	const char *by_name = arguments->description ? NULL : choice->decoder;
	const char *adapter = by_name ? by_name : choice->adapter;
	const struct decoder_type *type;

	if (!adapter && (judges_output(choice) || (options->command && !choice->perf)))
		return &command_decoder;
	if (!adapter && !choice->perf) {
		fail(error, EX_USAGE, "name a decoder: --perf PATH, --decoder NAME, or -- COMMAND");
		return NULL;
	}
	type = find_type(by_name ? "--decoder" : "--adapter", adapter ? adapter : "perf", options,
			 error);
	if (!type || !choice->perf || type->takes_perf)
		return type;
	fail(error, EX_USAGE, "--perf names the decoder, so --decoder cannot name another");
	return NULL;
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
	options->name = choice->name;
	options->perf = choice->perf;
	options->prints_anything = judges_output(choice);
	options->environment = choice->environment.words;
	options->sysroot = choice->sysroot;
	options->limits = default_limits;
	options->limits.memory = mebibytes << 20;
	if (choice->timeout > 0)
		options->limits.seconds = choice->timeout;
	if (choice->target)
		options->target = target_find(choice->target, error);
	return !choice->target || options->target || fail_within(error, "--target");
}

static bool set_output_method(struct judging *judging, const struct decoder_choice *choice,
			      const struct decoder_type *type, struct error *error)
{
	const char *option = choice->against ? "--against" : "--same-output";

	if (type != &command_decoder &&
	    (choice->against || (type != &reference_decoder && type != &faulty_decoder)))
		return fail(error, EX_USAGE,
			    "%s needs no adapter: give the whole command after --, such as -- perf "
			    "script -i {}",
			    option);
	if (choice->shows.count || choice->isolate_header)
		return fail(error, EX_USAGE,
			    "%s compares lines and not fields, so --%s does not apply; --ignore "
			    "leaves lines out",
			    option, choice->shows.count ? "shows" : "isolate-header");
	for (size_t i = 0; i < choice->ignored.count; i++)
		if (!ignored_lines_add(&judging->ignored, choice->ignored.words[i], error))
			return fail_within(error, "--ignore");
	judging->method = &output_method;
	judging->compares_twins = choice->same_output;
	return true;
}

static bool set_judging(struct chosen_decoder *chosen, const struct decoder_choice *choice,
			const struct decoder_type *type, struct error *error)
{
	struct judging *judging = &chosen->judging;

	for (size_t i = 0; i < choice->unsupported.count; i++) {
		if (condition_parse(&APPEND(judging->unsupported, judging->unsupported_count),
				    choice->unsupported.words[i], &chosen->arena, error))
			continue;
		error->status = EX_USAGE;
		return fail_within(error, "--unsupported");
	}
	if (judges_output(choice))
		return set_output_method(judging, choice, type, error);
	judging->method = type->gives_sums ? &sums_method : &listing_method;
	return !choice->ignored.count ||
	       fail(error, EX_USAGE, "--ignore needs --same-output or --against");
}

/* A command is taken to declare every field. Our own decoders and adapters say what they show. */
static bool apply_claims(struct decoder *decoder, const struct decoder_choice *choice,
			 const struct selection *declared, struct error *error)
{
	struct selection common;

	decoder->isolates_header |= choice->isolate_header;
	if (choice->release)
		decoder->release = choice->release;
	if (judges_output(choice)) {
		memset(decoder->shows.marks, UNSELECTED, key_count());
		decoder->notice = xstrdup(
			choice->against ?
				"--against cannot see a mistake that both builds make" :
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

static bool open_build(struct chosen_build *build, const struct decoder_type *type,
		       struct error *error)
{
	build->options.scratch = build->scratch =
		make_scratch_directory(temporary_directory(), error);
	return build->scratch && decoder_open(&build->decoder, type, &build->options, error);
}

static bool is_same_file(const char *a, const char *b)
{
	struct stat first, second;

	return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
	       first.st_ino == second.st_ino;
}

/* It finds its own target and libraries. */
static bool open_other_build(struct chosen_decoder *chosen, const char *program,
			     struct error *error)
{
	struct decoder_options *options = &chosen->other.options;

	*options = chosen->judged.options;
	options->name = options->sysroot = NULL;
	options->target = NULL;
	if (options->perf) {
		options->perf = program;
	} else {
		words_add(&chosen->other_command, program);
		words_add_all(&chosen->other_command, options->command + 1);
		options->command = chosen->other_command.words;
	}
	if (!open_build(&chosen->other, &command_decoder, error))
		return fail_within(error, "--against");
	chosen->judging.other_build = &chosen->other.decoder;
	return !is_same_file(chosen->judged.decoder.reader_path,
			     chosen->other.decoder.reader_path) ||
	       fail(error, EX_USAGE,
		    "--against: that is the very program that is judged, so "
		    "nothing could differ");
}

/* The native twin is the witness, and is itself held to nothing. */
static bool check_order(const struct judging *judging, const bool skips[ORDER_COUNT],
			struct error *error)
{
	enum byte_order native = judging->decoder->program.target->encoding.order;

	return !judging->compares_twins || judging->other_build || !skips[other_order(native)] ||
	       fail(error, EX_USAGE,
		    "--same-output holds the foreign twin to the native one, so with --order %s "
		    "nothing would be compared",
		    order_name(native));
}

bool chosen_decoder_open(struct chosen_decoder *chosen, const struct decoder_choice *choice,
			 const struct arguments *arguments, struct error *error)
{
	struct decoder_options *options = &chosen->judged.options;
	const struct decoder_type *type;
	SCOPED(selection) declared = { 0 };

	*chosen = (struct chosen_decoder){ .judging.decoder = &chosen->judged.decoder };
	options->command = arguments->program;
	options->directory = arguments->directory;
	type = choose_type(options, choice, arguments, error);
	return type && set_options(options, choice, error) &&
	       set_judging(chosen, choice, type, error) &&
	       (shows_declare(&declared, &choice->shows, error) || fail_within(error, "--shows")) &&
	       catalogue_read(&chosen->catalogue, &choice->catalogues, error) &&
	       open_build(&chosen->judged, type, error) &&
	       apply_claims(&chosen->judged.decoder, choice, &declared, error) &&
	       (!choice->against || open_other_build(chosen, choice->against, error)) &&
	       check_order(&chosen->judging, choice->skips, error);
}

static void close_build(struct chosen_build *build)
{
	decoder_close(&build->decoder);
	remove_and_free(&build->scratch);
}

void chosen_decoder_close(struct chosen_decoder *chosen)
{
	close_build(&chosen->judged);
	close_build(&chosen->other);
	words_release(&chosen->other_command);
	free(chosen->judging.unsupported);
	ignored_lines_release(&chosen->judging.ignored);
	catalogue_release(&chosen->catalogue);
	arena_release(&chosen->arena);
	*chosen = (struct chosen_decoder){ 0 };
}

struct rerun rerun_of(const struct arguments *arguments, const char *more)
{
	struct buffer start = { 0 }, options = { 0 }, command = { 0 };
	char *const *program = arguments->directory ? NULL : arguments->program;

	arguments_spell(&options, arguments, decoder_choice_options);
	buffer_add_string(&options, more);
	buffer_add_shell_word(&start, program_invocation_name);
	buffer_printf(&start, " run%s", buffer_string(&options));
	buffer_add_string(&command, program && *program ? "--" : "");
	buffer_add_shell_words(&command, program);
	return (struct rerun){ buffer_detach(&start), buffer_detach(&options),
			       command.size ? buffer_detach(&command) : NULL };
}

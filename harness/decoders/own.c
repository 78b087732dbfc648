/* Our own decoders: the reference, and the faulty ones, whose sources are in faulty/. */

#include "generators/listing/names.h"
#include "harness/decoders/decoder.h"
#include "harness/version.h"

static const char *const faults[] = {
#define FAULT(name, function, parameter) name,
#include "harness/decoders/faulty/faults.def"
	NULL
};

static bool open_own(struct decoder *decoder, const char *program, struct error *error)
{
	decoder->version = xstrdup(PERFCONFORM_VERSION);
	return decoder_find_own_program(decoder, program, error) &&
	       selection_add(&decoder->shows, "*", error);
}

static bool open_reference(struct decoder *decoder, struct error *error)
{
	const struct decoder_options *options = decoder->options;

	if (options->variant)
		return fail(error, EX_USAGE, "the reference decoder has no variant '%s'",
			    options->variant);
	if (options->command && options->command[0])
		return fail(error, EX_USAGE, "the reference decoder takes no command");
	return open_own(decoder, "perfconform-dump", error);
}

static bool open_faulty(struct decoder *decoder, struct error *error)
{
	const struct decoder_options *options = decoder->options;
	AUTO_FREE char *known = list_names("the faults are ", faults);

	if (!options->variant)
		return fail(error, EX_USAGE, "name a fault, as in --decoder faulty:NAME; %s",
			    known);
	if (find_name(faults, options->variant) < 0)
		return fail(error, EX_USAGE, "unknown fault '%.100s'; %s", options->variant, known);
	if (options->command && options->command[0])
		return fail(error, EX_USAGE, "a faulty decoder takes no command");
	decoder->name = xasprintf("faulty:%s", options->variant);
	return open_own(decoder, "perfconform-faulty", error);
}

static bool decode(const struct decoder *decoder, const struct task *task,
		   struct decoder_status *status, struct error *error)
{
	char *const fault_if_any[] = { (char *)decoder->options->variant, NULL };

	return decoder_run_protocol(decoder, task, fault_if_any, status, error);
}

const struct decoder_type reference_decoder = { "reference", .open = open_reference,
						.decode = decode };
const struct decoder_type faulty_decoder = { "faulty", .open = open_faulty, .decode = decode };

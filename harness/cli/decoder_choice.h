/* The options that say which decoder to judge, how to start it, and how to judge it. */
#ifndef HARNESS_CLI_DECODER_CHOICE_H
#define HARNESS_CLI_DECODER_CHOICE_H

#include "harness/cli/command.h"
#include "harness/judge/trial.h"
#include "suite/catalogue/catalogue.h"

/* A command embeds this in its settings. All zero is the defaults. */
struct decoder_choice {
	const char *name, *perf, *decoder, *adapter, *against, *target, *sysroot;
	struct words shows, environment, ignored, unsupported, catalogues;
	unsigned release;
	bool isolate_header, same_output;
	bool skips[ORDER_COUNT];
	double timeout;
	const char *memory;
};

extern const struct cli_option decoder_choice_options[];

/* An open decoder with all that it borrows, so it must not be moved. */
struct chosen_build {
	struct decoder decoder;
	struct decoder_options options;
	char *scratch;
};

struct chosen_decoder {
	struct judging judging;
	struct chosen_build judged, other;
	struct words other_command;
	struct catalogue catalogue;
	struct arena arena;
};

/* Close the decoder after a failure too. */
bool chosen_decoder_open(struct chosen_decoder *chosen, const struct decoder_choice *choice,
			 const struct arguments *arguments, struct error *error);
void chosen_decoder_close(struct chosen_decoder *chosen);

/* A `run` of the same decoder. `more` is further options, each after a blank and quoted. */
struct rerun rerun_of(const struct arguments *arguments, const char *more);

#endif

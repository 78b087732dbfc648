/* One decoder, one case, and a verdict for each of its twins. Safe in any thread. */
#ifndef HARNESS_JUDGE_TRIAL_H
#define HARNESS_JUDGE_TRIAL_H

#include <stdatomic.h>

#include "harness/judge/judge.h"
#include "harness/judge/transcript.h"
#include "suite/catalogue/condition.h"

struct trial;

/* A way of judging. Everything that differs between the ways is behind this table. */
struct method {
	/*
	 * Gives a verdict, with no excuse, to each of the `wanted` files: the damaged ones, or the
	 * intact ones. It fails only for a fault of the setup or of the listing.
	 */
	bool (*try_files)(struct trial *trial, const bool wanted[ORDER_COUNT], bool damaged,
			  struct error *error);
	/* Where an adapter's lines go, as in struct task. */
	bool (*take_line)(void *judge, const struct value *line);
	bool reads_twins_together; /* so that to judge both costs no more than to judge one */
};

/* The decoder prints the file's values. */
extern const struct method listing_method;
/* It prints sums of them. */
extern const struct method sums_method;
/* It prints anything, but the same as for the other twin, or the same as another build. */
extern const struct method output_method;

/* What all the trials of one decoder share. */
struct judging {
	const struct method *method;
	const struct decoder *decoder;
	struct condition *unsupported; /* the files that it is free to refuse */
	size_t unsupported_count;

	/* The rest is for output_method, which needs at least one of the first two. */
	bool compares_twins;
	const struct decoder *other_build; /* may be NULL */
	struct ignored_lines ignored;
	atomic_bool unsteady; /* it has given two outputs for one file, so chance is to be feared */
};

struct trial {
	struct judging *judging;
	const struct loaded_case *loaded;
	bool skips[ORDER_COUNT];
	struct observations *observations; /* gets those of each order, unless it is NULL */
	unsigned word;		    /* overrides the word size of a listing's form unless 0 */
	warning_handler *warn;	    /* of what a recording's twin lacks; may be NULL */
	progress_handler *progress; /* through a recording; may be NULL */
	bool quick;		    /* only a failure is looked for, so a pass need not be proved */
	unsigned spare_runs;	    /* that can be spent on looking for unsteadiness */

	/* These are set by the trial. Release it after a failure too. */
	struct file_result files[ORDER_COUNT];
	unsigned since; /* the release of the file, if the decoder failed or refused it */
	enum decoder_end endings[ORDER_COUNT]; /* DECODER_FINISHED if they vary */
	uint64_t end; /* roughly, of the file; far past its size if it has a hole */
};

/* Writes the files, judges them and removes them. A damaged one comes after its control. */
bool trial_run(struct trial *trial, struct error *error);
void trial_release(struct trial *trial);

/* The sizes that earn a file more than the usual limits. */
struct file_sizes {
	uint64_t unpacked; /* roughly: a large file earns more time and output */
	uint64_t end;	   /* as in a trial */
	uint64_t largest;  /* of its attrs, features and records: it earns longer lines */
};

void file_sizes_add(struct file_sizes *sizes, const struct line *line);
struct limits limits_for(struct limits limits, struct file_sizes sizes);

#endif

#include "harness/judge/repetition.h"

#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "generators/base/interrupt.h"
#include "generators/base/output.h"
#include "generators/base/staging.h"
#include "harness/judge/recording.h"

enum {
	FILE_TIME = 1700000000,
	OPEN_DIRECTORIES = 4,
	/* If either file is as likely to get an odd run, so many on one are a chance in 4,096. */
	RUNS_TO_ACCUSE = 12,
	RUNS_WHEN_QUICK = 4,
	/* Enough to get a timeout twice from the same file. */
	RUNS_WITH_TIMEOUT = 4,
	UNSTEADY_FACTOR = 4,
	/* With so many runs for each that must be odd, a fault in one run of 8 is proved. */
	PATIENCE = 16,
};

static int set_times(const char *path, const struct stat *status, int type, struct FTW *place)
{
	static const struct timespec times[] = { { .tv_sec = FILE_TIME }, { .tv_sec = FILE_TIME } };

	(void)status, (void)type, (void)place;
	return utimensat(AT_FDCWD, path, times, 0);
}

/* All is made anew, since the command may have changed its file or left others beside it. */
static bool put_in_place(const struct repetition *repetition, const char *file, struct error *error)
{
	const char *directory = repetition->directory;
	AUTO_FREE char *path = xasprintf("%s/perf.data", directory);

	return create_directory(directory, error) && recording_copy(file, path, error) &&
	       case_write_companions(repetition->loaded, directory, error) &&
	       (!nftw(directory, set_times, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS) ||
		fail_errno(error, EX_IOERR, "%s", directory));
}

static bool is_graver(const struct transcript *a, const struct transcript *b)
{
	return a->status.kind == DECODER_CRASHED && b->status.kind != DECODER_CRASHED;
}

/* It takes the transcript. */
static void add_run(struct run_series *series, struct transcript *transcript)
{
	struct transcript *kept = NULL;

	if (!series->runs) {
		kept = &series->first;
	} else if (!transcripts_agree(&series->first, transcript)) {
		if (!series->unsteady || is_graver(transcript, &series->deviant))
			kept = &series->deviant;
		series->unsteady = true;
	}
	APPEND(series->outcomes, series->runs) =
		transcript_digest(transcript) + transcript->status.kind;
	transcript_release(kept ? kept : transcript);
	if (kept)
		*kept = *transcript;
}

bool series_run(const struct repetition *repetition, struct run_series *series, struct error *error)
{
	const struct task task = { repetition->directory, &repetition->loaded->focus,
				   .limits = repetition->limits };
	struct transcript transcript = { 0 };
	bool ok = put_in_place(repetition, series->path, error) &&
		  transcript_take(&transcript, series->decoder, task, &repetition->judging->ignored,
				  error);

	remove_tree(repetition->directory);
	add_run(series, &transcript);
	return ok && check_interrupt(error);
}

/*
 * The turns go A B B A B A A B, by the parity of the run's number. So B lies between two runs of A,
 * which shows up a clock, and no output that comes round in a fixed cycle can follow the files.
 */
bool series_alternate(const struct repetition *repetition, struct run_series *first,
		      struct run_series *second, unsigned runs, struct error *error)
{
	for (; runs && (!first->unsteady || !second->unsteady); runs--)
		if (!series_run(repetition,
				__builtin_parityll(first->runs + second->runs) ? second : first,
				error))
			return false;
	return true;
}

void series_reset(struct run_series *series)
{
	transcript_release(&series->first);
	transcript_release(&series->deviant);
	free(series->outcomes);
	*series = (struct run_series){ .decoder = series->decoder, .path = series->path };
}

char *series_describe_unsteadiness(const struct run_series *series)
{
	SCOPED(miss) miss = transcript_difference(&series->first, &series->deviant);

	if (miss.difference == DIFFERENCE_ENDING)
		return xasprintf("two runs on one file ended differently: %s, and then %s",
				 miss.expected.text, miss.got.text);
	return xasprintf("two runs on one file differ in line %" PRIu64
			 ": %s, and then %s; --ignore REGEX leaves such lines out",
			 miss.ordinal + 1, miss.expected.text, miss.got.text);
}

/* How many of its runs were unlike those of the steady series. */
static unsigned odd_runs(const struct run_series *series, const struct run_series *steady)
{
	unsigned odd = 0;

	for (size_t i = 0; i < series->runs; i++)
		odd += series->outcomes[i] != steady->outcomes[0];
	return odd;
}

static bool has_timed_out(const struct run_series *series)
{
	return series->first.status.kind == DECODER_TIMED_OUT ||
	       series->deviant.status.kind == DECODER_TIMED_OUT;
}

/* Whether the runs so far are enough to tell. */
static bool is_decided(const struct run_series *a, const struct run_series *b, unsigned needed,
		       enum agreement *agreement)
{
	const struct run_series *steady = a->unsteady ? b : a, *other = steady == a ? b : a;
	bool slow = has_timed_out(a) || has_timed_out(b);
	size_t runs = a->runs + b->runs;

	*agreement = BOTH_ARE_IN_DOUBT;
	if (steady->unsteady)
		return true;
	if (!other->unsteady) {
		*agreement =
			transcripts_agree(&a->first, &b->first) ? OUTPUTS_AGREE : OUTPUTS_DIFFER;
		return *agreement == OUTPUTS_AGREE || runs >= (slow ? RUNS_WITH_TIMEOUT : needed);
	}
	if (odd_runs(other, steady) < needed)
		return runs >= (slow ? needed : (size_t)needed * PATIENCE);
	*agreement = ONE_IS_UNSTEADY;
	return true;
}

bool series_compare(const struct repetition *repetition, struct run_series *first,
		    struct run_series *second, bool quick, enum agreement *agreement,
		    struct error *error)
{
	unsigned needed = quick ? RUNS_WHEN_QUICK : RUNS_TO_ACCUSE;

	if (repetition->judging->unsteady)
		needed *= UNSTEADY_FACTOR;
	while (!is_decided(first, second, needed, agreement))
		if (!series_alternate(repetition, first, second, 1, error))
			return false;
	if (*agreement == BOTH_ARE_IN_DOUBT)
		repetition->judging->unsteady = true;
	return true;
}

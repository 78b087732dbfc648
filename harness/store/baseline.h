/* What a decoder is known to show, pass and fail. docs/baselines.md gives the file's format. */
#ifndef HARNESS_STORE_BASELINE_H
#define HARNESS_STORE_BASELINE_H

#include "generators/base/input.h"
#include "harness/store/baseline_ranges.h"
#include "suite/catalogue/catalogue.h"

enum {
	BASELINE_VERSION = 3
};

/* One failure of one file. */
struct baseline_entry {
	const char *case_name;
	enum byte_order order;
	const char *field; /* "" for a failure that has no misses */
	enum verdict verdict;
	uint64_t count, digest;	  /* of a field's miss */
	bool any_values;	  /* they differ from run to run, and are not compared */
	bool absent;		  /* the first of them was left out */
	uint64_t unprinted;	  /* as in a partial_field */
	uint64_t expected_output; /* these two are as in a file_result, but only of an output */
	const char *unseen;	  /* with commas between the keys; may be NULL */
	const char *detail;	  /* of a verdict, for the reader; not compared, and may be NULL */
	const char *reason;	  /* its name */
};

/* The results on one target. */
struct baseline_part {
	const char *target;    /* NULL if it is not known */
	const char *version;   /* of the decoder; may be NULL */
	const char *judged_by; /* the oldest version of perfconform of which it holds a verdict */
	unsigned edition;      /* a wildcard stands for the cases and keys up to this one */
	struct selection shows;
	struct baseline_ranges ranges;
	struct baseline_entry *entries; /* by case, order and field */
	size_t entry_count;
};

struct baseline_reason {
	const char *name, *text;
};

/* All zero is a baseline that does not exist yet. */
struct baseline {
	const char *decoder; /* NULL unless the user named it */
	struct baseline_part *parts;
	size_t part_count;
	struct baseline_reason *reasons;
	size_t reason_count;
	struct arena arena; /* the strings */
};

/* It takes any version. Release the baseline after a failure too. */
bool baseline_read_file(struct baseline *baseline, const char *path, struct error *error);
/* The same, but a file that does not exist is an empty baseline. */
bool baseline_read_if_any(struct baseline *baseline, const char *path, struct error *error);
/* Leaves out the reasons that no entry gives. */
void baseline_print(struct buffer *out, const struct baseline *baseline);
void baseline_release(struct baseline *baseline);

/* Fails if the baseline is of a decoder with another name. `name` may be NULL. */
bool baseline_check_name(const struct baseline *baseline, const char *name, struct error *error);
/* Says in the results what has changed. */
void baseline_apply(const struct baseline *baseline, const struct catalogue *catalogue,
		    struct results *results);

/* A run that a baseline is to hold. */
struct baseline_news {
	const struct results *results;
	const struct selection *shows;
	const struct catalogue *catalogue;
	unsigned edition; /* the latest of its cases */
};

/* What the run did not try stays as it was, and so do the reasons that the user wrote. */
bool baseline_update(struct baseline *baseline, const struct baseline_news *news,
		     struct error *error);
/* Reads the file afresh, updates it and replaces it, while other such updates wait. */
bool baseline_update_file(struct baseline *baseline, const char *path,
			  const struct baseline_news *news, struct error *error);

/* The rest is for the files of this module. */

#define ANY_DIGEST "any"

/* The entries of one file. */
struct listed {
	const struct baseline_entry *entries;
	size_t count;
};

struct listed baseline_listed(const struct baseline_part *part, const char *case_name,
			      enum byte_order order);
/* NULL if the field is not listed. */
const struct baseline_entry *listed_field(struct listed listed, const char *field);
/* `edition` is the case's. */
struct file_state baseline_state(const struct baseline_part *part, const char *case_name,
				 unsigned edition, enum byte_order order);
void baseline_sort(struct baseline *baseline);
/* NULL stays NULL. */
const char *baseline_keep(struct baseline *baseline, const char *text);
/* NULL if no reason has this name. */
const char *baseline_reason(const struct baseline *baseline, const char *name);

#endif

/*
 * What a run found, as plain data: every report and the exit status come from
 * it alone. All zero is empty. Each string and array is owned, comes from
 * xstrdup() or APPEND(), and may be NULL; strings hold no control characters.
 */
#ifndef HARNESS_RESULTS_RESULTS_H
#define HARNESS_RESULTS_RESULTS_H

#include "generators/base/buffer.h"
#include "generators/base/words.h"
#include "generators/format/bytes.h"
#include "suite/case.h"
#include "suite/catalogue/catalogue.h"

enum verdict {
	VERDICT_NOT_RUN,
	VERDICT_PASS,
	VERDICT_NOT_SHOWN,
	VERDICT_WRONG,
	VERDICT_REFUSED,
	VERDICT_CRASH,
	VERDICT_TIMEOUT,
	VERDICT_GARBLED,
	VERDICT_COUNT,
};

/* Why a file is "not-shown". */
enum unshown {
	UNSHOWN_UNSTATED, /* it has another verdict, or comes from a report that does not say */
	UNSHOWN_UNSUPPORTED,
	UNSHOWN_MAY_REFUSE,
	UNSHOWN_CONTROL_FAILED,
	UNSHOWN_UNDECLARED,
	UNSHOWN_NOT_PRINTED,
	UNSHOWN_PARTLY_PRINTED,
	UNSHOWN_NO_VALUE,
	UNSHOWN_UNSUITED,
	UNSHOWN_UNPROVEN,
	UNSHOWN_UNSTEADY,
	UNSHOWN_COUNT,
};

/* How much a failure matters, the most first. docs/protocol.md says what each means. */
enum failure_class {
	CLASS_NONE,
	CLASS_BYTE_ORDER,
	CLASS_BOTH_ORDERS,
	CLASS_NEWER_FORMAT,
	CLASS_THEORETICAL,
	CLASS_DAMAGED,
	CLASS_COUNT,
};

enum dependence {
	DEPENDENCE_UNKNOWN, /* nothing failed, or the other twin gave nothing to compare */
	ORDER_DEPENDENT,
	ORDER_INDEPENDENT,
	DEPENDENCE_COUNT,
};

/* What became of a file or a failure since a baseline or an older run, the gravest first. */
enum change {
	CHANGE_NONE, /* there is no older result, or neither one is a failure or a loss */
	CHANGE_NEW,
	CHANGE_UNCOVERED,
	CHANGE_LOST,
	CHANGE_FIXED,
	CHANGE_ALTERED,
	CHANGE_SAME,
	CHANGE_UNKNOWN,
	CHANGE_COUNT,
};

/* Where the expected values came from. */
enum authority {
	AUTHORITY_LISTING,
	AUTHORITY_REFERENCE, /* the reference decoder's reading of a recording */
	AUTHORITY_TWIN,	     /* the command's own output for the other twin, line by line */
	AUTHORITY_BUILD,     /* another build's output for the same file, likewise */
	AUTHORITY_COUNT,
};

enum shape {
	SHAPE_VALUE,
	SHAPE_NOTHING,
	SHAPE_LINE,
	SHAPE_OBJECT,
	SHAPE_ARRAY,
	SHAPE_COUNT,
};

/* How one output differs from the one that it is held to. */
enum output_difference {
	DIFFERENCE_NONE,
	DIFFERENCE_LINES,   /* it has as many lines, but others */
	DIFFERENCE_LENGTH,  /* it has more lines, or fewer */
	DIFFERENCE_MISSING, /* it is empty */
	DIFFERENCE_SURPLUS, /* the other is empty */
	DIFFERENCE_ENDING,  /* only one of the two builds finished */
	DIFFERENCE_COUNT,
};

enum stop_kind {
	NOT_STOPPED,
	STOPPED_BY_INTERRUPT,
	STOPPED_BY_DECODER, /* it fails in one way on every file, even the plainest */
	STOPPED_BY_SETUP,   /* it could not be started */
	STOP_KIND_COUNT,
};

/* The spellings that reports and baselines store. */
extern const char *const shape_names[SHAPE_COUNT];
extern const char *const verdict_names[VERDICT_COUNT];
extern const char *const unshown_names[UNSHOWN_COUNT];
extern const char *const class_names[CLASS_COUNT];
extern const char *const dependence_names[DEPENDENCE_COUNT];
extern const char *const change_names[CHANGE_COUNT];
extern const char *const authority_names[AUTHORITY_COUNT];
extern const char *const difference_names[DIFFERENCE_COUNT];
extern const char *const stop_names[STOP_KIND_COUNT];

enum {
	MISS_BYTES_MAX = 16
};

/* What stands at a miss's place, in the file or in the decoder's answer. */
struct content {
	enum shape shape;
	char *text;	 /* a value as a listing spells it, cut short if long; or "an array of 3" */
	uint64_t length; /* of an array; reports do not store it */
};

/* The field of a miss whose values are the lines that a command printed. */
#define OUTPUT_FIELD "output"

/* All the wrong values of one field in one file, told by the first of them. */
struct miss {
	char *field;	  /* "sample.branches.predicted"; "sample" for a missing or surplus line */
	char *place;	  /* "sample[0].branches[2].predicted" */
	uint64_t ordinal; /* of that line among those of its kind; reports do not store it */
	char *sum; /* of a profile, what the field is summed for: "edge 0x400083->0x40008c" */
	struct content expected, got;
	uint64_t count;
	uint64_t digest; /* of every wrong value and its place */
	enum dependence dependence;
	enum failure_class failure_class;
	char *defect;	    /* the name of one of the run's defects; NULL if none fits */
	bool varies;	    /* the wrong values differ from run to run */
	bool mapped;	    /* its values went into a bit map */
	char *cause;	    /* the id of one of the run's causes; NULL if not diagnosed */
	enum change change; /* since the baseline */
	bool is_later;	    /* its key is of a later edition than the baseline */
	uint64_t fits;	    /* these two are as in field_evidence, but of this file alone */
	unsigned wrong_bits;

	/* These are of the field "output". */
	enum output_difference difference;
	enum authority authority; /* the twin or the other build */
	/* The first lines that differ. Of those that are alike but for their numbers, only one. */
	struct words expected_lines, got_lines;

	/* The rest holds only if byte_count is not 0. */
	uint64_t offset;
	char *within; /* what the offset counts, unless it is the file: "data.1", "unpacked data" */
	uint8_t bytes[MISS_BYTES_MAX]; /* a number's whole word, or the start of a text */
	unsigned byte_count;
	unsigned shift, width; /* of a number in that word, loaded in the file's order; else 0 */
};

/* A field that was shown, but not all of its values or not all of their bits. */
struct partial_field {
	char *field;
	uint64_t unprinted; /* its values of which nothing was shown */
};

/* One case in one byte order. */
struct file_result {
	bool selected; /* false if the run left this order out: the rest is then empty */
	enum verdict verdict;
	char *detail; /* why it crashed, was refused, was not shown, ... */
	enum unshown unshown;
	bool partly; /* it is not shown, although some of its focus was compared */
	enum failure_class failure_class; /* of several misses, the one that matters most */
	char *defect; /* as in a miss; of several misses, the first's if each has one */
	char *when;   /* the condition that parts this failure from the files that are read */
	struct words errors; /* the last lines of standard error, if `detail` does not say it all */
	struct words commands; /* of an adapter's failure: the tool's arguments in each run */
	unsigned way;	       /* of running the decoder, as in a task; reports do not store it */
	/* The fewest keys that cover the fields, declared or in focus, that were not compared. */
	struct words unseen;
	struct partial_field *partial; /* those of them of which something was */
	size_t partial_count;
	/* Digests of a command's whole output, and of the one that it was held to; else 0. */
	uint64_t output, expected_output;
	uint64_t compared;
	struct miss *misses; /* only if the verdict is "wrong", which may also have none */
	size_t miss_count;
	enum dependence dependence; /* these two describe a failure that has no misses */
	char *cause;
	enum change change; /* since the baseline; of several, the gravest */
	bool is_later; /* its case, or each wrong key, is of a later edition than the baseline */
	bool listed;   /* the baseline lists a failure of it */
	char *reason;  /* the baseline's, or else what changed */
};

struct case_result {
	char *name; /* "area/name" */
	char *why;
	char *subject;	    /* the kind of line that it is about, such as "mmap2"; may be NULL */
	struct words focus; /* as selection_list() spells it */
	size_t position;    /* among the cases of all shards */
	bool damaged;	    /* such cases are counted apart */
	unsigned edition;   /* 0 if it is not one of the suite's */
	enum level level;
	unsigned since;		/* as in suite/history/since.h; only of a case that fails */
	unsigned circumstances; /* a bit for each enum circumstance */
	struct file_result files[ORDER_COUNT];
};

enum cause_kind {
	CAUSE_MISTAKE, /* one or more of the hypotheses fit */
	CAUSE_NONE_FITS,
	CAUSE_TOO_LITTLE,
	CAUSE_SURPLUS,
	CAUSE_VALUE_MISSING,
	CAUSE_LINE_MISSING,
	CAUSE_FEATURE_MISSING,
	CAUSE_MISCOUNT,
	CAUSE_KIND_COUNT,
};

struct cause {
	enum cause_kind kind;
	uint64_t mistakes; /* a bit for each enum mistake that fits */
	char *id;	   /* the same in every run, so that shards merge */
	char *sentence;
};

/* An entry of the catalogue that explains some failure of the run. */
struct known_defect {
	char *name, *symptom;
	char *cause;   /* in the decoder's source */
	char *fixed;   /* the first version that was seen without it; NULL if there is none */
	bool supplied; /* it is from a catalogue that the user named */
	enum upstream_state upstream;
	char *upstream_link, *upstream_note; /* either may be NULL */
};

enum {
	NO_BIT = -1
};

/* File bits are numbered like a miss's shift: in the word, loaded in the file's order. */
struct wire {
	char *field;  /* "sample.branches.cycles" */
	unsigned bit; /* of the field */
	int right;
	int used; /* NO_BIT if the decoder's answer followed no one bit */
};

/* Where a decoder took each bit of a packed word from. */
struct bit_map {
	char *word;	/* "sample.branches flags" */
	unsigned width; /* in bits */
	enum byte_order order;
	struct wire *wires;
	size_t wire_count;
};

/* What the values of one field say, in all files of one order and one set of circumstances. */
struct field_evidence {
	char *field;
	enum byte_order order;
	unsigned circumstances;
	bool partial;	/* the tool prints only some of its bits */
	bool packed;	/* it shares a word with its siblings */
	uint64_t fits;	/* a bit for each enum mistake that would have given all these answers */
	unsigned wrong; /* values */
	unsigned wrong_bits; /* in those values, roughly: a match of few may be chance */
};

/* One bit of a decoder's answers, in the walking-bit cases of one order. */
struct bit_source {
	char *word, *field;
	enum byte_order order;
	unsigned width, bit, right; /* as in a bit map and its wires */
	/* The file's bits that were set whenever it was, and those clear whenever it was. */
	uint64_t when_set, when_clear;
};

/* The command that makes this run again. Each part is quoted for a shell, and may be NULL. */
struct rerun {
	char *start;   /* perfconform as the user started it, "run" and the options */
	char *options; /* the options alone */
	char *command; /* "--" and the decoder's command */
};

/* Why a run says less than its cases' verdicts would. */
struct stop {
	enum stop_kind kind;
	char *reason;
};

struct results {
	char *decoder, *decoder_version;
	bool named;	      /* the user gave the decoder its name */
	char *adapter;	      /* or the built-in decoder; NULL for a command */
	struct words command; /* the words of a command, those of a script for a shell too */
	unsigned release; /* of Linux, that the decoder claims to know; 0 if it makes no claim */
	char *notice;	  /* why the decoder shows less than it could */
	char *tool;	  /* the name of an adapter's program, without its directory */
	char *target;
	bool target_stated; /* by the user, of a script that we ran on the host */
	enum byte_order native;
	char *emulator;	  /* its version; NULL for a native decoder */
	char *corpus;	  /* its version */
	unsigned edition; /* the latest that its perfconform had */
	enum authority authority;
	char *other_build; /* with --against: "perf 7.2 on x86_64" */
	enum byte_order other_native;
	size_t skipped;		     /* cases that the user's choice left out */
	struct words shown;	     /* the declared fields, as selection_list() spells them */
	unsigned shard, shard_count; /* from 1; both 0 for a whole run */
	/* In a shard, these tell which cases and orders the whole run has. */
	size_t whole_case_count;
	uint64_t whole_digest;
	struct rerun rerun;
	struct stop stopped;
	char *baseline;		  /* its path */
	uint64_t baseline_digest; /* of its content */
	char *baseline_version;	  /* of the decoder, when it was written */
	char *baseline_target;	  /* whose part of it was used, if it has none for this target */
	bool baseline_is_older;	  /* than the last release that corrected verdicts */
	struct words lost_fields; /* that the baseline holds, and the decoder no longer shows */
	struct words stale;	  /* a sentence for each of its cases that the suite lacks */
	/* The parts of the plainest file for which it refuses that twin, even one at a time. */
	struct words refused_parts;
	enum byte_order refused_order;
	struct case_result *cases; /* by position */
	size_t case_count;
	struct cause *causes;
	size_t cause_count;
	bool catalogued; /* a catalogue knows this decoder, so a failure without a defect is news */
	struct known_defect *defects;
	size_t defect_count;
	struct bit_map *bit_maps;
	size_t bit_map_count;
	/* What the causes and bit maps come from: see harness/diagnose/diagnose.h. */
	struct field_evidence *evidence;
	size_t evidence_count;
	struct bit_source *bit_sources;
	size_t bit_source_count;
};

void miss_release(struct miss *miss);
void file_result_release(struct file_result *file);
void case_result_release(struct case_result *result);
void results_release(struct results *results);

/* A comparison of two runs fails on these changes. */
static inline bool change_is_for_the_worse(enum change change)
{
	return change == CHANGE_NEW || change == CHANGE_UNCOVERED || change == CHANGE_LOST;
}

/* Anything but "pass" and "not-shown". */
bool verdict_is_failure(enum verdict verdict);
/* The same, but it was run. */
bool file_has_failed(const struct file_result *file);
/* Whether it is "not-shown" because the decoder refused it, and was free to. */
bool file_is_excused_refusal(const struct file_result *file);
/* Whether it passes, or is "not-shown" although some of its focus was compared. */
bool file_shows_some_focus(const struct file_result *file);
/* What a report has always called it: "known", "changed", "unexpected-pass", or NULL. */
const char *file_standing(const struct file_result *file);
/* As verdict_is_failure(), but with the baseline's say. */
bool file_fails_run(const struct file_result *file);
/* Whether a whole line or value is missing or surplus, which says nothing about bits. */
bool miss_is_absence(const struct miss *miss);
/* NULL if this field was right. */
const struct miss *file_miss(const struct file_result *file, const char *field);
/* NULL if the field was shown in full, or not at all. */
const struct partial_field *file_partial(const struct file_result *file, const char *field);
uint64_t file_unprinted(const struct file_result *file, const char *field);

/* Whether the key with this path is the other, or holds it. */
bool path_covers(const char *path, const char *other);
/* Whether some value of the field, or of a key that holds it, was not compared. */
bool file_has_unseen(const struct file_result *file, const char *field);
/* Whether a line, object or array that holds the field is itself wrong. */
bool file_has_miss_around(const struct file_result *file, const char *field);

/* Adds "perf 6.1 on s390x". */
void results_add_title(struct buffer *out, const struct results *results);
/* "value" or "line": what the run counts as compared. */
const char *results_unit(const struct results *results);
/* NULL if the run had no such case. */
const struct case_result *results_case(const struct results *results, const char *name);
/* The case that was run, if it is among these; else NULL. */
const struct test_case *case_of_result(const struct case_result *result,
				       const struct test_case *cases, size_t count);
/* Whether the case's focus has the key with this path, or a field inside it. */
bool focus_meets(const struct case_result *result, struct span path);
/* The part of a case's name before the first slash. */
struct span case_area(const struct case_result *result);

/* These two return NULL if the id or name is NULL or unknown. */
const struct cause *results_cause(const struct results *results, const char *id);
const struct known_defect *results_defect(const struct results *results, const char *name);
/* Takes the cause's strings. One whose id is already there is dropped. Returns the id. */
const char *results_add_cause(struct results *results, struct cause cause);
/* Empties the lists of causes and of bit maps. */
void results_forget_causes(struct results *results);

/* The first 64 bits of the SHA-256. Stored files have such digests, so this must never change. */
uint64_t short_digest(struct span bytes);

/* Counts of files. All zero is empty. */
struct tally {
	size_t total;
	size_t verdicts[VERDICT_COUNT];
	size_t changes[CHANGE_COUNT];
	size_t unshown[UNSHOWN_COUNT];
	size_t classes[CLASS_COUNT]; /* of all failures, known ones too */
	size_t later_files, later_failures;
	size_t partly_shown; /* passes are not among them */
	size_t failing;	     /* those that fail the run */
	uint64_t compared;
};

/* Ignores a file that was not selected. */
void tally_add(struct tally *tally, const struct file_result *file);
/* Both orders of either the damaged cases or the rest. */
struct tally results_tally(const struct results *results, bool damaged);
struct tally results_tally_all(const struct results *results);

/*
 * To refuse everything passes many damaged files, so those count only if there is no other. Under
 * a baseline, a file that shows part of its focus will do: the baseline notices if that is lost.
 */
bool results_have_pass(const struct results *results);
/* Nothing fails the run, the baseline is neither stale nor unmet, and something passed. */
bool results_conform(const struct results *results);
/* It fails, and for more than what was fixed or changed since its baseline. */
bool results_are_worse(const struct results *results);

#endif

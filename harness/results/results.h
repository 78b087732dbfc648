/*
 * What a run found, as plain data: every report and the exit status come from
 * it alone. All zero is empty. Each string and array is owned, comes from
 * xstrdup() or APPEND(), and may be NULL; strings hold no control characters.
 */
#ifndef HARNESS_RESULTS_RESULTS_H
#define HARNESS_RESULTS_RESULTS_H

#include "generators/base/buffer.h"
#include "generators/format/bytes.h"
#include "suite/case.h"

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

/* What the baseline says about a file. */
enum baseline_status {
	BASELINE_UNLISTED,
	BASELINE_KNOWN,	  /* it fails just as listed */
	BASELINE_CHANGED, /* it fails, but not as listed; or it was seen, and now is not shown */
	BASELINE_FIXED,	  /* it is listed, but does not fail: an unexpected pass */
	BASELINE_STATUS_COUNT,
};

/* Where the expected values came from. */
enum authority {
	AUTHORITY_LISTING,
	AUTHORITY_REFERENCE, /* the reference decoder's reading of a recording */
	AUTHORITY_TWIN,	     /* the command's own output for the other twin, line by line */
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

/* The spellings that reports and baselines store. */
extern const char *const shape_names[SHAPE_COUNT]; /* an array's is followed by its length */
extern const char *const verdict_names[VERDICT_COUNT];
extern const char *const unshown_names[UNSHOWN_COUNT];
extern const char *const class_names[CLASS_COUNT];
extern const char *const dependence_names[DEPENDENCE_COUNT];
extern const char *const baseline_status_names[BASELINE_STATUS_COUNT];
extern const char *const authority_names[AUTHORITY_COUNT];

enum {
	MISS_BYTES_MAX = 16,
	FIELD_DEPTH_MAX = 10, /* names in a field's path */
};

/* What stands at a miss's place, in the file or in the decoder's answer. */
struct content {
	enum shape shape;
	char *text;	 /* of a value: as a listing spells it, cut short if long */
	uint64_t length; /* of an array */
};

/* The field of a miss under AUTHORITY_TWIN, whose values are the lines that a command printed. */
#define OUTPUT_FIELD "output"

/* All the wrong values of one field in one file, told by the first of them. */
struct miss {
	char *field; /* "sample.branches.predicted"; "sample" for a missing or surplus line */
	/* For each name in the field's path, 1 + the index of its line or element, or else 0. */
	uint64_t place[FIELD_DEPTH_MAX];
	char *sum; /* of a profile, what the field is summed for: "edge 0x400083->0x40008c" */
	struct content expected, got;
	uint64_t count;
	uint64_t digest; /* of every wrong value and its place */
	enum dependence dependence;
	enum failure_class failure_class;
	char *defect; /* the name of one of the run's defects; NULL if none fits */
	bool varies;  /* that defect gives other wrong values in each run */
	bool mapped;  /* its values went into a bit map */
	char *cause;  /* the id of one of the run's causes; NULL if not diagnosed */
	bool known;   /* the baseline lists it, with this count and digest, or is older than its key
		       */
	uint64_t fits; /* these two are as in field_evidence, but of this file alone */
	unsigned weight;

	/* The rest holds only if byte_count is not 0. */
	uint64_t offset;
	char *within; /* what the offset counts, unless it is the file: "data.1", "unpacked data" */
	uint8_t bytes[MISS_BYTES_MAX]; /* a number's whole word, or the start of a text */
	unsigned byte_count;
	unsigned shift, width; /* of a number in that word, loaded in the file's order; else 0 */
};

/* One case in one byte order. */
struct file_result {
	bool selected; /* false if the run left this order out: the rest is then empty */
	enum verdict verdict;
	char *detail; /* why it crashed, was refused, was not shown, ... */
	enum unshown unshown;
	enum failure_class failure_class; /* of several misses, the one that matters most */
	char *defect;  /* as in a miss; of several misses, the first's if each has one */
	char **errors; /* the last lines of standard error, if `detail` does not say it all */
	size_t error_count;
	char **commands; /* of an adapter's failure: the tool's arguments in each of its runs */
	size_t command_count;
	uint64_t compared;
	struct miss *misses; /* only if the verdict is "wrong", which may also have none */
	size_t miss_count;
	enum dependence dependence; /* these two describe a failure that has no misses */
	char *cause;
	enum baseline_status baseline_status;
	bool is_new;  /* its case, or each wrong key, is of a later edition than the baseline */
	char *reason; /* the baseline's; for a changed failure, what changed */
};

struct case_result {
	char *name; /* "area/name" */
	char *why;
	char *subject;	  /* the kind of line that it is about, such as "mmap2"; may be NULL */
	size_t position;  /* among the cases of all shards */
	bool damaged;	  /* such cases are counted apart */
	unsigned edition; /* 0 if it is not one of the suite's */
	enum level level;
	unsigned since;	     /* as in suite/since.h; it is worked out only for a case that fails */
	unsigned conditions; /* a bit for each enum condition */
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
	char *cause; /* in the decoder's source */
	char *fixed; /* the first version that was seen without it; NULL if there is none */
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

/* What the values of one field say, in all files of one order and one set of conditions. */
struct field_evidence {
	char *field;
	enum byte_order order;
	unsigned conditions;
	bool partial;	 /* the tool prints only some of its bits */
	bool packed;	 /* it shares a word with its siblings */
	uint64_t fits;	 /* a bit for each enum mistake that would have given all these answers */
	unsigned wrong;	 /* values */
	unsigned weight; /* how many bits it took to foretell the wrong ones */
};

/* One bit of a decoder's answers, in the walking-bit cases of one order. */
struct bit_source {
	char *word, *field;
	enum byte_order order;
	unsigned width, bit, right; /* as in a bit map and its wires */
	/* The file's bits that were set whenever it was, and those that were clear whenever it was.
	 */
	uint64_t when_set, when_clear;
};

/* The command that makes this run again. Each part is quoted for a shell, and may be NULL. */
struct rerun {
	char *program;	 /* perfconform, as the user started it */
	char *arguments; /* "run" and its options, after which further options can go */
	char *command;	 /* "--" and the decoder's command */
};

enum stop_kind {
	NOT_STOPPED,
	STOPPED_BY_INTERRUPT,
	STOPPED_BY_DECODER, /* it fails in one way on every file, even the plainest */
};

/* Why a run says less than its cases' verdicts would. */
struct stop {
	enum stop_kind kind;
	char *failure; /* of the decoder: what that way is */
};

struct results {
	char *decoder, *decoder_version;
	unsigned release; /* of Linux, that the decoder claims to know; 0 if it makes no claim */
	char *notice;	  /* why the decoder shows less than it could */
	char *tool;	  /* the name of an adapter's program, without its directory */
	char *target;
	bool target_stated; /* by the user, of a script that we ran on the host */
	enum byte_order native;
	char *emulator; /* its version; NULL for a native decoder */
	char *corpus;	/* its version */
	enum authority authority;
	size_t skipped; /* cases that the user's choice left out */
	char **shown;	/* the declared fields, as selection_list() spells them */
	size_t shown_count;
	unsigned shard, shard_count; /* from 1; both 0 for a whole run */
	/* In a shard, these tell which cases and orders the whole run has. */
	size_t whole_case_count;
	uint64_t whole_digest;
	struct rerun rerun;
	struct stop stopped;
	char *baseline;		  /* its path */
	uint64_t baseline_digest; /* of its content */
	char **lost_fields;	  /* that the baseline holds, and the decoder no longer shows */
	size_t lost_field_count;
	char **stale; /* a sentence for each case that the baseline names and the suite lacks */
	size_t stale_count;
	struct case_result *cases; /* by position */
	size_t case_count;
	struct cause *causes;
	size_t cause_count;
	bool catalogued; /* the catalogue knows this decoder, so a failure without a defect is news
			  */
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

/* Anything but "pass" and "not-shown". */
bool verdict_is_failure(enum verdict verdict);
/* Whether it is "not-shown" because the decoder refused it, and was free to. */
bool file_is_excused_refusal(const struct file_result *file);
/* Whether it was seen when the baseline was made, and now is not shown. */
bool file_is_lost(const struct file_result *file);
/* As verdict_is_failure(), but with the baseline's say. */
bool file_fails_run(const struct file_result *file);
/* Whether a whole line or value is missing or surplus, which says nothing about bits. */
bool miss_is_absence(const struct miss *miss);
/* NULL if this field was right. */
const struct miss *file_miss(const struct file_result *file, const char *field);

/* NULL if the run had no such case. */
const struct case_result *results_case(const struct results *results, const char *name);
/* The part of a case's name before the first slash. */
struct span case_area(const struct case_result *result);

/* These two return NULL if the id or name is NULL or unknown. */
const struct cause *results_cause(const struct results *results, const char *id);
const struct known_defect *results_defect(const struct results *results, const char *name);
/* Takes the cause's strings. One whose id is already there is dropped. Returns the id. */
const char *results_add_cause(struct results *results, struct cause cause);
/* Empties the lists of causes and of bit maps. */
void results_forget_causes(struct results *results);

/* Counts of files. All zero is empty. */
struct tally {
	size_t total;
	size_t verdicts[VERDICT_COUNT];
	size_t baseline_statuses[BASELINE_STATUS_COUNT];
	size_t unshown[UNSHOWN_COUNT];
	size_t classes[CLASS_COUNT]; /* of all failures, known ones too */
	size_t new_files, new_failures;
	size_t failing; /* those that fail the run */
	uint64_t compared;
};

/* Ignores a file that was not selected. */
void tally_add(struct tally *tally, const struct file_result *file);
/* Both orders of either the damaged cases or the rest. */
struct tally results_tally(const struct results *results, bool damaged);
struct tally results_tally_all(const struct results *results);

/* Why the run stopped, or NULL if it did not. */
const char *stop_reason(const struct stop *stop);

/* To refuse everything passes many damaged files, so those count only if there is no other. */
bool results_have_pass(const struct results *results);
/* Nothing fails the run, the baseline is neither stale nor unmet, and something passed. */
bool results_conform(const struct results *results);

#endif

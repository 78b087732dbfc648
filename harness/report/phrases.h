/* The wording that all reports share, as plain text. None ends its line. */
#ifndef HARNESS_REPORT_PHRASES_H
#define HARNESS_REPORT_PHRASES_H

#include "harness/analysis/findings.h"

enum {
	PAGE_WIDTH = 100
};

static inline const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

/* "perf 6.1 on s390x (qemu-s390x 7.2), corpus 1a2b, shard 1/4" */
void phrase_run(struct buffer *out, const struct results *run);
/* "3 of 4 files passed; 80 values compared" */
void phrase_conclusion(struct buffer *out, const struct results *run);
/* "sample[0].ip   expected 1, got 0", or "crash: killed by SIGSEGV" */
void phrase_symptom(struct buffer *out, const struct failure *failure);
/* "mmap2-prot-not-swapped, fixed by 7.3". For NULL, it says that the catalogue has no entry. */
void phrase_defect(struct buffer *out, const struct known_defect *defect);
/* Such as "a patch is posted". */
const char *phrase_upstream(enum upstream_state state);
/* "order-dependent: le.data passes". The dependence must be known. */
void phrase_dependence(struct buffer *out, const struct failure *failure);
/* "flag word at offset 0x138: 40 00 ...". The miss must have bytes. */
void phrase_bytes(struct buffer *out, const struct miss *miss);
/* "a, b, ...", with no more than `most` of them. */
void phrase_names(struct buffer *out, char *const *names, size_t count, size_t most);
/* "the decoder no longer shows 2 fields: sample.ip, sample.pid" */
void phrase_lost_fields(struct buffer *out, const struct words *lost, bool all);
/* "1 new, 0 uncovered, 0 lost, 2 fixed", and so on up to `last`. */
void phrase_counts_of_changes(struct buffer *out, const size_t counts[CHANGE_COUNT],
			      enum change last);
/* Unlike the others, this adds whole, indented lines: the last of standard error, if any. */
void phrase_errors(struct buffer *out, const struct file_result *file);
/* So does this: the commands by which an adapter ran its tool on the file. */
void phrase_commands(struct buffer *out, const struct results *run, const struct file_result *file);
/* And this: what each of two builds printed, if that is the failure. */
void phrase_outputs(struct buffer *out, const struct results *run, const struct failure *failure);
/* The command that runs one case again, or all of them if `case_name` is NULL. */
void phrase_rerun(struct buffer *out, const struct results *run, const char *case_name);

/* These two add whole lines, or nothing. */
void phrase_conditions(struct buffer *out, const struct finding *finding, const char *indent);
void phrase_recordings(struct buffer *out, const struct results *run, const struct finding *finding,
		       const char *indent);

#endif

/* A fuzz target is one file that defines one of these functions, and one row in main.c. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "harness/judge/judge.h"

void fuzz_recording(struct span input);
void fuzz_description(struct span input);
void fuzz_listing(struct span input);
void fuzz_stored(struct span input);
void fuzz_adapter(struct span input);

/* Aborts unless the condition holds, which makes the input a finding. */
#define require(condition, ...) ((condition) ? (void)0 : broken_promise(__VA_ARGS__))
_Noreturn void broken_promise(const char *format, ...) PRINTF_LIKE(1, 2);

/* Shows the first line that differs. */
void require_same_text(const struct buffer *expected, const struct buffer *got, const char *what);
/* Text that we print must be UTF-8, with no control character but newlines and tabs. */
void require_printable(struct span text, const char *what);
/* Bad input is refused with EX_DATAERR, and a message. */
void require_refusal(const struct error *error);

/* A warning_handler that counts. */
void count_warning(const char *message);
extern unsigned warning_count;

/* An input of several parts has a NUL between them. */
struct span next_part(struct span *input);
/* Each line gets memory of its own, so that reading past its end is noticed. */
void for_each_line(struct span text, text_handler *handler, void *context);

/* Plays a decoder: hands `output` to the judge, as text or as lines. */
typedef void performance(struct span output, struct judge *judge);
/* Judges it against a twin, and takes the result through diagnosis and every report. */
enum verdict hold_trial(const struct expected_lines *twin, enum expectation expect,
			performance *perform, struct span output);
/* Writes the results in each format. */
void check_reports(const struct results *runs, size_t count);

/* What a reader made of a file. */
struct compared_value {
	struct buffer file_line, lines;
	struct encoding encoding;
	bool intact;
	bool too_long; /* a few compressed bytes can hold more lines than a fuzzer has time for */
	struct error error;
};

struct compared_value read_recording(const char *path);
/*
 * Nothing in a big-endian file states its word size, which decides the numbers of its features.
 * Without a sound hostname, or beside features of no known layout, it may be taken for the other.
 */
bool was_fairly_misjudged(const struct compared_value *reading, struct encoding written,
			  struct buffer *lines);
void reading_release(struct compared_value *reading);

#endif

/*
 * reproduce.sh and perf-test.sh: template.sh with a failure's files, command and expected value.
 * They need only a POSIX shell, its usual tools, and the tool that is judged.
 */
#ifndef HARNESS_REDUCE_SCRIPT_H
#define HARNESS_REDUCE_SCRIPT_H

#include "harness/decoders/decoder.h"
#include "harness/reduce/file_lines.h"
#include "harness/reduce/local.h"

enum script_kind {
	SCRIPT_REPRODUCER, /* it exits 125, which `git bisect run` takes for "skip", if it cannot
			      tell */
	SCRIPT_PERF_TEST,  /* it exits 2 then, and runs the perf in PATH */
};

/*
 * How a script knows the fault without a judge. A twin is read rightly if the tool ends by itself,
 * and prints something that has the expected words and lacks the unwanted ones.
 */
struct script_test {
	char *expected, *unwanted; /* printable; either may be NULL */
	bool must_succeed;
	bool by_build;	 /* the expected words are another build's, so their lack is wrong */
	bool never_read; /* no twin was read, so it is not known that there is anything to print */
	bool skips[ORDER_COUNT];
};

/* The tool's arguments, quoted for a shell. In them $here is the file's directory. */
struct script_commands {
	char *setup; /* it is run first and unheard, and may be NULL */
	char *last;
};

struct script {
	const char *title; /* of perf-test.sh, on one line */
	const char *fault; /* such as "misreads sample.ip from be.data only" */
	const char *tool;  /* what is run unless a variable names another */
	bool is_perf, runs_perf;
	const struct words *environment;  /* NAME=VALUE */
	const struct local_values *local; /* of which it has only the names */
	double seconds;
	const struct file_lines *files;
	bool runs_beside_file;

	const struct script_commands *commands;
	const struct script_test *test; /* NULL if only our adapter can see the fault */
};

void script_print(struct buffer *out, const struct script *script, enum script_kind kind);
/* A script that only runs the commands, with $1 for the tool and $2 for the file's directory. */
void script_print_runner(struct buffer *out, const struct script *script);
/* The variable of the environment by which reproduce.sh is given the tool. */
const char *script_variable(const struct script *script);
/* Quotes a word without $'...', which dash lacks. */
void script_add_word(struct buffer *out, const char *word);

#endif

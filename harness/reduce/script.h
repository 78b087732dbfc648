/*
 * reproduce.sh: a script that carries a failure's two files, and needs only a POSIX shell,
 * coreutils and the tool. It exits 1 while the fault is there, 0 once it is not, and 125, which
 * `git bisect run` takes for "skip", if it cannot tell.
 */
#ifndef HARNESS_REDUCE_SCRIPT_H
#define HARNESS_REDUCE_SCRIPT_H

#include "harness/decoders/decoder.h"
#include "harness/reduce/local.h"

/* How the script knows the fault without a judge. Another fault meets the earlier less easily. */
enum script_test {
	TEST_TOOL_CRASHES,
	TEST_TOOL_FAILS,
	TEST_TWINS_DIFFER,
	TEST_VALUE_MISSING, /* the right value is nowhere in the output */
	TEST_NONE,	    /* only our adapter can see the fault */
};

struct script {
	const char *fault;		  /* as symptom_describe() gives it */
	const char *variable;		  /* of the environment, which names the tool */
	const char *tool;		  /* what is run without it */
	const struct words *environment;  /* NAME=VALUE */
	const struct local_values *local; /* of which it has only the names */
	const struct words *ignored;	  /* regular expressions for lines, quoted for a shell */
	const char *hex_dump_lines;	  /* as in a decoder's type */

	/* The tool's arguments, quoted for a shell. In them $here is the file's directory. */
	const char *setup, *command; /* the first is run unheard, and may be NULL */
	bool runs_beside_file;

	enum script_test test;
	enum byte_order order; /* of the twin that fails */
	uint64_t right, wrong; /* for TEST_VALUE_MISSING */
};

/* `directory` holds "le" and "be", each with a "perf.data" and its companions. */
bool script_print(struct buffer *out, const struct script *script, const char *directory,
		  struct error *error);

#endif

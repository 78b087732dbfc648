/*
 * Whatever turns a file into lines: a command that speaks the protocol, or an
 * adapter that starts a tool and translates what it prints. An adapter never
 * takes a value from the file, and never repairs one.
 */
#ifndef HARNESS_DECODERS_DECODER_H
#define HARNESS_DECODERS_DECODER_H

#include "generators/format/selection.h"
#include "harness/process/program.h"
#include "suite/case.h"

/* What the user asked for. Any pointer may be NULL. It outlives the decoder. */
struct decoder_options {
	const char *name;      /* for reports, in place of its own */
	char *const *command;  /* after "--"; for an adapter, its tool */
	const char *variant;   /* what follows the colon in "--decoder NAME:VARIANT" */
	const char *perf;      /* for a tool that runs one; the next two then describe this perf */
	const char *directory; /* where a command runs; NULL is our own */
	const struct target *target;
	const char *sysroot;
	char *const *environment; /* {} and {//} in a setting are the file and its directory */
	struct limits limits;
	const char *scratch;  /* a private directory, removed after the run */
	bool prints_anything; /* the command need not speak the protocol */
};

struct decoder {
	const struct decoder_type *type;
	const struct decoder_options *options;
	/* open() sets the rest, and decoder_close() frees it. */
	char *name;
	struct words command; /* as command_list_words() gives them; empty unless it is a command */
	struct words arguments; /* of a command, as they are run */
	char *version;		/* printable; NULL if unknown */
	char *notice; /* printable: why it shows less than it could; NULL if it does not */
	struct program program;
	char *reader_path; /* of a command: the program that reads the file, which it may start */
	struct selection shows; /* all that it can show */
	unsigned release;     /* the latest Linux that it claims to know; 0 if it makes no claim */
	bool isolates_header; /* attrs and features are judged only in the cases about them */
	struct words environment; /* NAME=VALUE; the user's settings override these */
	bool is_perf;		  /* its own program is, under whatever name */
	void *state;		  /* all zero at first */
};

/*
 * Beyond what the protocol allows, a line given to take_line() may say how much a tool hides:
 *
 *   {"bits":B,"mask":M}, for a number   only these bits are printed
 *   {"least":L,"most":H}, for a number  it is printed rounded
 *   {"views":[A,B]}, for a field        it is shown in several ways, the fullest first
 *   {"kind":"unseen","of":KIND}         in this file the tool cannot reach such lines;
 *                                       for a feature, add its "name"
 *
 * A partial number can be wrong. It is shown only if the mask holds all the expected bits.
 *
 * A tool that gives sums has one line for all the samples. The last three may be absent.
 *
 *   {"kind":"profile",
 *    "jumps":[{"at":A,"next":N}],              each jump of the program, and what follows it
 *    "edges":[{"from":F,"to":T,"count":N,"mispredicted":M}],
 *    "ranges":[{"from":F,"to":T,"count":N}],   what ran between two entries of a stack
 *    "addresses":[{"from":IP,"count":N}],
 *    "infers_fall_throughs":1}                 the edges include the jumps that ranges pass
 */

/* One file to decode. Several run at once, each in its own thread. */
struct task {
	const char *directory; /* absolute and private: it holds "perf.data" and its companions */
	const struct selection *focus; /* never NULL; everything, if there is no case */
	struct selection shows;	       /* what this task will be held to */
	struct limits limits;	       /* for each process */
	unsigned way;		       /* from 0 to the type's more_ways */
	bool keeps_newlines; /* in what a tool prints, so that a handler gets every byte */
	/* Output goes to either, in file order within each kind. False means stop. */
	text_handler *take_text;
	bool (*take_line)(void *context, const struct value *line);
	void *context;
	/* Gets each command that an adapter runs, as a user would type it. May be NULL. */
	struct words *commands;
	error_handler *take_error; /* may be NULL */
	void *error_context;
};

enum decoder_end {
	DECODER_FINISHED,
	DECODER_REFUSED,
	DECODER_WROTE_UNREADABLE, /* it exited 0, but its output file cannot be read */
	DECODER_CRASHED,
	DECODER_TIMED_OUT,
	DECODER_GARBLED,
	DECODER_INTERRUPTED,
};

struct decoder_status {
	enum decoder_end kind;
	int exit_status;	  /* 0 unless it exited */
	char detail[640];	  /* printable, on one line */
	struct last_lines errors; /* of its standard error */
};

struct decoder_type {
	const char *name;
	bool isolates_header; /* the default for its decoders */
	bool gives_sums;      /* in place of a listing */
	bool takes_perf;      /* its tool is a perf or runs one, and --perf chooses which */
	/* For reproduce.sh: a regular expression for lines that show the file's bytes, or NULL. */
	const char *hex_dump_lines;
	/* Likewise the tool's arguments that print the file which it has written, or NULL. */
	const char *read_back;
	/* It can be run in this many more ways, each of which must give a right answer too. */
	unsigned more_ways;
	size_t state_size;
	const void *details; /* for functions that several types share */
	/* Finds the tool and asks it what it can do. A failure is a setup error. */
	bool (*open)(struct decoder *decoder, struct error *error);
	/* Whether the tool is made for such a file. If NULL, it is tried on every case. */
	bool (*suits)(const struct decoder *decoder, const struct loaded_case *loaded);
	/*
	 * Chooses the least work that shows task->focus, and marks what that shows in
	 * `shows`. If NULL, each task shows all of decoder->shows.
	 */
	void (*plan)(const struct decoder *decoder, const struct task *task,
		     struct selection *shows);
	/* Fails only for a fault of the setup, never for one of the decoder. */
	bool (*decode)(const struct decoder *decoder, const struct task *task,
		       struct decoder_status *status, struct error *error);
	void (*close)(struct decoder *decoder); /* may be NULL; called after a failed open too */
};

/* Runs options->command, which speaks the protocol. */
extern const struct decoder_type command_decoder;
/* Runs our own perfconform-dump, built for options->target or the host. */
extern const struct decoder_type reference_decoder;
/* Likewise perfconform-faulty, with the fault that options->variant names. */
extern const struct decoder_type faulty_decoder;

/* Adds the words of a command, and those of any script in it, with no directory before a name. */
void command_list_words(char *const *command, struct words *words);

/* Finds a command's program. A foreign tool in its `sh -c` is emulated, and gives the target. */
bool find_command(struct decoder *decoder, struct error *error);
/* What must follow the arguments for them to name the file: one more, "{}", or else NULL. */
char *const *missing_file_argument(char *const *arguments);

/* The built-in decoders and adapters, up to a NULL. */
extern const struct decoder_type *const decoder_types[];

/* Close the decoder after a failure too. */
bool decoder_open(struct decoder *decoder, const struct decoder_type *type,
		  const struct decoder_options *options, struct error *error);
void decoder_close(struct decoder *decoder);

/*
 * For adapters: runs the decoder's program with `arguments` in the task's
 * directory. A signal counts as a crash and any nonzero exit as a refusal. If the
 * handler stops it, the status is DECODER_GARBLED with an empty detail.
 * After exit 0 the detail is the tool's complaint, if it had one.
 */
bool decoder_run_tool(const struct decoder *decoder, const struct task *task,
		      char *const *arguments, text_handler *handler, void *context,
		      struct decoder_status *status, struct error *error);

/*
 * For whatever speaks the protocol: runs the decoder's program in the options' directory, with
 * the file's path in place of each "{}" in `arguments`, or else after them. With
 * --same-output its directory goes in place of each "{//}", and it ends as a tool does.
 */
bool decoder_run_protocol(const struct decoder *decoder, const struct task *task,
			  char *const *arguments, struct decoder_status *status,
			  struct error *error);

/* For open(): runs the program with no file, and a time that a short --timeout does not cut. */
bool decoder_ask(const struct decoder *decoder, struct process question, struct error *error);
/* Likewise with --version. The version is what follows the template in a line, if any does. */
bool decoder_ask_version(struct decoder *decoder, const char *template, struct error *error);
/* For open(): finds one of our own programs, built for options->target or the host. */
bool decoder_find_own_program(struct decoder *decoder, const char *name, struct error *error);

#endif

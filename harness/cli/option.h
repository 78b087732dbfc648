/*
 * Options as tables. One row drives parsing, --help, the man page and shell
 * completion, and says where in a command's settings the value goes.
 */
#ifndef HARNESS_CLI_OPTION_H
#define HARNESS_CLI_OPTION_H

#include <stddef.h>
#include <stdint.h>

#include "generators/base/error.h"
#include "generators/base/words.h"

struct cli_option;

/* Stores `text` in `field`. The caller puts the option's name in front of a message. */
typedef bool option_parser(const struct cli_option *option, const char *text, void *field,
			   struct error *error);
/* The name at an index, or NULL at the one after the last. */
typedef const char *name_source(size_t index);

/* A table ends with a row that has no name. */
struct cli_option {
	const char *name; /* without the dashes */
	char letter;	  /* of the short form; 0 if there is none */
	/*
	 * What help calls the value; NULL for a flag. The shell completes FILE, PATH and
	 * LISTING as files, DIR as a directory, and GLOB and CASE as case names.
	 */
	const char *value;
	const char *help; /* without a full stop */
	option_parser *parse;
	size_t offset;	      /* of the field, within the group's struct */
	name_source *choices; /* listed in help and completed; may be NULL */
	uint64_t least, most; /* for numbers; a `most` of 0 is the field's own limit */
	bool required;
};

/* Commands share a table by embedding its struct. An array ends with null `options`. */
struct option_group {
	const struct cli_option *options;
	size_t offset;	/* of the group's struct, within the command's settings */
	bool describes; /* its options are keys of a decoder's description too */
};

/* The parsers, by the type of their field. If an option is repeated, the last one counts. */
option_parser option_flag;     /* bool */
option_parser option_string;   /* const char *; never empty */
option_parser option_strings;  /* struct words: every use, in order */
option_parser option_choice;   /* unsigned, or an enum: the index in `choices` */
option_parser option_word;     /* unsigned: 32 or 64 */
option_parser option_unsigned; /* unsigned */
option_parser option_number;   /* uint64_t */
option_parser option_duration; /* double: seconds, from 10, 2.5s, 500ms, 2m or 1h */

/* Ends a row: where its value goes, and the parser that suits the type of that member. */
#define STORED_IN(type, member) \
	.offset = offsetof(struct type, member), .parse = PARSER_OF(((struct type *)0)->member)
/* clang-format off */
#define PARSER_OF(member) _Generic(member, bool: option_flag, const char *: option_string, \
	struct words: option_strings, unsigned: option_unsigned, double: option_duration, \
	uint64_t: option_number)
/* clang-format on */

name_source order_choices, word_choices;

/* For parsers of your own. A miss suggests the nearest name, or lists them all. */
bool find_choice(name_source *choices, const char *text, unsigned *index, struct error *error);
bool parse_bounded(const char *text, uint64_t least, uint64_t most, uint64_t *number,
		   struct error *error);

#endif

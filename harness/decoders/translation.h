/*
 * What the adapters for other projects' tools share. Each parses its tool's text into
 * a tree that has the tool's own names, and has it translated here into a listing's.
 */
#ifndef HARNESS_DECODERS_TRANSLATION_H
#define HARNESS_DECODERS_TRANSLATION_H

#include "harness/decoders/decoder.h"

/*
 * How one of a tool's members becomes ours. It applies wherever `to` is a key. A member
 * without a rule goes to the key that differs from it only in case and underscores, if any.
 */
struct rule {
	const char *from;
	const char *to;	      /* a key, or "object.key" */
	uint8_t shift, width; /* with a width, it is only these bits of that key */
	const char *values;   /* the tool's words for 0, 1, 2 and so on, between spaces */
	const char *bits;     /* the same for 1, 2, 4 and so on */
};

#define RENAME(theirs, ours)                   \
	{                                      \
		.from = (theirs), .to = (ours) \
	}

struct translation {
	bool (*take_line)(void *context, const struct value *line);
	void *context;
	struct arena arena; /* for the line in hand */
	char fault[200];    /* the first text that made no sense; printable */
};

/* Notes the fault, and returns false. */
bool translation_fail(struct translation *translation, const char *cause, struct span text);
void translation_emit(struct translation *translation, const struct value *line);

/* Takes 7, -7, 0x7, true, Type(7), the rule's words, and any of them joined by "|". */
bool translate_number(struct translation *translation, const struct value *source,
		      const struct rule *rule, uint64_t *number);
/* Adds the members of `source` to `object`, whose key is `key`. The rules end with an empty one. */
bool translate(struct translation *translation, const struct rule *rules,
	       const struct value *source, const struct key *key, struct value *object);

/* A feature's line, which has only its name yet. */
struct value *new_feature_line(struct arena *arena, const char *name);

/* For open(): finds the tool that the user named after "--". */
bool find_named_tool(struct decoder *decoder, const char *usual_name, struct error *error);
/* Concludes that the output was garbled, if there was a fault and the tool itself did not fail. */
void conclude_translation(const struct translation *translation, struct decoder_status *status);

#endif

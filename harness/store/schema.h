/*
 * The JSON report, as tables that serve both writing and reading. A new member of
 * the results is one row in schema.c. Readers ignore keys that they do not know,
 * so the version changes only if a key goes or changes its meaning.
 */
#ifndef HARNESS_STORE_SCHEMA_H
#define HARNESS_STORE_SCHEMA_H

#include "harness/results/results.h"

#define JSON_REPORT_FORMAT "perfconform-report"

enum {
	JSON_REPORT_VERSION = 2
};

enum member_type {
	MEMBER_STRING,	/* char * */
	MEMBER_WORDS,	/* struct words */
	MEMBER_RELEASE, /* unsigned, as in suite/history/since.h */
	MEMBER_FLAG,	/* bool */
	MEMBER_NUMBER,	/* unsigned, of any size */
	MEMBER_HEX,	/* the same, as a string: jq would round a wide number */
	MEMBER_BIT,	/* int; NO_BIT is null */
	MEMBER_NAME,	/* an enum */
	MEMBER_SET,	/* unsigned, with a bit for each name */
	MEMBER_BYTES,	/* uint8_t[], with a count */
	MEMBER_OBJECT,	/* a struct */
	MEMBER_LIST,	/* a pointer, with a count */
	MEMBER_FILES,	/* struct file_result[ORDER_COUNT], by the name of the order */
};

/* Where a value is in its struct. */
struct slot {
	size_t offset, size;
};

/* A table ends with a row that has no key. */
struct member {
	const char *key;
	enum member_type type;
	struct slot slot;
	bool required;		     /* otherwise it is left out while it is zero */
	struct slot count;	     /* of bytes or a list */
	const struct member *inside; /* a struct's members, or the one row for a list's element */
	const char *const *names;
	size_t name_count;
	const char *(*name_of)(size_t bit); /* in a set; NULL past the last */
	/* Of a struct that has been read: works out what is not stored. May be NULL. */
	void (*complete)(void *object);
	/* Of a struct that is written: adds keys for scripts, each with a comma. May be NULL. */
	void (*add_derived)(struct buffer *out, const void *object);
	/* Of a struct that has been read: what is wrong with it, or NULL. */
	const char *(*fault_in)(const void *object);
};

/* Each describes the whole of its struct. */
extern const struct member run_schema, file_schema;

/* Brings a run of a report of version 1 up to date, in place. */
void upgrade_run(struct value *run, struct arena *arena);
/* What such a run lacks that can be worked out once it has been read. */
void complete_upgraded_run(struct results *run);

uint64_t slot_load(const void *object, struct slot slot);
void slot_store(void *object, struct slot slot, uint64_t number);

#endif

/* An item in any direction: what item_read.c, item_write.c and survey.c have in common. */
#ifndef GENERATORS_FORMAT_SUBJECT_H
#define GENERATORS_FORMAT_SUBJECT_H

#include "generators/format/item.h"
#include "generators/format/layouts.h"

/* The kind of a record, or the name of a feature, that is listed as bytes. */
#define UNKNOWN_NAME "unknown"

enum {
	FEATURE_RECORD_SIZE = 16, /* before the body */
	RECORD_TYPE_END = 128,	  /* above every type that has a layout */
};

/* What an item is taken for. */
struct subject {
	enum item_kind kind;
	bool in_record; /* an attr or a feature of a pipe stream */
	uint32_t number;
	const struct layout *layout; /* NULL for one that is listed as bytes */
	size_t attr_size;	     /* of an entry in a file that is read */
};

static inline const struct layout *record_layout(uint32_t type)
{
	return type < RECORD_USER_TYPE_START ? kernel_record_layout(type) :
					       user_record_layout(type);
}

const char *subject_kind_name(const struct subject *subject);

void codec_begin(struct codec *codec, enum codec_source source, const struct item_context *context,
		 struct error *error);
void code_subject(struct codec *codec, const struct subject *subject);
/* What the codec made of these bytes. */
void describe_line(const struct codec *codec, struct span bytes, struct line *line);

#endif

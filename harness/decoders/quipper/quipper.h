/* quipper, through the text protobuf that its perf_converter prints. */
#ifndef HARNESS_DECODERS_QUIPPER_QUIPPER_H
#define HARNESS_DECODERS_QUIPPER_QUIPPER_H

#include "harness/decoders/translation.h"

enum {
	QUIPPER_DEPTH_LIMIT = 8
};

/* All zero is ready, once the translation has somewhere to send its lines. */
struct quipper_parser {
	struct translation translation;
	struct value *open[QUIPPER_DEPTH_LIMIT]; /* the messages that have not ended */
	size_t depth;
	bool in_event;
	struct arena kept;    /* holds the header; an event lives in the translation's arena */
	struct value *header; /* every top-level field but the events */
};

/* A text_handler. False means that the translation has a fault. */
bool quipper_take_text(void *parser, struct span text);
/* Hands over the attrs and features, which are not complete until the end. */
bool quipper_finish(struct quipper_parser *parser);
void quipper_release(struct quipper_parser *parser);

/* Between this folder's files. */
bool quipper_translate_event(struct translation *translation, const struct value *header,
			     const struct value *event);
bool quipper_translate_header(struct translation *translation, const struct value *header);

extern const struct decoder_type quipper_decoder;

#endif

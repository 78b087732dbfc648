/* go-perf, through the text that its perfdump prints. */
#ifndef HARNESS_DECODERS_GO_PERF_GO_PERF_H
#define HARNESS_DECODERS_GO_PERF_GO_PERF_H

#include "harness/decoders/translation.h"

/* All zero is ready, once the translation has somewhere to send its lines. */
struct go_perf_parser {
	struct translation translation;
	/* The header or a record, so far. Strings are printed raw, so one may span lines. */
	struct buffer block;
	bool at_last_feature, past_header;
	bool reads_groups; /* go-perf refuses events that differ in this */
};

/* A text_handler. False means that the translation has a fault. */
bool go_perf_take_text(void *parser, struct span text);
bool go_perf_finish(struct go_perf_parser *parser);
void go_perf_release(struct go_perf_parser *parser);

/* Between this folder's files. The structs are trees of text, with Go's names. */
bool go_perf_translate_attr(struct go_perf_parser *parser, struct value *attr);
bool go_perf_translate_features(struct translation *translation, const struct value *printed);
bool go_perf_translate_record(struct go_perf_parser *parser, struct span type,
			      struct value *record);

extern const struct decoder_type go_perf_decoder;

#endif

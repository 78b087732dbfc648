/* Walks every layout with no input, to find every key that it can have. */
#include "generators/format/subject.h"

static void survey(const struct item_context *context, struct value *parent, const char *key,
		   struct subject subject)
{
	struct buffer out = { 0 };
	struct error error = { 0 };
	struct codec codec;

	codec_begin(&codec, FROM_SURVEY, context, &error);
	codec.out = &out;
	codec.scope->made = value_add(context->arena, parent, key, VALUE_OBJECT);
	code_subject(&codec, &subject);
	buffer_release(&out);
	/* A feature's name is the path that leads to its fields, unless it has no other. */
	if (subject.kind == ITEM_FEATURE && codec.scope->made->first->next)
		codec.scope->made->first = codec.scope->made->first->next;
}

struct value *survey_layouts(struct arena *arena)
{
	const struct recording widest = { .geometry = { .count = 1, .width = 64 } };
	const struct item_context context = { { ORDER_LE, 64 }, &widest, arena };
	struct value *root = value_add(arena, NULL, NULL, VALUE_OBJECT), *features;

	survey(&context, root, "attr", (struct subject){ .kind = ITEM_ATTR });
	for (uint32_t type = 0; type < RECORD_TYPE_END; type++)
		if (record_layout(type))
			survey(&context, root, record_layout(type)->name,
			       (struct subject){ ITEM_RECORD, false, type, record_layout(type),
						 0 });
	survey(&context, root, UNKNOWN_NAME, (struct subject){ .kind = ITEM_RECORD });
	features = value_add(arena, root, "feature", VALUE_OBJECT);
	for (uint32_t number = 0; number < FEATURE_BITS; number++)
		if (feature_layout(number))
			survey(&context, features, feature_name(number),
			       (struct subject){ ITEM_FEATURE, false, number,
						 feature_layout(number), 0 });
	survey(&context, features, UNKNOWN_NAME, (struct subject){ .kind = ITEM_FEATURE });
	return root;
}

#include "harness/judge/evidence.h"

#include <stdlib.h>

static struct field_evidence *field_for(struct evidence *evidence, const struct key *key)
{
	if (!evidence->slots)
		evidence->slots = xcalloc(key_count(), sizeof(*evidence->slots));
	if (!evidence->slots[key->index]) {
		APPEND(evidence->fields, evidence->field_count) =
			(struct field_evidence){ .field = key };
		evidence->slots[key->index] = (uint16_t)evidence->field_count;
	}
	return &evidence->fields[evidence->slots[key->index] - 1];
}

static struct span keep_bytes(struct evidence *evidence, bool right, struct span bytes)
{
	if (!bytes.size)
		return (struct span){ 0 };
	evidence->bytes_kept[right] += bytes.size;
	return (struct span){ arena_copy(&evidence->arena, bytes.bytes, bytes.size), bytes.size };
}

void evidence_add(void *context, const struct observation *seen)
{
	struct evidence *evidence = context;
	struct field_evidence *field = field_for(evidence, seen->field);
	uint64_t *count = seen->right ? &field->right_count : &field->wrong_count;
	struct observation copy;
	size_t cost;
	bool shared;

	if (++*count > OBSERVATIONS_KEPT)
		return;
	shared = seen->line_serial == evidence->last_serial;
	cost = (shared ? 0 : seen->line.size) + seen->expected_bytes.size + seen->got_bytes.size;
	if (cost > EVIDENCE_BYTES_KEPT - evidence->bytes_kept[seen->right])
		return;
	if (!shared) {
		evidence->last_line = keep_bytes(evidence, seen->right, seen->line);
		evidence->last_serial = seen->line_serial;
	}
	copy = *seen;
	copy.line = evidence->last_line;
	copy.expected_bytes = keep_bytes(evidence, seen->right, seen->expected_bytes);
	copy.got_bytes = keep_bytes(evidence, seen->right, seen->got_bytes);
	APPEND(field->kept, field->kept_count) = copy;
}

const struct field_evidence *evidence_of(const struct evidence *evidence, const struct key *field)
{
	if (!evidence->slots || !evidence->slots[field->index])
		return NULL;
	return &evidence->fields[evidence->slots[field->index] - 1];
}

void evidence_release(struct evidence *evidence)
{
	for (size_t i = 0; i < evidence->field_count; i++)
		free(evidence->fields[i].kept);
	free(evidence->fields);
	free(evidence->slots);
	arena_release(&evidence->arena);
	*evidence = (struct evidence){ 0 };
}

#include "harness/judge/trial.h"

#include "generators/base/interrupt.h"
#include "harness/judge/excuses.h"

enum {
	BYTES_FOR_EACH_TIMEOUT = 256 << 10,
	HOLE_FOR_EACH_TIMEOUT = 1 << 30,
	/* A listing is some ten times its file, and a tool's dump can be more. */
	OUTPUT_FOR_EACH_BYTE = 64,
	/* We must hold a line until it ends. This leaves room for keys that we do not know. */
	LINE_ALLOWANCE = 1 << 20,
};

void file_sizes_add(struct file_sizes *sizes, const struct line *line)
{
	sizes->unpacked += line->bytes.size;
	sizes->end = MAX(sizes->end, line->origin.offset);
	sizes->largest = MAX(sizes->largest, line->bytes.size);
}

struct limits limits_for(struct limits limits, struct file_sizes sizes)
{
	uint64_t timeouts =
		1 + sizes.unpacked / BYTES_FOR_EACH_TIMEOUT + sizes.end / HOLE_FOR_EACH_TIMEOUT;
	uint64_t length = MAX(sizes.unpacked, sizes.end);

	limits.seconds *= (double)timeouts;
	/* A decoder may read the whole file, and a private mapping of it counts as memory too. */
	if (limits.memory)
		limits.memory += length >> 20 << 20;
	limits.output += OUTPUT_FOR_EACH_BYTE * sizes.unpacked;
	limits.line = LINE_ALLOWANCE + OUTPUT_FOR_EACH_BYTE * sizes.largest;
	return limits;
}

/* The intact files have been judged. Each is the control of its damaged form. */
static bool try_damaged(struct trial *trial, struct error *error)
{
	uint64_t compared[ORDER_COUNT];
	bool sound[ORDER_COUNT], ok;

	for_each_order(order) {
		compared[order] = trial->files[order].compared;
		sound[order] = !trial->skips[order] && !excuse_by_control(&trial->files[order]);
	}
	if (!sound[ORDER_LE] && !sound[ORDER_BE])
		return true;
	ok = trial->judging->method->try_files(trial, sound, true, error);
	for_each_order(order)
		trial->files[order].compared += sound[order] ? compared[order] : 0;
	return ok && excuse_failures(trial, error);
}

bool trial_run(struct trial *trial, struct error *error)
{
	const bool wanted[ORDER_COUNT] = { !trial->skips[ORDER_LE], !trial->skips[ORDER_BE] };
	bool ok;

	for_each_order(order)
		trial->files[order] = (struct file_result){ .selected = wanted[order] };
	if (excuse_if_unsuited(trial))
		return true;
	ok = trial->judging->method->try_files(trial, wanted, false, error) &&
	     excuse_failures(trial, error) &&
	     (!case_is_damaged(trial->loaded) || try_damaged(trial, error));
	if (ok && !interrupted())
		return true;
	for_each_order(order) {
		file_result_release(&trial->files[order]);
		trial->files[order].selected = wanted[order];
	}
	return interrupted();
}

void trial_release(struct trial *trial)
{
	for_each_order(order)
		file_result_release(&trial->files[order]);
}

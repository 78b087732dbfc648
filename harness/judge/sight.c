#include "harness/judge/sight.h"

#include <stdlib.h>

/* Whether a value of the key, or of a field inside it, was compared. */
static bool sight_has_compared(const struct sight *sight, const struct key *key)
{
	if (!sight->keys)
		return false;
	for_each_key(child, key)
		if (sight_has_compared(sight, child))
			return true;
	return sight->keys[key->index].compared;
}

static void list_unseen(const struct sight *sight, const struct key *parent, struct words *paths)
{
	for_each_key(key, parent) {
		if (!selection_of(&sight->unseen, key))
			continue;
		if (key_is_field(key) || !sight_has_compared(sight, key))
			words_add(paths, key->path);
		else
			list_unseen(sight, key, paths);
	}
}

/* Returns whether anything of the key, or of a field inside it, was shown. */
static bool list_partial(const struct sight *sight, const struct key *key, struct file_result *file)
{
	const struct key_sight *seen = &sight->keys[key->index];
	bool is_shown = seen->compared || seen->partly_printed;

	for_each_key(child, key)
		is_shown |= list_partial(sight, child, file);
	if (is_shown && file_has_unseen(file, key->path))
		APPEND(file->partial, file->partial_count) =
			(struct partial_field){ xstrdup(key->path), seen->unprinted };
	return is_shown;
}

void sight_list_unseen(const struct sight *sight, struct file_result *file)
{
	list_unseen(sight, key_root(), &file->unseen);
	if (sight->keys)
		for_each_key(line, key_root())
			list_partial(sight, line, file);
}

/* An omission of a line or an array stands for any number of the values inside it. */
static bool twin_shows_more(const struct miss *omission, const struct sight *twin)
{
	const struct key *key = key_find(omission->field);

	for (size_t i = 0; i < twin->omissions.count; i++) {
		const struct miss *other = &twin->omissions.list[i];

		if (path_covers(other->field, omission->field) &&
		    (key_find(other->field) != key || other->count >= omission->count))
			return false;
	}
	return sight_has_compared(twin, key);
}

/* A tool may print a value only because it misreads it, as perf does an attr's zeros. */
static bool is_misread(const struct file_result *file, const char *field)
{
	for (size_t i = 0; i < file->miss_count; i++)
		if (path_covers(field, file->misses[i].field) && !miss_is_absence(&file->misses[i]))
			return true;
	return false;
}

/* Of a line that it lost whole, nobody knows what the decoder would have printed. */
static bool is_lost_with_more(const struct file_result *file, const char *field)
{
	for (const struct miss *miss = file->misses; miss < file->misses + file->miss_count; miss++)
		if (miss_is_absence(miss) && path_covers(miss->field, field) &&
		    strcmp(miss->field, field) != 0)
			return true;
	return false;
}

void sight_hold_to_twin(struct sight *own, struct file_result *file, const struct sight *twin,
			const struct file_result *twin_file)
{
	for (size_t i = 0; i < own->omissions.count; i++) {
		struct miss *omission = &own->omissions.list[i];

		if (!twin_shows_more(omission, twin) || file_miss(file, omission->field) ||
		    is_misread(twin_file, omission->field) ||
		    is_lost_with_more(twin_file, omission->field))
			continue;
		APPEND(file->misses, file->miss_count) = *omission;
		/* The twin is held to these omissions in its turn. */
		*omission = (struct miss){ xstrdup(omission->field), .count = omission->count };
		file->verdict = VERDICT_WRONG;
		file->unshown = UNSHOWN_UNSTATED;
		file->partly = false;
		free(file->detail);
		file->detail = NULL;
	}
}

void sight_release(struct sight *sight)
{
	free(sight->keys);
	selection_release(&sight->unseen);
	misses_release(&sight->omissions);
	*sight = (struct sight){ 0 };
}

/* The output of `perf buildid-list`: on each line a build id, blanks and a file's name. */
#include "harness/decoders/perf/routes.h"
#include "harness/decoders/scan.h"

void parse_buildid_list(struct span text, struct listing *features)
{
	struct arena *arena = &features->arena;
	struct value *feature = listing_add(features, "feature"), *entries;

	value_add_string(arena, feature, "name", "build_id");
	entries = value_add(arena, feature, "entries", VALUE_ARRAY);
	for_each_piece(line, text, "\n") {
		/* A file that perf knows of but has no id for is no entry. */
		if (!starts_with(line, " "))
			scan(&line, "{build_id:s} ~{filename:s}", arena,
			     value_add(arena, entries, NULL, VALUE_OBJECT));
	}
	/* perf may sort them by name, so of several entries only their number is known. */
	for_each_value(entry, value_count(entries) > 1 ? entries : NULL) {
		set_null(arena, entry, "build_id");
		set_null(arena, entry, "filename");
	}
}

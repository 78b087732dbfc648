#include "suite/corpus/corpus.h"

#include <dirent.h>
#include <errno.h>
#include <sha2.h>
#include <stdlib.h>
#include <unistd.h>

#include "generators/base/interrupt.h"
#include "generators/base/output.h"
#include "generators/format/payload_layout.h"
#include "generators/listing/print.h"
#include "suite/history/since.h"

enum {
	MANIFEST_VERSION = 1
};

static bool write_twin(const struct loaded_case *loaded, const char *directory,
		       struct generation generation, struct error *error)
{
	char *path = xasprintf("%s/%s%s.data", directory, generation.undamaged ? "control-" : "",
			       order_name(generation.order));
	bool ok;

	generation.path = path;
	ok = case_generate(loaded, &generation, error);
	free(path);
	return ok;
}

/* A released case keeps its expected.jsonl, whatever keys came later. */
static void drop_later_keys(struct value *value, const struct key *key, unsigned edition)
{
	for_each_value(child, value) {
		const struct key *inner = child->key ? key_child(key, child->key) : key;

		if (inner && inner->edition > edition)
			value_remove(value, child->key);
		else if (inner)
			drop_later_keys(child, inner, edition);
	}
}

/* The bytes that a line also gives as values may be in each twin's own order. */
static void drop_described_bytes(struct value *line)
{
	const struct payload_layout *payload = payload_layout_of_line(line);

	if (payload && payload->has_file_order)
		value_remove(line, payload->bytes_key);
	if (value_member(line, "fields"))
		value_remove(line, "raw");
	if (value_member(line, "events")) {
		value_remove(line, "bytes");
		value_remove(line, "data");
	}
}

/* A twin's values, after the lines that say what the case is and how it is stored. */
static void print_expected(struct buffer *out, const struct loaded_case *loaded, unsigned edition,
			   const struct expected_lines *lines)
{
	print_line(out, loaded->listing.lines[0]);
	for (size_t i = 0; i < lines->count; i++) {
		struct value *line = lines->lines[i].value;

		if (key_of_line(line))
			drop_later_keys(line, key_of_line(line), edition);
		drop_described_bytes(line);
		print_line(out, line);
	}
}

static bool write_twins(const struct loaded_case *loaded, unsigned edition, const char *directory,
			struct error *error)
{
	bool damaged = case_has_damage(loaded), ok = true;
	struct buffer expected[ORDER_COUNT] = { 0 };

	for_each_order(order) {
		struct expected_lines lines = { 0 };

		ok = ok &&
		     write_twin(loaded, directory,
				(struct generation){ .order = order, .expected = &lines }, error);
		if (ok && damaged)
			ok = write_twin(loaded, directory,
					(struct generation){ .order = order, .undamaged = true },
					error);
		if (ok)
			print_expected(&expected[order], loaded, edition, &lines);
		expected_lines_release(&lines);
	}
	if (ok &&
	    !span_equal(span_of_buffer(&expected[ORDER_LE]), span_of_buffer(&expected[ORDER_BE])))
		ok = fail(
			error, EX_SOFTWARE,
			"the twins hold different values, so one expected.jsonl cannot serve both");
	ok = ok &&
	     write_file_in(directory, "expected.jsonl", span_of_buffer(&expected[ORDER_LE]), error);
	for_each_order(order)
		buffer_release(&expected[order]);
	return ok;
}

static void print_entry(struct buffer *manifest, const struct test_case *test_case,
			const struct loaded_case *loaded, unsigned since)
{
	const struct value *form = case_form(loaded);
	struct arena arena = { 0 };
	struct value *entry = value_new_line(&arena, "case");
	struct buffer release = { 0 };
	struct value *focus;

	value_add_string(&arena, entry, "name", test_case->name);
	value_add_string(&arena, entry, "why", loaded->why);
	focus = value_add(&arena, entry, "focus", VALUE_ARRAY);
	for_each_value(pattern, value_member(loaded->listing.lines[0], "focus"))
		value_add_copy(&arena, focus, NULL, pattern);
	value_add_string(&arena, entry, "expect", expectation_name(loaded->expect));
	if (form)
		value_add_copy(&arena, entry, "form", form);
	else
		value_add(&arena, entry, "form", VALUE_OBJECT);
	release_print(&release, since);
	value_add_string(&arena, entry, "since", buffer_string(&release));
	value_add_string(&arena, entry, "level", level_names[loaded->level]);
	value_add_number(&arena, entry, "edition", test_case->edition);
	if (test_case->core)
		value_add_number(&arena, entry, "core", 1)->is_boolean = true;
	if (loaded->recorded)
		value_add_copy(&arena, entry, "recorded", loaded->recorded);
	print_line(manifest, entry);
	buffer_release(&release);
	arena_release(&arena);
}

static bool write_case(const char *root, const struct test_case *test_case, struct buffer *manifest,
		       struct error *error)
{
	AUTO_FREE char *area =
		xasprintf("%s/%.*s", root, (int)strcspn(test_case->name, "/"), test_case->name);
	AUTO_FREE char *directory = xasprintf("%s/%s", root, test_case->name);
	SCOPED_BY(case_release) struct loaded_case loaded = { 0 };
	unsigned since;

	if (!case_load(test_case, &loaded, error) || !case_since(&loaded, &since, error))
		return false;
	if ((access(area, F_OK) && !create_directory(area, error)) ||
	    !create_directory(directory, error) ||
	    !write_twins(&loaded, test_case->edition, directory, error) ||
	    !case_write_companions(&loaded, directory, error))
		return fail_within(error, "case %s", test_case->name);
	print_entry(manifest, test_case, &loaded, since);
	return check_interrupt(error);
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

/* Adds a line for the file, or for each one below the directory. */
static bool add_sums(struct buffer *sums, const char *root, const char *path, struct error *error)
{
	char digest[SHA256_DIGEST_STRING_LENGTH];
	struct dirent **entries;
	int count = scandir(path, &entries, is_visible, alphasort);
	bool ok = true;

	if (count < 0) {
		if (errno != ENOTDIR || !SHA256File(path, digest))
			return fail_errno(error, EX_IOERR, "cannot read %s", path);
		buffer_printf(sums, "%s  %s\n", digest, path + strlen(root) + 1);
		return true;
	}
	for (int i = 0; i < count; i++) {
		char *child = xasprintf("%s/%s", path, entries[i]->d_name);

		ok = ok && add_sums(sums, root, child, error);
		free(child);
		free(entries[i]);
	}
	free(entries);
	return ok;
}

bool corpus_write(const char *directory, const struct test_case *cases, size_t count,
		  const char *version, struct error *error)
{
	SCOPED(buffer) manifest = { 0 }, sums = { 0 };

	if (!create_directory(directory, error))
		return false;
	buffer_printf(
		&manifest,
		"{\"kind\":\"manifest\",\"manifest\":%d,\"listing\":%d,\"version\":\"%s\",\"edition\":%d}\n",
		MANIFEST_VERSION, LISTING_VERSION, version, suite_edition());
	for (size_t i = 0; i < count; i++)
		if (cases[i].committed && !write_case(directory, &cases[i], &manifest, error))
			return false;
	return write_file_in(directory, "MANIFEST.jsonl", span_of_buffer(&manifest), error) &&
	       add_sums(&sums, directory, directory, error) &&
	       write_file_in(directory, "SHA256SUMS", span_of_buffer(&sums), error);
}

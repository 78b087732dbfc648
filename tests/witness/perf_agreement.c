/*
 * Run by scripts/witness-table: prints the name of a perf, and then the fields on which it agrees
 * with us. It reads the recordings that are named, or else the suite's cases, and only files of
 * its own byte order. Agreeing on zero proves nothing, since padding is zero too.
 */
#include <stdlib.h>

#include "generators/reader.h"
#include "harness/cli/decoder_choice.h"
#include "harness/cli/terminal.h"
#include "harness/decoders/perf/hex_dump.h"
#include "harness/run/schedule.h"

struct poll {
	struct judging *judging;
	enum byte_order order;
	struct selection agreed;
	struct selection echoed; /* perf prints their bytes, which says nothing of their layout */
};

static bool agrees(const struct field_observations *field)
{
	for (size_t i = 0; !field->wrong_count && i < field->kept_count; i++)
		if (field->kept[i].expected || !span_is_zero(field->kept[i].expected_bytes))
			return true;
	return false;
}

static bool poll_file(struct poll *poll, const struct loaded_case *loaded, struct error *error)
{
	struct observations observations[ORDER_COUNT] = { 0 }, *seen = &observations[poll->order];
	struct trial trial = { poll->judging, loaded, .observations = observations };
	bool ok;

	trial.skips[other_order(poll->order)] = true;
	ok = trial_run(&trial, error);
	/* Nothing counts as compared in a file that perf gave up on. */
	for (size_t i = 0; trial.files[poll->order].compared && i < seen->field_count; i++)
		if (agrees(&seen->fields[i]))
			selection_mark(&poll->agreed, seen->fields[i].field, SELECTED);
	observations_release(seen);
	trial_release(&trial);
	return ok;
}

static bool is_settled(const struct poll *poll, const struct selection *focus)
{
	for (size_t i = 0; i < key_count(); i++)
		if (selection_of(focus, key_at(i)) && !selection_of(&poll->agreed, key_at(i)))
			return false;
	return true;
}

/* perf is slow under qemu, so a case is tried only while its focus has a field left to agree on. */
static bool poll_cases(struct poll *poll, struct error *error)
{
	size_t count;
	const struct test_case *cases = suite_cases(&count);
	bool ok = true;

	for (size_t i = 0; ok && i < count; i++) {
		struct loaded_case loaded;

		ok = case_load(&cases[i], &loaded, error);
		if (ok && loaded.expect == EXPECT_VALUES && !is_settled(poll, &loaded.focus))
			ok = poll_file(poll, &loaded, error);
		case_release(&loaded);
	}
	return ok;
}

/* One of the other order would be judged after our own conversion, and be no witness. */
static bool poll_recording(struct poll *poll, const char *path, struct error *error)
{
	struct reader *reader = reader_open(path, NULL, error);
	enum byte_order order;

	if (!reader)
		return false;
	order = reader_encoding(reader).order;
	return reader_close(reader, error) &&
	       (order != poll->order ||
		poll_file(poll, &(struct loaded_case){ .recording = path }, error));
}

static bool print_agreed(struct judging *judging, char **recordings, struct error *error)
{
	struct poll poll = { .judging = judging };
	struct results named = { 0 };
	struct buffer text = { 0 };
	bool ok;

	results_name_decoder(&named, judging);
	poll.order = named.native;
	buffer_printf(&text, "%s %s on %s\n", named.decoder,
		      named.decoder_version ? named.decoder_version : "of unknown version",
		      named.target);
	results_release(&named);
	ok = selection_add(&poll.echoed, HEX_DUMP_FIELDS, error) &&
	     (*recordings || poll_cases(&poll, error));
	for (; ok && *recordings; recordings++)
		ok = poll_recording(&poll, *recordings, error);
	for (size_t i = 0; i < key_count(); i++)
		if (key_is_field(key_at(i)) && selection_of(&poll.agreed, key_at(i)) &&
		    !selection_of(&poll.echoed, key_at(i)))
			buffer_printf(&text, "%s\n", key_at(i)->path);
	selection_release(&poll.agreed);
	selection_release(&poll.echoed);
	ok = ok && print_and_release(&text, error);
	buffer_release(&text);
	return ok;
}

int main(int argc, char **argv)
{
	struct chosen_decoder chosen;
	struct decoder_choice choice;
	struct error error = { 0 };
	bool ok;

	if (argc < 3) {
		fail(&error, EX_USAGE, "usage: perf-agreement PERF SYSROOT|'' [RECORDING]...");
		print_failure(&error);
		return error.status;
	}
	choice = (struct decoder_choice){ .perf = argv[1], .sysroot = *argv[2] ? argv[2] : NULL };
	ok = chosen_decoder_open(&chosen, &choice, &(struct arguments){ 0 }, &error) &&
	     print_agreed(&chosen.judging, argv + 3, &error);
	chosen_decoder_close(&chosen);
	if (ok)
		return EX_OK;
	print_failure(&error);
	return error.status;
}

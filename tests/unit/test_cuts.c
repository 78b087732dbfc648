/* Every form of recording, cut short at every offset. */
#include "tests/support/unit.h"

#include <unistd.h>

#include "generators/container/header.h"
#include "generators/listing/print.h"
#include "tests/support/recordings.h"

#define FRAME "40"

static const char contents[] =
	"{'kind':'attr','size':80,'sample_type':'0x10827','sample_id_all':1,'ids':[1,2]}"
	"{'kind':'attr','size':80,'sample_type':'0x10007','sample_id_all':1,'ids':[3]}"
	"{'kind':'feature','name':'hostname','value':'power'}"
	"{'kind':'feature','name':'nrcpus','available':4,'online':2}"
	"{'kind':'feature','name':'total_mem','value':5}"
	"{'kind':'auxtrace','data':'0102030405060708'}"
	"{'kind':'comm','pid':6,'comm':'sh','sample_id':{'identifier':2}}"
	"{'kind':'sample','identifier':1,'callchain':[7,8],'branches':[{'from':9,'cycles':3}]}"
	"{'kind':'sample','identifier':3,'ip':10}"
	"{'kind':'sample','identifier':3,'ip':11}"
	"{'kind':'exit','pid':6,'sample_id':{'identifier':3}}";

/* One file of a recording, which gets shorter and shorter. */
struct victim {
	struct expected_lines twin;
	char **texts; /* of the twin's lines */
	uint32_t part;
	struct buffer bytes;
	size_t records_at; /* if the file is a bare run of records; else SIZE_MAX */
};

static bool starts_packed_line(const struct victim *victim, uint64_t offset)
{
	bool inside = false;

	for (size_t i = 1; i < victim->twin.count; i++) {
		const struct line *line = &victim->twin.lines[i];

		inside |= line->origin.packed && line->origin.part == victim->part &&
			  offset > line->origin.offset &&
			  offset < line->origin.offset + line->bytes.size;
	}
	return !inside;
}

/* A stream states no size, so nothing tells of a cut between two of its records. */
static bool leaves_whole_stream(const struct victim *victim, size_t cut)
{
	enum byte_order order = victim->twin.encoding.order;
	size_t at = victim->records_at;
	uint64_t unpacked = 0;

	while (at < cut) {
		const uint8_t *record = victim->bytes.bytes + at;
		uint64_t type = load_u32(record, order);

		at += (size_t)load_integer(record + RECORD_SIZE_OFFSET, 2, order);
		if (type == RECORD_AUXTRACE)
			at += (size_t)load_u64(record + RECORD_HEADER_SIZE, order);
		if (type == RECORD_COMPRESSED || type == RECORD_COMPRESSED2)
			unpacked += strtoul(FRAME, NULL, 10);
	}
	return at == cut && starts_packed_line(victim, unpacked);
}

static bool must_survive(const struct victim *victim, const struct line *line, size_t cut)
{
	const struct origin *origin = &line->origin;
	size_t size = origin->ids_at ? origin->ids_at + EXTENT_SIZE : line->bytes.size;

	if (origin->part != victim->part)
		return victim->part != 0;
	return !origin->packed && origin->offset + size <= cut;
}

static void check_cut(const struct victim *victim, const struct compared_value *reading, size_t cut)
{
	const char *rest = reading->lines, *message = reading->error.message;

	for (size_t i = 1; i < victim->twin.count; i++) {
		size_t length = strlen(victim->texts[i]);

		if (!strncmp(rest, victim->texts[i], length))
			rest += length;
		else if (must_survive(victim, &victim->twin.lines[i], cut))
			fail_msg("a cut at %zu loses %s", cut, victim->texts[i]);
	}
	if (*rest)
		fail_msg("a cut at %zu makes up %s", cut, rest);
	if (reading->error.status != (leaves_whole_stream(victim, cut) ? 0 : EX_DATAERR))
		fail_msg("a cut at %zu gives status %d: %s", cut, reading->error.status, message);
	if (!reading->error.status)
		return;
	assert_contains(message, victim->part ? "/data.0: offset 0x" : ": offset 0x");
	assert_contains(message, cut ? " ends " : "the file is empty");
}

static void cut_in_order(const char *form, const char *file, enum byte_order order)
{
	const char *path = scratch_path("cut");
	char *listing = xasprintf("{'kind':'file','form':{%s}}%s", form, contents);
	char *victim_path = xasprintf("%s%s", path, file);
	struct victim victim = { .twin = write_recording(path, listing, order),
				 .part = !strcmp(file, "/data.0"),
				 .bytes = file_contents(victim_path) };

	victim.records_at = victim.part ? 0 : strstr(form, "pipe") ? PIPE_HEADER_SIZE : SIZE_MAX;
	victim.texts = xcalloc(victim.twin.count, sizeof(*victim.texts));
	for (size_t i = 1; i < victim.twin.count; i++) {
		struct buffer text = { 0 };

		print_line(&text, victim.twin.lines[i].value);
		victim.texts[i] = buffer_detach(&text);
	}
	assert_true(victim.bytes.size > 100);
	assert_int_equal(read_recording(path)->error.status, 0);
	for (size_t cut = victim.bytes.size; cut--;) {
		assert_int_equal(truncate(victim_path, (off_t)cut), 0);
		check_cut(&victim, read_recording(path), cut);
	}
	for (size_t i = 1; i < victim.twin.count; i++)
		free(victim.texts[i]);
	free(victim.texts);
	expected_lines_release(&victim.twin);
	buffer_release(&victim.bytes);
	free(victim_path);
	free(listing);
}

static void cut_everywhere(const char *form, const char *file)
{
	for_each_order(order)
		cut_in_order(form, file, order);
}

TEST(a_file)
{
	cut_everywhere("", "");
}

TEST(a_file_of_32_bit_words)
{
	cut_everywhere("'word':32", "");
}

TEST(a_pipe_stream)
{
	cut_everywhere("'mode':'pipe'", "");
}

TEST(a_directory)
{
	cut_everywhere("'mode':'dir','split':3", "/data");
	cut_everywhere("'mode':'dir','split':2", "/data.0");
}

TEST(compressed_records)
{
	cut_everywhere("'compress':'compressed','frame':" FRAME, "");
	cut_everywhere("'compress':'compressed2','frame':" FRAME ",'mode':'pipe'", "");
	cut_everywhere("'compress':'compressed','frame':" FRAME ",'mode':'dir','split':2",
		       "/data.0");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_file),
		cmocka_unit_test(a_file_of_32_bit_words),
		cmocka_unit_test(a_pipe_stream),
		cmocka_unit_test(a_directory),
		cmocka_unit_test(compressed_records),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

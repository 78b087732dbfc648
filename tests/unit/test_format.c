/*
 * The writer and the reader share their layouts, so each is held here to bytes that
 * were worked out by hand from the kernel's and perf's declarations.
 */
#include "tests/support/unit.h"

#include "generators/base/text.h"
#include "generators/format/item.h"
#include "generators/generator.h"
#include "generators/listing/parse.h"
#include "generators/listing/print.h"

static const struct encoding le = { ORDER_LE, 64 }, be = { ORDER_BE, 64 }, be_32 = { ORDER_BE, 32 };

/* The lines before the last one only set the scene. Spaces in the hex are for the eye. */
struct vector {
	const char *lines;
	const char *le, *be;
};

#define ATTR(members) "{\"kind\":\"attr\",\"size\":112," members "}"
#define CAPS(count, width)                                                                                             \
	"{\"kind\":\"feature\",\"name\":\"cpu_pmu_caps\",\"caps\":[{\"name\":\"branch_counter_nr\",\"value\":\"" count \
	"\"},{\"name\":\"branch_counter_width\",\"value\":\"" width "\"}]}"

/* clang-format off */
static const struct vector vectors[] = {
	/* Bitfields move; the bits inside them do not. */
	{ ATTR("\"sample_type\":\"0x800\"")
	  "{\"kind\":\"sample\",\"branches\":[{\"from\":16,\"to\":32,\"mispred\":1,\"in_tx\":1,"
	  "\"cycles\":4660,\"type\":15,\"spec\":1,\"new_type\":2,\"priv\":1}]}",
	  "09000000 0000 2800 0100000000000000 1000000000000000 2000000000000000 4523f14900000000",
	  "00000009 0000 0028 0000000000000001 0000000000000010 0000000000000020 a1234f4880000000" },
	/* hw_idx comes before the entries, and counters after them, lowest slot first. */
	{ ATTR("\"sample_type\":\"0x800\",\"branch_sample_type\":\"0xa0000\"") CAPS("3", "4")
	  "{\"kind\":\"sample\",\"hw_idx\":7,\"branches\":[{\"predicted\":1,\"counters\":[1,2,3]}]}",
	  "09000000 0000 3800 0100000000000000 0700000000000000 0000000000000000 0000000000000000"
	  "0200000000000000 2103000000000000",
	  "00000009 0000 0038 0000000000000001 0000000000000007 0000000000000000 0000000000000000"
	  "4000000000000000 0000000000000321" },
	/* pid and tid keep their places, but the parts of the weight change theirs. */
	{ ATTR("\"sample_type\":\"0x1000082\"")
	  "{\"kind\":\"sample\",\"misc\":2,\"pid\":1,\"tid\":2,\"cpu\":3,"
	  "\"weight_struct\":{\"var1_dw\":4,\"var2_w\":5,\"var3_w\":6}}",
	  "09000000 0200 2000 01000000 02000000 03000000 00000000 04000000 0500 0600",
	  "00000009 0002 0020 00000001 00000002 00000003 00000000 0006 0005 00000004" },
	/* Payloads are not swapped, and a group's times come before its values. */
	{ ATTR("\"sample_type\":\"0x2410\",\"read_format\":\"0x1d\"")
	  "{\"kind\":\"sample\",\"read\":{\"time_enabled\":1,\"cntr\":[{\"value\":2,\"id\":3,\"lost\":4}]},"
	  "\"raw\":\"a1a2a3a4\",\"stack_user\":{\"data\":\"b1b2b3b4b5b6b7b8\",\"dyn_size\":5}}",
	  "09000000 0000 5000 0100000000000000 0100000000000000 0200000000000000 0300000000000000"
	  "0400000000000000 04000000 a1a2a3a4 0800000000000000 b1b2b3b4b5b6b7b8 0500000000000000",
	  "00000009 0000 0050 0000000000000001 0000000000000001 0000000000000002 0000000000000003"
	  "0000000000000004 00000004 a1a2a3a4 0000000000000008 b1b2b3b4b5b6b7b8 0000000000000005" },
	/* The trailer follows the padded string, with the identifier last. */
	{ ATTR("\"sample_type\":\"0x10086\",\"sample_id_all\":1")
	  "{\"kind\":\"comm\",\"pid\":1,\"tid\":2,\"comm\":\"ab\","
	  "\"sample_id\":{\"pid\":3,\"tid\":4,\"time\":5,\"cpu\":6,\"identifier\":7}}",
	  "03000000 0000 3800 01000000 02000000 6162000000000000 03000000 04000000 0500000000000000"
	  "06000000 00000000 0700000000000000",
	  "00000003 0000 0038 00000001 00000002 6162000000000000 00000003 00000004 0000000000000005"
	  "00000006 00000000 0000000000000007" },
	{ "{\"kind\":\"text_poke\",\"addr\":1,\"old_bytes\":\"aa\",\"new_bytes\":\"bbcc\"}",
	  "14000000 0000 1800 0100000000000000 0100 0200 aa bbcc 00",
	  "00000014 0000 0018 0000000000000001 0001 0002 aa bbcc 00" },
	/* A 64-bit mask starts at offset 18. */
	{ "{\"kind\":\"cpu_map\",\"type\":1,\"mask64\":[\"0x105\"]}",
	  "4a000000 0000 2000 0100 0100 0800 00000000 0501000000000000 000000000000",
	  "0000004a 0000 0020 0001 0001 0008 00000000 0000000000000105 000000000000" },
	/* The payload is outside the header's size. */
	{ "{\"kind\":\"header_tracing_data\",\"data\":\"0102030405060708\"}",
	  "42000000 0000 1000 08000000 00000000 0102030405060708",
	  "00000042 0000 0010 00000008 00000000 0102030405060708" },
	/* precise_ip straddles two bytes. */
	{ "{\"kind\":\"attr\",\"type\":1,\"size\":64,\"disabled\":1,\"precise_ip\":1,\"bp_type\":2,\"ids\":[3]}",
	  "01000000 40000000 0000000000000000 0000000000000000 0000000000000000 0000000000000000"
	  "0180000000000000 00000000 02000000 0000000000000000 0300000000000000",
	  "00000001 00000040 0000000000000000 0000000000000000 0000000000000000 0000000000000000"
	  "8000800000000000 00000000 00000002 0000000000000000 0000000000000003" },
	{ "{\"kind\":\"feature\",\"name\":\"mem_topology\",\"version\":1,\"block_size\":2,"
	  "\"nodes\":[{\"node\":3,\"size\":34,\"nbits\":34,\"blocks\":[0,2,33]}]}",
	  "0100000000000000 0200000000000000 0100000000000000 0300000000000000 2200000000000000"
	  "2200000000000000 0500000002000000",
	  "0000000000000001 0000000000000002 0000000000000001 0000000000000003 0000000000000022"
	  "0000000000000022 0000000200000005" },
};
/* clang-format on */

struct scene {
	struct listing listing;
	struct recording recording;
	struct item_context context;
	struct buffer bytes;
	struct item item;
	struct line line;
	struct error error;
};

static bool write_lines(struct scene *scene, const char *lines, struct encoding encoding)
{
	*scene =
		(struct scene){ .context = { encoding, &scene->recording, &scene->listing.arena } };
	assert_ok(parse_lines_of_text(span_of_string(lines), "vector", listing_keep,
				      &scene->listing, &scene->error),
		  &scene->error);
	for (size_t i = 0; i < scene->listing.count; i++) {
		if (i)
			recording_learn(&scene->recording, scene->line.value);
		if (!item_encode(scene->listing.lines[i], NULL, false, &scene->context,
				 &scene->bytes, &scene->item, &scene->line, &scene->error))
			return false;
	}
	return true;
}

static void scene_release(struct scene *scene)
{
	listing_release(&scene->listing);
	recording_release(&scene->recording);
	buffer_release(&scene->bytes);
}

static void assert_bytes(struct span bytes, const char *hex)
{
	struct buffer got = { 0 }, wanted = { 0 };

	buffer_add_hex_bytes(&got, bytes);
	for (; *hex; hex++)
		if (*hex != ' ')
			buffer_add_char(&wanted, *hex);
	assert_string_equal(buffer_string(&got), buffer_string(&wanted));
	buffer_release(&got);
	buffer_release(&wanted);
}

static void assert_same_line(const struct value *got, const struct value *wanted)
{
	struct buffer got_text = { 0 }, wanted_text = { 0 };

	print_value(&got_text, got);
	print_value(&wanted_text, wanted);
	assert_string_equal(buffer_string(&got_text), buffer_string(&wanted_text));
	buffer_release(&got_text);
	buffer_release(&wanted_text);
}

static void assert_reorders_to(struct scene *scene, struct encoding target, const char *hex)
{
	struct span bytes = scene->item.bytes;
	uint8_t *copy = arena_copy(&scene->listing.arena, bytes.bytes, bytes.size);

	assert_int_equal(item_reorder(&scene->item, &scene->context, target, CONTENTS_KEPT, copy,
				      &scene->error)
				 .fit,
			 FIT_EXACT);
	assert_bytes((struct span){ copy, bytes.size }, hex);
}

static void check_vector(const char *lines, struct encoding encoding, const char *hex,
			 struct encoding other, const char *other_hex)
{
	struct scene scene;
	struct line read;

	assert_ok(write_lines(&scene, lines, encoding), &scene.error);
	assert_bytes(scene.item.bytes, hex);
	assert_int_equal(item_decode(&scene.item, &scene.context, false, &read, &scene.error),
			 FIT_EXACT);
	assert_same_line(read.value, scene.line.value);
	assert_reorders_to(&scene, other, other_hex);
	scene_release(&scene);
}

TEST(vectors_are_written_read_and_reordered)
{
	for (size_t i = 0; i < ARRAY_SIZE(vectors); i++) {
		check_vector(vectors[i].lines, le, vectors[i].le, be, vectors[i].be);
		check_vector(vectors[i].lines, be, vectors[i].be, le, vectors[i].le);
	}
}

TEST(a_bitmap_follows_the_word_size)
{
	const struct vector *memory = &vectors[ARRAY_SIZE(vectors) - 1];

	check_vector(memory->lines, be_32,
		     "0000000000000001 0000000000000002 0000000000000001 0000000000000003"
		     "0000000000000022 0000000000000022 00000005 00000002",
		     be, memory->be);
}

TEST(aux_action_moves_like_any_bitfield)
{
	struct scene scene;

	assert_ok(write_lines(&scene, "{\"kind\":\"attr\",\"size\":120,\"aux_action\":11}", be),
		  &scene.error);
	assert_bytes((struct span){ scene.bytes.bytes + 116, 4 }, "c0000001");
	scene_release(&scene);
}

/* When the driver has no stack, the kernel leaves hw_idx out. */
TEST(an_empty_stack_may_lack_its_index)
{
	static const uint8_t record[] = { 9, 0, 0, 0, 0, 0, 24, 0, [16] = 77, [23] = 0 };
	struct item item = item_of_record((struct span){ record, sizeof(record) }, ORDER_LE,
					  (struct origin){ 0 });
	struct scene scene;
	struct line line;

	assert_ok(
		write_lines(
			&scene,
			ATTR("\"sample_type\":\"0x4800\",\"branch_sample_type\":\"0x20000\"") "{\"kind\":\"sample\"}",
			le),
		&scene.error);
	assert_int_equal(item_decode(&item, &scene.context, false, &line, &scene.error), FIT_EXACT);
	assert_null(value_member(line.value, "hw_idx"));
	assert_int_equal(value_number_of(line.value, "weight"), 77);
	scene_release(&scene);
}

static void assert_refused(const char *lines, const char *message)
{
	struct generation generation = { .path = scratch_path("refused.data") };
	struct listing listing = { 0 };
	struct error error;

	assert_ok(
		parse_lines_of_text(span_of_string(lines), "lines", listing_keep, &listing, &error),
		&error);
	if (generate(&listing, &generation, &error))
		fail_msg("this was written: %s", lines);
	assert_int_equal(error.status, EX_DATAERR);
	assert_contains(error.message, message);
	listing_release(&listing);
}

#define SCAFFOLD "{\"kind\":\"file\",\"scaffold\":1}\n"
#define COUNTING ATTR("\"sample_type\":\"0x800\",\"branch_sample_type\":\"0x80000\"") "\n"

/* clang-format off */
TEST(a_faulty_listing_is_refused_by_line_and_key)
{
	assert_refused(SCAFFOLD "{\"kind\":\"attr\",\"precise_ip\":4}\n{\"kind\":\"sample\"}",
		       "line 2: precise_ip: 4 does not fit in 2 bits");
	assert_refused(SCAFFOLD "\n{\"kind\":\"sample\",\"pdi\":1}", "line 3: pdi: unknown key");
	assert_refused(SCAFFOLD "{\"kind\":\"sample\",\"weight\":1}", "line 2: weight: not stored here");
	assert_refused(SCAFFOLD "{\"kind\":\"smaple\"}", "line 2: kind: \"smaple\" is no kind of line");
	assert_refused(COUNTING "{\"kind\":\"sample\",\"branches\":[{},{\"cycles\":\"x\"}]}",
		       "line 2: branches[1].cycles: \"x\" is not an integer");
	assert_refused(COUNTING CAPS("4", "2") "\n"
		       "{\"kind\":\"sample\",\"branches\":[{\"counter_word\":1,\"counters\":[2]}]}",
		       "line 3: branches[0].counters: they make 0x2, but counter_word is 0x1");
	assert_refused(COUNTING "{\"kind\":\"sample\",\"branches\":[{\"counters\":[1]}]}",
		       "no capabilities give their number and width");
	assert_refused(COUNTING "{\"kind\":\"sample\"}\n" CAPS("4", "2"),
		       "line 3: this feature must come before the first record");
	assert_refused(COUNTING "{\"kind\":\"attr\",\"size\":120}", "line 2: size: 120, but");
	assert_refused("{\"kind\":\"file\",\"listing\":2}", "listing: this release knows no version but 1");
	assert_refused("{\"kind\":\"file\",\"form\":{\"mode\":\"tape\"}}",
		       "form: mode: \"tape\" is none of file, pipe, dir");
}
/* clang-format on */

TEST(a_record_too_large_for_its_header_is_refused)
{
	struct buffer lines = { 0 };

	buffer_add_string(
		&lines, ATTR("\"sample_type\":\"0x800\"") "{\"kind\":\"sample\",\"branches\":[{}");
	for (int entries = 1; entries < 2730; entries++)
		buffer_add_string(&lines, ",{}");
	buffer_add_string(&lines, "]}");
	assert_refused(buffer_string(&lines), "the record would take 65536 bytes");
	buffer_release(&lines);
}

static void assert_header(struct encoding encoding, const char *start, const char *bitmap)
{
	static const char lines[] =
		"{\"kind\":\"attr\"}{\"kind\":\"feature\",\"name\":\"hostname\"}"
		"{\"kind\":\"feature\",\"name\":\"cpu_pmu_caps\"}{\"kind\":\"feature\",\"name\":\"e_machine\"}";
	struct generation generation = { .path = scratch_path("header.data"),
					 .order = encoding.order,
					 .word = encoding.word };
	struct listing listing = { 0 };
	struct buffer file;
	struct error error;

	assert_ok(
		parse_lines_of_text(span_of_string(lines), "lines", listing_keep, &listing, &error),
		&error);
	assert_ok(generate(&listing, &generation, &error), &error);
	file = file_contents(generation.path);
	assert_bytes((struct span){ file.bytes, 24 }, start);
	assert_bytes((struct span){ file.bytes + 72, 8 }, bitmap);
	buffer_release(&file);
	listing_release(&listing);
}

TEST(the_header_has_its_magic_and_its_bitmap)
{
	assert_header(le, "50455246494c4532 6800000000000000 5000000000000000", "0800001002000000");
	assert_header(be, "32454c4946524550 0000000000000068 0000000000000050", "0000000210000008");
	assert_header(be_32, "32454c4946524550 0000000000000068 0000000000000050",
		      "10000008 00000002");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(vectors_are_written_read_and_reordered),
		cmocka_unit_test(a_bitmap_follows_the_word_size),
		cmocka_unit_test(aux_action_moves_like_any_bitfield),
		cmocka_unit_test(an_empty_stack_may_lack_its_index),
		cmocka_unit_test(a_faulty_listing_is_refused_by_line_and_key),
		cmocka_unit_test(a_record_too_large_for_its_header_is_refused),
		cmocka_unit_test(the_header_has_its_magic_and_its_bitmap),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

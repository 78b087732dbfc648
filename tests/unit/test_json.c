/* The JSON reader takes all of JSON and nothing else, however the text is cut into reads. */
#include "tests/support/unit.h"

#include "generators/listing/parse.h"
#include "generators/listing/print.h"

static const char sample[] =
	"{\"kind\": \"sample\",\r\n\"a\":-0.5e+3,\"ab\":[ ],\"b\":{},\"n\":18446744073709551615,\"s\":["
	"{\"a\":true,\"b\":\"\\ud83d\\ude00\\n\",\"ab\":[null,[8]]},{\"a\":false,\"b\":\"\"},{\"b\":3}]}";

static struct arena arena;
static struct error error;

/* The copy has no NUL after it, so that a sanitizer sees any overrun. */
static const struct value *parse_copy(struct span text, bool *cut_short)
{
	uint8_t *copy = memcpy(xrealloc(NULL, text.size), text.bytes, text.size);
	const struct value *object;

	text.bytes = copy;
	arena_reset(&arena);
	object = parse_leading_object(&text, cut_short, &arena, &error);
	free(copy);
	return object;
}

static const struct value *member(const char *json)
{
	char *text = xasprintf("{\"v\":%s}", json);
	const struct value *object = parse_object(span_of_string(text), &arena, &error);

	free(text);
	return value_member(object, "v");
}

TEST(each_part_of_an_object_asks_for_more)
{
	bool cut_short;

	for (size_t size = 1; size < strlen(sample); size++) {
		assert_null(parse_copy((struct span){ (const uint8_t *)sample, size }, &cut_short));
		assert_true(cut_short);
	}
	assert_non_null(parse_copy(span_of_string(sample), &cut_short));
}

TEST(what_is_not_json_is_refused)
{
	static const char *const texts[] = {
		"'a'",
		"{'a':1}",
		"{a:1}",
		"NaN",
		"Infinity",
		"-Infinity",
		"True",
		"nul",
		"01",
		"-01",
		"+1",
		"1.",
		".5",
		"1e",
		"1e+",
		"-",
		"0x1",
		"[1,]",
		"[,1]",
		"[1 2]",
		"{\"a\":1,}",
		"{,}",
		"{\"a\" 1}",
		"[1}",
		"/**/1",
		"\"\t\"",
		"\"\\x41\"",
		"\"\\u12\"",
		"\"\\u12g4\"",
		"\f1",
		"{\"a\\u0000b\":1}",
		"",
	};

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		if (member(texts[i]))
			fail_msg("%s was taken", texts[i]);
		assert_contains(error.message, "not valid JSON");
	}
}

TEST(escapes_become_utf8)
{
	static const char *const rows[][2] = {
		{ "\"\\\"\\\\\\/\\b\\f\\n\\r\\t\"", "\"\\/\b\f\n\r\t" },
		{ "\"\\u007f\\u0080\\u07FF\\u0800\"", "\x7f\xc2\x80\xdf\xbf\xe0\xa0\x80" },
		{ "\"\\ud83d\\ude00\\udbff\\udfff\"", "\xf0\x9f\x98\x80\xf4\x8f\xbf\xbf" },
		{ "\"\\ud83d\\u0041\\ude00\"", "\xef\xbf\xbd\x41\xef\xbf\xbd" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		assert_string_equal(member(rows[i][0])->span.bytes, rows[i][1]);
}

TEST(a_number_keeps_its_spelling_but_is_no_text)
{
	struct span span;

	assert_string_equal(member("6.10")->span.bytes, "6.10");
	assert_false(value_to_text(member("1.5"), &arena, &span));
	assert_false(value_to_bytes(member("1e10"), &arena, &span));
	assert_false(value_to_text(member("18446744073709551616"), &arena, &span));
	assert_true(member("false")->is_boolean && !member("0")->is_boolean);
}

TEST(a_repeated_key_is_found_wherever_it_is)
{
	struct buffer many = { 0 };

	assert_null(member("[{\"a\":1,\"b\":2},{\"a\":1,\"a\":2}]"));
	assert_null(member("[{\"a\":1,\"b\":2},{\"b\":1,\"b\":2}]"));
	assert_null(member("{\"a\":1,\"\\u0061\":2}"));
	for (int i = 0; i < 200; i++)
		buffer_printf(&many, "%c\"%d\":0", i ? ',' : '{', i);
	buffer_add_char(&many, '}');
	assert_int_equal(value_count(member(buffer_string(&many))), 200);
	many.size--;
	buffer_add_string(&many, ",\"150\":0}");
	assert_null(member(buffer_string(&many)));
	assert_contains(error.message, "the same key twice");
	buffer_release(&many);
}

TEST(a_whole_file_is_one_object_and_an_error_has_its_line)
{
	assert_ok(
		parse_object(span_of_string("\xef\xbb\xbf{\r\n \"a\": 1\r\n}\r\n"), &arena, &error),
		&error);
	assert_null(parse_object(span_of_string("{\r\n \"a\": 1\r\n \"b\": 2}"), &arena, &error));
	assert_contains(error.message,
			"expected ',' or '}' at character 2 of this object's line 3");
}

/* Whatever is taken must come back the same from its own printed form. */
TEST(a_line_that_is_one_edit_away_is_refused_or_read_steadily)
{
	static const char characters[] = "{}[],:\"\\ \n019abeu.-\x7f";
	struct buffer text = { 0 }, first = { 0 }, second = { 0 };
	size_t taken = 0;

	for (size_t at = 1; at < strlen(sample); at++) {
		for (size_t i = 0; i < 2 * sizeof(characters); i++) {
			const struct value *object;
			bool cut_short;

			text.size = first.size = second.size = 0;
			buffer_add(&text, sample, at);
			/* Each is inserted, and then put in the place of another. */
			buffer_add(&text, &characters[i / 2], 1);
			buffer_add_string(&text, sample + at + i % 2);
			object = parse_copy(span_of_buffer(&text), &cut_short);
			if (!object)
				continue;
			taken++;
			print_value(&first, object);
			print_value(&second, parse_copy(span_of_buffer(&first), &cut_short));
			assert_string_equal(buffer_string(&first), buffer_string(&second));
		}
	}
	assert_true(taken > 500);
	buffer_release(&text);
	buffer_release(&first);
	buffer_release(&second);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_part_of_an_object_asks_for_more),
		cmocka_unit_test(what_is_not_json_is_refused),
		cmocka_unit_test(escapes_become_utf8),
		cmocka_unit_test(a_number_keeps_its_spelling_but_is_no_text),
		cmocka_unit_test(a_repeated_key_is_found_wherever_it_is),
		cmocka_unit_test(a_whole_file_is_one_object_and_an_error_has_its_line),
		cmocka_unit_test(a_line_that_is_one_edit_away_is_refused_or_read_steadily),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

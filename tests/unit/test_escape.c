#include "tests/support/unit.h"

#include "generators/base/text.h"
#include "generators/listing/parse.h"
#include "harness/report/escape.h"

typedef void escaper(struct buffer *out, const char *text);

static void assert_escapes(escaper *escape, const char *text, const char *expected)
{
	struct buffer out = { 0 };

	escape(&out, text);
	assert_string_equal(buffer_string(&out), expected);
	buffer_release(&out);
}

static void add_tap_string(struct buffer *out, const char *text)
{
	add_tap_text(out, span_of_string(text));
}

TEST(json_cannot_end_its_string_or_a_script)
{
	assert_escapes(add_json_string, "a\"b\\", "\"a\\\"b\\\\\"");
	assert_escapes(add_json_string, "</script><!--", "\"\\u003c/script>\\u003c!--\"");
	assert_escapes(add_json_string, "\n\xff\xc3\xa9", "\"\\\\x0a\\\\xff\xc3\xa9\"");
	assert_escapes(add_json_string, NULL, "null");
}

TEST(markup_has_no_tags_and_only_characters_that_xml_allows)
{
	assert_escapes(add_markup_text, "]]><a b=\"'&", "]]&gt;&lt;a b=&quot;&#39;&amp;");
	assert_escapes(add_markup_text, "\x1b\r\n\nb", "\\x1b\\x0d\n\nb");
	assert_escapes(add_markup_text, "\xef\xbf\xbf\xed\xa0\x80",
		       "\\xef\\xbf\\xbf\\xed\\xa0\\x80");
}

TEST(tap_has_no_directive_and_no_second_line)
{
	assert_escapes(add_tap_string, "a # SKIP\nok 2", "a \\x23 SKIP\\x0aok 2");
}

TEST(a_code_span_outlasts_its_backticks_and_stays_in_its_cell)
{
	assert_escapes(add_markdown_code, "*a* <b>", "`*a* <b>`");
	assert_escapes(add_markdown_code, "`a``", "``` `a`` ```");
	assert_escapes(add_markdown_code, "a\\|b\n", "`a\\\\x7cb\\x0a`");
	assert_escapes(add_markdown_code, "", "`  `");
}

TEST(a_fence_is_longer_than_any_inside)
{
	assert_escapes(add_markdown_block, "a|b", "```text\na|b\n```\n");
	assert_escapes(add_markdown_block, "````\n\r", "`````text\n````\n\\x0d\n`````\n");
}

TEST(our_reader_reads_back_any_two_bytes_as_their_printable_form)
{
	struct buffer json = { 0 }, expected = { 0 };
	struct error error = { 0 };
	struct arena arena = { 0 };

	for (unsigned first = 1; first < 256; first++) {
		struct value *object;
		char text[2 * 255 + 1] = { 0 };

		for (size_t second = 1; second < 256; second++) {
			text[2 * second - 2] = (char)first;
			text[2 * second - 1] = (char)second;
		}
		json.size = expected.size = 0;
		buffer_add_string(&json, "{\"text\":");
		add_json_string(&json, text);
		buffer_add_char(&json, '}');
		buffer_add_printable(&expected, span_of_string(text));
		object = parse_object(span_of_buffer(&json), &arena, &error);
		assert_ok(object, &error);
		assert_string_equal(value_string_of(object, "text"), buffer_string(&expected));
	}
	arena_release(&arena);
	buffer_release(&json);
	buffer_release(&expected);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(json_cannot_end_its_string_or_a_script),
		cmocka_unit_test(markup_has_no_tags_and_only_characters_that_xml_allows),
		cmocka_unit_test(tap_has_no_directive_and_no_second_line),
		cmocka_unit_test(a_code_span_outlasts_its_backticks_and_stays_in_its_cell),
		cmocka_unit_test(a_fence_is_longer_than_any_inside),
		cmocka_unit_test(our_reader_reads_back_any_two_bytes_as_their_printable_form),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

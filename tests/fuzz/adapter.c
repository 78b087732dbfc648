/*
 * What tools print, through their adapters to the judge. The first byte chooses the
 * parser. The parts after it are the name of a case, and the text.
 */
#include <stdlib.h>

#include "generators/base/staging.h"
#include "generators/listing/parse.h"
#include "harness/decoders/go-perf/go_perf.h"
#include "harness/decoders/perf/routes.h"
#include "harness/decoders/profile/profile.h"
#include "harness/decoders/quipper/quipper.h"
#include "tests/fuzz/fuzz.h"

/* As perf prints an attr of all ones, in short. */
static const struct value *vocabulary(void)
{
	static const char text[] = "{\"size\":1,\"type\":1,\"config\":1,\"pinned\":1,"
				   "\"sample_type\":\"0xffffff\",\"read_format\":31}";
	static struct arena arena;
	static const struct value *known;
	struct error error;

	if (!known)
		known = parse_object(span_of_string(text), &arena, &error);
	return known;
}

static void hand_over(struct listing *lines, struct judge *judge)
{
	for (size_t i = 0; i < lines->count; i++)
		judge_take_line(judge, lines->lines[i]);
	listing_release(lines);
}

static bool take_evlist_line(void *attrs, struct span line)
{
	parse_evlist_line(line, attrs);
	return true;
}

/* Two parts: from `perf evlist -v`, and from `perf script -D`. */
static void play_perf_events(struct span output, struct judge *judge, struct script_setup setup)
{
	struct script_findings findings;
	struct listing attrs = { 0 };
	struct script_reader *script;

	for_each_line(next_part(&output), take_evlist_line, &attrs);
	for (size_t i = 0; i < attrs.count; i++)
		complete_attr(&attrs.arena, attrs.lines[i], vocabulary());
	setup.attrs = &attrs;
	setup.take_line = judge_take_line;
	setup.context = judge;
	script = script_new(&setup);
	for_each_line(output, script_take, script);
	script_end(script, true, &findings);
	require_printable(span_of_string(findings.fault), "a fault");
	hand_over(&attrs, judge);
}

static void play_perf_script(struct span output, struct judge *judge)
{
	play_perf_events(output, judge, (struct script_setup){ 0 });
}

static void play_perf_plugin(struct span output, struct judge *judge)
{
	play_perf_events(output, judge, (struct script_setup){ .plugin = true });
}

static void play_perf_stats(struct span output, struct judge *judge)
{
	play_perf_events(output, judge, (struct script_setup){ .stats = true });
}

static void play_perf_header(struct span output, struct judge *judge)
{
	struct listing features = { 0 };

	parse_header(output, vocabulary(), &features);
	hand_over(&features, judge);
}

static void play_quipper(struct span output, struct judge *judge)
{
	struct quipper_parser parser = { .translation = { .take_line = judge_take_line,
							  .context = judge } };

	for_each_line(output, quipper_take_text, &parser);
	if (!*parser.translation.fault)
		quipper_finish(&parser);
	require_printable(span_of_string(parser.translation.fault), "a fault");
	quipper_release(&parser);
}

static void play_go_perf(struct span output, struct judge *judge)
{
	struct go_perf_parser parser = { .translation = { .take_line = judge_take_line,
							  .context = judge } };

	for_each_line(output, go_perf_take_text, &parser);
	if (!*parser.translation.fault)
		go_perf_finish(&parser);
	require_printable(span_of_string(parser.translation.fault), "a fault");
	go_perf_release(&parser);
}

static void play_profile(struct span output, struct judge *judge, profile_parser *parse)
{
	struct translation translation = { 0 };
	struct value *line = value_new_line(&translation.arena, "profile");

	if (parse(&translation, output, line))
		judge_take_line(judge, line);
	require_printable(span_of_string(translation.fault), "a fault");
	arena_release(&translation.arena);
}

static void play_llvm_profgen(struct span output, struct judge *judge)
{
	play_profile(output, judge, parse_llvm_profgen);
}

static void play_perf2bolt(struct span output, struct judge *judge)
{
	play_profile(output, judge, parse_perf2bolt);
}

static void play_sample_merger(struct span output, struct judge *judge)
{
	play_profile(output, judge, parse_sample_merger);
}

static const struct {
	uint8_t letter;
	performance *perform;
} parsers[] = {
	{ 's', play_perf_script },  { 'p', play_perf_plugin }, { 't', play_perf_stats },
	{ 'h', play_perf_header },  { 'q', play_quipper },     { 'g', play_go_perf },
	{ 'L', play_llvm_profgen }, { 'P', play_perf2bolt },   { 'S', play_sample_merger },
};

/* Made once, and kept. Any other name stands for the first case. */
static const struct expected_lines *twin_named(struct span name)
{
	static struct expected_lines *twins;
	size_t count, index = 0;
	const struct test_case *cases = suite_cases(&count);
	struct generation generation = { .path = "twin.data", .order = ORDER_LE };
	struct error error = { 0 };
	struct loaded_case loaded;

	if (!twins)
		twins = xcalloc(count, sizeof(*twins));
	for (size_t i = 0; i < count && !index; i++)
		if (cases[i].committed && span_equal(name, span_of_string(cases[i].name)))
			index = i;
	generation.expected = &twins[index];
	if (!twins[index].count) {
		require(case_load(&cases[index], &loaded, &error) &&
				generate(&loaded.listing, &generation, &error),
			"%s", error.message);
		case_release(&loaded);
		remove_tree(generation.path);
	}
	return generation.expected;
}

void fuzz_adapter(struct span input)
{
	for (size_t i = 0; input.size && i < ARRAY_SIZE(parsers); i++) {
		struct span rest = { input.bytes + 1, input.size - 1 };

		if (input.bytes[0] == parsers[i].letter) {
			const struct expected_lines *twin = twin_named(next_part(&rest));

			hold_trial(twin, EXPECT_VALUES, parsers[i].perform, rest);
		}
	}
}

/* The order of the records: in the stream, and in time. */
#include "tests/census/census.h"

static const char *sort_of(const struct value *line)
{
	if (value_has_kind(line, "attr"))
		return "an attr";
	return value_has_kind(line, "feature") ? "a feature" : "a record";
}

static void note_stream(struct census *census, const struct value *line)
{
	struct order *order = &census->order;
	const char *mode = census->source.form.mode == MODE_PIPE ? "pipe" : "file";
	const char *sort = sort_of(line);

	NOTE(census, !order->previous, "%s: the records start with %s", mode, sort);
	NOTE(census, order->previous && order->previous != sort, "%s: %s after %s", mode, sort,
	     order->previous);
	order->previous = sort;
	if (!value_has_kind(line, "feature"))
		return;
	order->has_feature_record = true;
	order->has_end_mark |= !strcmp(value_string_of(line, "name"), "end_mark");
}

/*
 * perf sorts in rounds, and trusts that no record is older than the end of the round
 * before last.
 */
static void note_time(struct census *census, const struct value *holder, bool sample)
{
	struct order *order = &census->order;
	uint64_t time = value_number_of(holder, "time"), cpu = value_number_of(holder, "cpu");

	if (!time) {
		NOTE(census, value_member(holder, "time") && order->latest,
		     "time: 0, after records that have one");
		return;
	}
	if (sample && order->has_sample) {
		bool back = time < order->time_of_sample;

		NOTE(census, back, "time: a sample is older than the one before");
		NOTE(census, back && cpu != order->cpu_of_sample, "time: goes back between CPUs");
		NOTE(census, back && value_member(holder, "cpu") && cpu == order->cpu_of_sample,
		     "time: goes back on one CPU");
		NOTE(census, time == order->time_of_sample, "time: two samples have the same");
	}
	NOTE(census, !sample && time < order->time_of_sample,
	     "time: a record is older than a sample before it");
	NOTE(census, time < order->round_end, "time: goes back past the end of a round");
	NOTE(census, time < order->earlier_round_end, "time: goes back past two ends of rounds");
	order->latest = MAX(order->latest, time);
	if (sample) {
		order->time_of_sample = time;
		order->cpu_of_sample = cpu;
	}
}

static void note_round(struct census *census)
{
	struct order *order = &census->order;

	NOTE(census, order->has_round, "rounds: several");
	NOTE(census, order->has_round && order->latest == order->round_end,
	     "rounds: one brings no later time");
	order->has_round = true;
	order->earlier_round_end = order->round_end;
	order->round_end = order->latest;
}

void note_order(struct census *census, const struct line *line)
{
	const struct value *value = line->value;
	bool sample = value_has_kind(value, "sample");
	bool map = value_has_kind(value, "mmap") || value_has_kind(value, "mmap2");
	struct order *order = &census->order;

	note_stream(census, value);
	note_time(census, sample ? value : value_member(value, "sample_id"), sample);
	if (value_has_kind(value, "finished_round"))
		note_round(census);
	NOTE(census, map && order->has_sample, "order: a map after a sample");
	NOTE(census, line->origin.part && !sample, "dir: a data.N holds more than samples");
	NOTE(census, order->packed && !line->origin.packed,
	     "order: a plain record after compressed ones");
	NOTE(census, order->has_packed && !order->packed && line->origin.packed,
	     "order: compressed records go on after a plain one");
	order->packed = line->origin.packed;
	order->has_packed |= order->packed;
	order->has_sample |= sample;
}

void note_end(struct census *census)
{
	const struct order *order = &census->order;

	NOTE(census, !order->has_sample, "order: no samples");
	NOTE(census, order->has_sample && !order->has_round, "rounds: none");
	NOTE(census, order->has_round && order->latest > order->round_end,
	     "rounds: records after the last");
	NOTE(census, order->has_feature_record && !order->has_end_mark,
	     "pipe: features without an end mark");
}

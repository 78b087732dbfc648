#include "harness/analysis/answer.h"

#include "harness/diagnose/circumstances.h"
#include "suite/moved.h"

enum {
	KEYS_MOST = 6
};

/* A field is of the topic with the longest key that covers it, or else of the last. */
static const struct {
	const char *name, *keys[KEYS_MOST + 1];
} topics[TOPIC_COUNT] = {
	[TOPIC_SAMPLES] = { "samples", { "sample" } },
	[TOPIC_BRANCH_STACKS] = { "branch stacks", { "sample.branches", "sample.hw_idx" } },
	[TOPIC_BRANCH_COUNTERS] = { "branch counters",
				    { "sample.branches.counters",
				      "sample.branches.counter_word" } },
	[TOPIC_COUNTS] = { "counter values",
			   { "sample.read", "read", "stat", "stat_round", "stat_config" } },
	[TOPIC_CALL_CHAINS] = { "call chains", { "sample.callchain", "callchain_deferred.ips" } },
	[TOPIC_REGISTERS] = { "registers and stacks",
			      { "sample.regs_user", "sample.regs_intr", "sample.stack_user" } },
	[TOPIC_TRACEPOINTS] = { "tracepoints", { "sample.fields", "sample.printed" } },
	[TOPIC_HARDWARE_TRACES] = { "hardware traces",
				    { "auxtrace.data", "auxtrace.s390_sampling",
				      "auxtrace.dispatch_log", "auxtrace.spe_branches" } },
	[TOPIC_TASKS] = { "mappings and tasks",
			  { "mmap", "mmap2", "comm", "fork", "exit", "switch" } },
	[TOPIC_SETTINGS] = { "settings and header", { "attr", "feature" } },
	[TOPIC_OTHER_RECORDS] = { "other records", { NULL } },
};

const char *topic_name(enum topic topic)
{
	return topics[topic].name;
}

static enum topic topic_of(const char *field)
{
	enum topic best = TOPIC_OTHER_RECORDS;
	size_t longest = 0;

	for (enum topic topic = 0; topic < TOPIC_COUNT; topic++) {
		for (const char *const *key = topics[topic].keys; *key; key++) {
			if (strlen(*key) > longest && path_covers(*key, field)) {
				longest = strlen(*key);
				best = topic;
			}
		}
	}
	return best;
}

static unsigned topics_in_focus(const struct case_result *result)
{
	unsigned set = 0;

	for (size_t i = 0; i < result->focus.count; i++)
		set |= 1U << topic_of(result->focus.words[i]);
	return set;
}

enum byte_order situation_order(const struct results *run, enum situation situation)
{
	return situation < FOREIGN_FILE ? run->native : other_order(run->native);
}

static enum situation situation_of(const struct results *run, const struct case_result *result,
				   enum byte_order order)
{
	bool piped = result->circumstances >> IN_PIPE & 1;

	if (order == run->native)
		return piped ? NATIVE_PIPE : NATIVE_FILE;
	return piped ? FOREIGN_PIPE : FOREIGN_FILE;
}

static bool is_everyday(const struct case_result *result)
{
	return !result->damaged && result->level == LEVEL_REAL;
}

/* NULL if the file fails as a whole: it is refused, say, or loses samples, or prints otherwise. */
static const char *wrong_field(const struct failure *failure)
{
	const char *field = failure->miss ? failure->miss->field : NULL;

	return field && strcmp(field, OUTPUT_FIELD) != 0 && strcmp(field, "sample") != 0 ? field :
											   NULL;
}

/*
 * A refusal of a case that is about many things need not be due to any of them, so it counts
 * against reading samples at all, and against the others only where nothing speaks for them.
 */
static unsigned topics_failed(const struct answer *answer, const struct failure *failure)
{
	enum situation situation = situation_of(answer->run, failure->result, failure->order);
	unsigned focus = topics_in_focus(failure->result), set = 1U << TOPIC_SAMPLES;
	bool is_narrow = focus && !(focus & (focus - 1));
	const char *field = wrong_field(failure);

	if (!is_everyday(failure->result) || !file_has_failed(failure_file(failure)))
		return 0;
	if (field && topic_of(field) != TOPIC_SAMPLES)
		return 1U << topic_of(field);
	/* A sample's other fields are misread when the one under test is not stepped over. */
	if (field)
		return is_narrow ? set | focus : set;
	if (is_narrow)
		return focus;
	for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
		if (!answer->cells[topic][situation].passed)
			set |= focus & 1U << topic;
	return set;
}

static bool fails_cell(const struct answer *answer, const struct failure *failure, enum topic topic,
		       enum situation situation)
{
	return situation_of(answer->run, failure->result, failure->order) == situation &&
	       topics_failed(answer, failure) >> topic & 1;
}

static unsigned topics_failed_by_file(const struct answer *answer, struct failure failure)
{
	const struct file_result *file = failure_file(&failure);
	unsigned set = file->miss_count ? 0 : topics_failed(answer, &failure);

	for (size_t i = 0; i < file->miss_count; i++) {
		failure.miss = &file->misses[i];
		set |= topics_failed(answer, &failure);
	}
	return set;
}

static void count_file(struct answer *answer, struct failure file, bool passes)
{
	enum situation situation = situation_of(answer->run, file.result, file.order);
	unsigned focus = topics_in_focus(file.result);
	unsigned failed = passes ? 0 : topics_failed_by_file(answer, file);

	for (enum topic topic = 0; topic < TOPIC_COUNT; topic++) {
		struct answer_cell *cell = &answer->cells[topic][situation];

		if (failed >> topic & 1)
			cell->failed++;
		else if (focus >> topic & 1)
			++*(passes ? &cell->passed : &cell->unshown);
		if (cell->failed || cell->passed)
			cell->standing = cell->failed ? STANDING_WRONG : STANDING_RIGHT;
	}
}

/* A pass in which nothing was compared, as when a refusal was due, shows no reading. */
static bool is_read_rightly(const struct file_result *file)
{
	return file->verdict == VERDICT_PASS && file->compared;
}

static void count_files(struct answer *answer, bool passes)
{
	for (size_t i = 0; i < answer->run->case_count; i++) {
		const struct case_result *result = &answer->run->cases[i];

		for_each_order(order)
			if (is_everyday(result) && result->files[order].selected &&
			    is_read_rightly(&result->files[order]) == passes)
				count_file(answer, (struct failure){ result, order, NULL }, passes);
	}
}

/* For each cell, how much of it a finding fails. A recording outweighs all generated files. */
static void weigh(const struct answer *answer, const struct finding *finding,
		  size_t weights[TOPIC_COUNT][SITUATION_COUNT])
{
	const struct file_result *last[TOPIC_COUNT] = { 0 };

	for (size_t i = 0; i < finding->failure_count; i++) {
		const struct failure *failure = &finding->failures[i];
		enum situation situation =
			situation_of(answer->run, failure->result, failure->order);
		unsigned set = topics_failed(answer, failure);

		for (enum topic topic = 0; topic < TOPIC_COUNT; topic++) {
			if (!(set >> topic & 1) || last[topic] == failure_file(failure))
				continue;
			last[topic] = failure_file(failure);
			weights[topic][situation] +=
				is_recording(failure->result) ? answer->run->case_count : 1;
		}
	}
}

/* Returns how many findings fail some cell. */
static size_t choose_leads(struct answer *answer, const struct findings *findings)
{
	size_t heaviest[TOPIC_COUNT][SITUATION_COUNT] = { 0 }, count = 0;

	for (size_t i = 0; i < findings->count; i++) {
		size_t weights[TOPIC_COUNT][SITUATION_COUNT] = { 0 }, total = 0;

		weigh(answer, &findings->list[i], weights);
		for (enum topic topic = 0; topic < TOPIC_COUNT; topic++) {
			for (enum situation at = 0; at < SITUATION_COUNT; at++) {
				total += weights[topic][at];
				if (weights[topic][at] <= heaviest[topic][at])
					continue;
				heaviest[topic][at] = weights[topic][at];
				answer->cells[topic][at].lead = &findings->list[i];
			}
		}
		count += total > 0;
	}
	return count;
}

/* Whether files in that situation have this field wrong, and no more of them pass on it. */
static bool is_misread_in(const struct results *run, enum situation situation, const char *field)
{
	enum byte_order order = situation_order(run, situation);
	size_t wrong = 0, right = 0;

	for (const struct case_result *result = run->cases; result < run->cases + run->case_count;
	     result++) {
		/* A case that is also stored in other ways must not vote several times. */
		if (!is_everyday(result) || situation_of(run, result, order) != situation ||
		    !span_equal(plain_area(result->name), case_area(result)))
			continue;
		wrong += file_miss(&result->files[order], field) != NULL;
		right += is_read_rightly(&result->files[order]) &&
			 focus_meets(result, span_of_string(field));
	}
	return wrong && wrong >= right;
}

static bool is_seen_in(const struct results *run, const struct finding *finding,
		       enum situation situation)
{
	for (size_t i = 0; i < finding->failure_count; i++)
		if (situation_of(run, finding->failures[i].result, finding->failures[i].order) ==
		    situation)
			return true;
	return false;
}

/* A pipe stream has no twin that is a file, so the files of its topic have to speak for it. */
static bool is_right_in_files(const struct answer *answer, const struct failure *failure,
			      enum topic topic, enum situation files)
{
	const struct answer_cell *cell = &answer->cells[topic][files];
	const char *field = wrong_field(failure);

	return cell->passed > cell->failed && !(field && is_misread_in(answer->run, files, field));
}

static bool is_right_in_native_twin(const struct results *run, const struct failure *failure)
{
	const struct file_result *twin = &failure->result->files[run->native];
	const char *field = wrong_field(failure);

	if (is_read_rightly(twin))
		return true;
	for (size_t i = 0; field && i < twin->unseen.count; i++)
		if (path_covers(twin->unseen.words[i], field))
			return false;
	return field && twin->compared && !file_miss(twin, field) &&
	       !file_has_miss_around(twin, field);
}

/*
 * A way round leads to a situation in which the finding is never seen. Other defects may hide the
 * outcome there, so most failures must be seen to come right: in a file, most of each topic's.
 */
static void try_file(const struct answer *answer, struct pitfall *pitfall, enum topic topic,
		     enum situation situation)
{
	enum situation files = situation < FOREIGN_FILE ? NATIVE_FILE : FOREIGN_FILE;
	size_t all = 0, right = 0;

	for (size_t i = 0; i < pitfall->finding->failure_count; i++) {
		const struct failure *failure = &pitfall->finding->failures[i];

		if (!fails_cell(answer, failure, topic, situation))
			continue;
		all++;
		right += is_right_in_files(answer, failure, topic, files);
	}
	pitfall->file_avoids_it &=
		2 * right > all && !is_seen_in(answer->run, pitfall->finding, files);
}

static bool is_in_pitfall(const struct answer *answer, const struct pitfall *pitfall,
			  const struct failure *failure)
{
	return topics_failed(answer, failure) &
	       pitfall->topics[situation_of(answer->run, failure->result, failure->order)];
}

/* It also chooses the example, the best of which has nothing else wrong with it. */
static void try_converting(const struct answer *answer, struct pitfall *pitfall)
{
	const struct results *run = answer->run;
	size_t all = 0, right = 0;

	for (size_t i = 0; i < pitfall->finding->failure_count; i++) {
		const struct failure *failure = &pitfall->finding->failures[i];

		if (!is_in_pitfall(answer, pitfall, failure))
			continue;
		if (!all++ || (!is_read_rightly(&pitfall->example.result->files[run->native]) &&
			       is_read_rightly(&failure->result->files[run->native])))
			pitfall->example = *failure;
		/* `convert` makes the native twin, but leaves a hardware's own data as it is. */
		right += is_right_in_native_twin(run, failure) &&
			 !span_is(plain_area(failure->result->name), "payload");
	}
	pitfall->converting_avoids_it = 2 * right > all &&
					!is_seen_in(run, pitfall->finding, NATIVE_FILE) &&
					!is_seen_in(run, pitfall->finding, NATIVE_PIPE);
}

static void add_pitfall(struct answer *answer, const struct finding *finding)
{
	struct pitfall pitfall = { finding, .file_avoids_it = true };

	for (enum topic topic = 0; topic < TOPIC_COUNT; topic++) {
		for (enum situation situation = 0; situation < SITUATION_COUNT; situation++) {
			if (answer->cells[topic][situation].lead != finding)
				continue;
			pitfall.topics[situation] |= 1U << topic;
			try_file(answer, &pitfall, topic, situation);
		}
	}
	try_converting(answer, &pitfall);
	if (pitfall.example.result)
		answer->pitfalls[answer->pitfall_count++] = pitfall;
}

struct answer answer_of(const struct results *run, const struct findings *findings)
{
	struct answer answer = { .run = run };

	/* The passes come first, since what a refusal counts against depends on them. */
	count_files(&answer, true);
	count_files(&answer, false);
	answer.other_findings = choose_leads(&answer, findings);
	for (size_t i = 0; i < findings->count; i++)
		add_pitfall(&answer, &findings->list[i]);
	answer.other_findings -= answer.pitfall_count;
	return answer;
}

bool topic_is_tested(const struct answer *answer, enum topic topic)
{
	for (enum situation situation = 0; situation < SITUATION_COUNT; situation++)
		if (answer->cells[topic][situation].standing)
			return true;
	return false;
}

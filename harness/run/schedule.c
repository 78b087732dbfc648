#include "harness/run/schedule.h"

#include <pthread.h>
#include <sched.h>

#include "generators/base/interrupt.h"
#include "generators/base/text.h"
#include "harness/conditions/variant.h"
#include "harness/diagnose/circumstances.h"
#include "harness/diagnose/diagnose.h"
#include "harness/judge/twins.h"

enum {
	NAME_SIZE_LIMIT = 1000,
	/* The cases of a run share these, so a short run looks harder at each for a rare fault. */
	SPARE_RUNS = 64,
	MOST_SPARE_RUNS = 20,
	/* The plainest file shows once for the whole run whether a command is steady. */
	SPARE_RUNS_AT_START = 8,
};

/* What the workers share. Each owns the case that it took; the lock guards the rest. */
struct worker_pool {
	const struct schedule *schedule;
	struct results *results;
	pthread_mutex_t lock;
	size_t next, done, failed;
	struct error error; /* the first */
};

struct job {
	struct case_result *result;
	struct observations observations[ORDER_COUNT];
	bool runaway; /* in every order */
};

static char *printable_copy(const char *text)
{
	return text ? printable_excerpt(span_of_string(text), NAME_SIZE_LIMIT) : NULL;
}

static void name_build(struct results *results, const struct decoder *decoder)
{
	results->decoder =
		printable_copy(decoder->options->name ? decoder->options->name : decoder->name);
	results->decoder_version = printable_copy(decoder->version);
	results->tool = printable_copy(basename(decoder->program.path));
	results->notice = printable_copy(decoder->notice);
	results->release = decoder->release;
	results->target = xstrdup(decoder->program.target->name);
	results->target_stated = decoder->program.target_stated;
	results->native = decoder->program.target->encoding.order;
	results->emulator = printable_copy(decoder->program.emulator);
}

static void name_other_build(struct results *results, const struct decoder *decoder)
{
	SCOPED(results) other = { 0 };
	struct buffer title = { 0 };

	name_build(&other, decoder);
	results_add_title(&title, &other);
	results->other_build = buffer_detach(&title);
	results->other_native = other.native;
}

void results_name_decoder(struct results *results, const struct judging *judging)
{
	const struct decoder *decoder = judging->decoder;

	name_build(results, decoder);
	results->named = decoder->options->name;
	results->adapter = decoder->command.count ? NULL : printable_copy(decoder->name);
	words_add_all(&results->command, decoder->command.words);
	selection_list(&decoder->shows, key_root(), EDITION_LATEST, &results->shown);
	results->edition = suite_edition();
	if (judging->other_build)
		name_other_build(results, judging->other_build);
	if (judging->compares_twins || judging->other_build)
		results->authority = judging->compares_twins ? AUTHORITY_TWIN : AUTHORITY_BUILD;
}

/* Lets a merge see that shards were cut from the same cases and orders, and held to the same
 * fields. */
static void describe_whole(const struct schedule *schedule, struct results *results)
{
	const uint8_t skips[] = { schedule->skips[ORDER_LE], schedule->skips[ORDER_BE] };
	SCOPED(buffer) whole = { 0 };

	buffer_add(&whole, skips, sizeof(skips));
	if (schedule->judging)
		buffer_add(&whole, schedule->judging->decoder->shows.marks, key_count());
	for (size_t i = 0; i < schedule->case_count; i++)
		buffer_add(&whole, schedule->cases[i].name, strlen(schedule->cases[i].name) + 1);
	results->whole_digest = short_digest(span_of_buffer(&whole));
	results->whole_case_count = schedule->case_count;
}

/* Shards take turns, so that each gets its share of a slow area. */
void schedule_list_cases(const struct schedule *schedule, struct results *results)
{
	results->shard = schedule->shard;
	results->shard_count = schedule->shard_count;
	if (schedule->shard_count)
		describe_whole(schedule, results);
	for (size_t i = 0; i < schedule->case_count; i++) {
		struct case_result result = { .position = i,
					      .edition = schedule->cases[i].edition };

		if (schedule->shard_count && i % schedule->shard_count != schedule->shard - 1)
			continue;
		result.name = printable_copy(schedule->cases[i].name);
		for_each_order(order)
			result.files[order].selected = !schedule->skips[order];
		APPEND(results->cases, results->case_count) = result;
	}
}

/* Whether we had to stop the decoder on each file, for its time or for the size of its output. */
static bool ran_away(const struct trial *trial)
{
	for_each_order(order)
		if (!trial->skips[order] && trial->endings[order] != DECODER_TIMED_OUT &&
		    trial->endings[order] != DECODER_GARBLED)
			return false;
	return true;
}

/* For a trial that is not counted. */
static struct trial native_trial(struct judging *judging, const struct loaded_case *loaded)
{
	struct encoding native = judging->decoder->program.target->encoding;
	struct trial trial = { judging, loaded, .word = native.word };

	trial.skips[other_order(native.order)] = true;
	return trial;
}

/* Whether a failure might still turn out to depend on the byte order or the word size. */
static bool wants_native_trial(const struct schedule *schedule, const struct job *job)
{
	struct encoding native = schedule->judging->decoder->program.target->encoding;
	unsigned word = job->result->circumstances & 1U << FROM_32_BITS ? 32 : 64;

	if (job->result->damaged || job->runaway || interrupted() ||
	    (word == native.word && !schedule->skips[native.order]))
		return false;
	for_each_order(order)
		if (job->result->files[order].failure_class > CLASS_BYTE_ORDER)
			return true;
	return false;
}

/* The twins alone cannot show that the word size decides, nor anything if only one is judged. */
static void classify(const struct worker_pool *pool, const struct loaded_case *loaded,
		     struct job *job)
{
	SCOPED(trial) trial = native_trial(pool->schedule->judging, loaded);
	/* A listing may hold a value that the other word size has no room for. */
	struct error unwritable = { 0 };

	settle_classes(job->result, pool->results, NULL);
	if (wants_native_trial(pool->schedule, job) && trial_run(&trial, &unwritable))
		settle_classes(job->result, pool->results, &trial.files[pool->results->native]);
}

/* The path of the first kind of record, or the first feature, that is in the focus. */
static char *subject_of(const struct selection *focus)
{
	for_each_selected(field, focus)
		return xstrdup(key_line(field)->path);
	return NULL;
}

static void describe_case(struct case_result *result, const struct loaded_case *loaded)
{
	result->why = printable_copy(loaded->why);
	result->damaged = case_is_damaged(loaded);
	result->subject = subject_of(&loaded->focus);
	selection_list(&loaded->focus, key_root(), EDITION_LATEST, &result->focus);
	result->level = loaded->level;
	result->circumstances = circumstances_of(&loaded->listing);
}

static bool try_case(const struct worker_pool *pool, const struct loaded_case *loaded,
		     struct job *job, struct error *error)
{
	const struct schedule *schedule = pool->schedule;
	struct trial trial = {
		schedule->judging,
		loaded,
		.skips = { schedule->skips[ORDER_LE], schedule->skips[ORDER_BE] },
		.observations = job->observations,
		.warn = schedule->warn,
		.progress = schedule->recording_progress,
		.spare_runs = (unsigned)MIN(SPARE_RUNS / schedule->case_count, MOST_SPARE_RUNS),
	};
	bool ok = trial_run(&trial, error);

	describe_case(job->result, loaded);
	job->result->since = trial.since;
	job->runaway = ran_away(&trial);
	for_each_order(order)
		job->result->files[order] = trial.files[order];
	if (!ok)
		return fail_within(error, "%s", job->result->name);
	settle_dependence(job->result);
	classify(pool, loaded, job);
	return true;
}

static void finish_job(struct worker_pool *pool, struct job *job)
{
	const struct schedule *schedule = pool->schedule;
	bool failed = false;

	for_each_order(order) {
		failed |= file_fails_run(&job->result->files[order]);
		diagnosis_gather(pool->results, job->result, order, &job->observations[order]);
	}
	pool->done++;
	pool->failed += failed;
	if (schedule->progress)
		schedule->progress(pool->done, pool->results->case_count, pool->failed);
}

/* False when there is nothing more to do. */
static bool do_next_job(struct worker_pool *pool, struct job *job)
{
	SCOPED_BY(case_release) struct loaded_case loaded = { 0 };
	struct error error = { 0 };
	bool ok;

	*job = (struct job){ 0 };
	pthread_mutex_lock(&pool->lock);
	if (pool->next < pool->results->case_count && !pool->error.status && !interrupted())
		job->result = &pool->results->cases[pool->next++];
	pthread_mutex_unlock(&pool->lock);
	if (!job->result)
		return false;

	ok = case_load(&pool->schedule->cases[job->result->position], &loaded, &error) &&
	     try_case(pool, &loaded, job, &error);

	pthread_mutex_lock(&pool->lock);
	if (ok)
		finish_job(pool, job);
	else if (!pool->error.status && !interrupted())
		pool->error = error;
	pthread_mutex_unlock(&pool->lock);
	for_each_order(order)
		observations_release(&job->observations[order]);
	return ok;
}

static void *work(void *pool)
{
	struct job job;

	while (do_next_job(pool, &job))
		continue;
	return NULL;
}

static size_t usable_cpus(void)
{
	cpu_set_t cpus;

	return sched_getaffinity(0, sizeof(cpus), &cpus) ? 1 : (size_t)CPU_COUNT(&cpus);
}

/* This thread works too, so failing to start another only slows the run. */
static void work_in_parallel(struct worker_pool *pool)
{
	size_t wanted = pool->schedule->jobs ? pool->schedule->jobs : usable_cpus();
	size_t count = MIN(wanted, pool->results->case_count), started = 0;
	AUTO_FREE pthread_t *threads = xcalloc(count, sizeof(*threads));

	while (started + 1 < count && !pthread_create(&threads[started], NULL, work, pool))
		started++;
	work(pool);
	while (started)
		pthread_join(threads[--started], NULL);
}

/* A try on the plainest of files. A decoder that cannot start fails here, before any case. */
static bool preflight(const struct worker_pool *pool, struct file_result *result, bool *runaway,
		      struct error *error)
{
	SCOPED_BY(case_release) struct loaded_case plain = plain_case();
	struct trial trial = { pool->schedule->judging, &plain, .spare_runs = SPARE_RUNS_AT_START };
	enum byte_order native = pool->results->native;
	bool ok;

	trial.skips[other_order(native)] = true;
	ok = trial_run(&trial, error);
	*result = trial.files[native];
	*runaway = ran_away(&trial);
	return ok;
}

/* Whether every file went the way of the preflight, which yielded no value at all. */
static bool fails_throughout(const struct results *results, const struct file_result *plain)
{
	struct tally intact = results_tally(results, false), damaged = results_tally(results, true);
	size_t alike = intact.verdicts[plain->verdict];

	if (plain->verdict == VERDICT_REFUSED)
		alike += intact.unshown[UNSHOWN_UNSUPPORTED] + intact.unshown[UNSHOWN_MAY_REFUSE];
	return verdict_is_failure(plain->verdict) && plain->verdict != VERDICT_WRONG &&
	       alike == intact.total && damaged.verdicts[VERDICT_NOT_SHOWN] == damaged.total;
}

static struct stop stop_for(const struct file_result *plain, const char *extent)
{
	return (struct stop){ STOPPED_BY_DECODER, xasprintf("%s %s, even the plainest%s%s",
							    verdict_names[plain->verdict], extent,
							    plain->detail ? ": " : "",
							    plain->detail ? plain->detail : "") };
}

static void run_cases(struct worker_pool *pool, const struct file_result *plain, bool runaway)
{
	struct results *results = pool->results;
	struct job first;
	/* To wait out a decoder that always hangs would take hours. */
	bool hopeless = runaway && do_next_job(pool, &first) && first.runaway;

	if (!hopeless)
		work_in_parallel(pool);
	if (interrupted())
		results->stopped =
			(struct stop){ STOPPED_BY_INTERRUPT, xstrdup("the run was interrupted") };
	else if (hopeless)
		results->stopped = stop_for(plain, "on every file tried");
	else if (results->case_count && fails_throughout(results, plain))
		results->stopped = stop_for(plain, "on every file");
}

bool schedule_run(const struct schedule *schedule, struct results *results, struct error *error)
{
	struct worker_pool pool = { schedule, results, .lock = PTHREAD_MUTEX_INITIALIZER };
	SCOPED(file_result) plain = { 0 };
	bool runaway;

	schedule_list_cases(schedule, results);
	if (preflight(&pool, &plain, &runaway, &pool.error))
		run_cases(&pool, &plain, runaway);
	if (pool.error.status && !results->stopped.kind)
		results->stopped =
			(struct stop){ STOPPED_BY_SETUP, printable_copy(pool.error.message) };
	pthread_mutex_destroy(&pool.lock);
	if (pool.error.status)
		*error = pool.error;
	return !pool.error.status;
}

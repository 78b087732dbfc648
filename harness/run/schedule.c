#include "harness/run/schedule.h"

#include <pthread.h>
#include <sched.h>
#include <sha2.h>
#include <stdlib.h>

#include "generators/base/interrupt.h"
#include "generators/base/text.h"
#include "harness/diagnose/conditions.h"
#include "harness/diagnose/diagnose.h"
#include "harness/judge/twins.h"
#include "harness/run/orders.h"

enum {
	NAME_SIZE_LIMIT = 1000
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

void results_name_decoder(struct results *results, const struct decoder *decoder)
{
	results->decoder = printable_copy(decoder->name);
	results->decoder_version = printable_copy(decoder->version);
	results->tool = printable_copy(basename(decoder->program.path));
	results->notice = printable_copy(decoder->notice);
	results->release = decoder->release;
	results->target = xstrdup(decoder->program.target->name);
	results->target_stated = decoder->program.target_stated;
	results->native = decoder->program.target->encoding.order;
	results->emulator = printable_copy(decoder->program.emulator);
}

static void list_shown_fields(struct results *results, const struct decoder *decoder)
{
	struct words paths = { 0 };

	selection_list(&decoder->shows, key_root(), EDITION_LATEST, &paths);
	for (size_t i = 0; i < paths.count; i++)
		APPEND(results->shown, results->shown_count) = xstrdup(paths.words[i]);
	words_release(&paths);
}

/* Lets a merge see that shards were cut from the same cases and orders, and held to the same
 * fields. */
static void describe_whole(const struct schedule *schedule, struct results *results)
{
	const uint8_t skips[] = { schedule->skips[ORDER_LE], schedule->skips[ORDER_BE] };
	uint8_t digest[SHA256_DIGEST_LENGTH];
	SHA2_CTX context;

	SHA256Init(&context);
	SHA256Update(&context, skips, sizeof(skips));
	SHA256Update(&context, schedule->decoder->shows.marks, key_count());
	for (size_t i = 0; i < schedule->case_count; i++)
		SHA256Update(&context, (const uint8_t *)schedule->cases[i].name,
			     strlen(schedule->cases[i].name) + 1);
	SHA256Final(digest, &context);
	for (size_t i = 0; i < sizeof(results->whole_digest); i++)
		results->whole_digest = results->whole_digest << 8 | digest[i];
	results->whole_case_count = schedule->case_count;
}

/* Shards take turns, so that each gets its share of a slow area. */
static void list_cases(const struct schedule *schedule, struct results *results)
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

/* For a trial that is not counted. */
static bool try_one_order(struct trial *trial, const struct loaded_case *loaded,
			  enum byte_order order, struct error *error)
{
	struct trial trials[ORDER_COUNT] = { *trial, *trial };
	bool wanted[ORDER_COUNT] = { false }, ok;

	wanted[order] = true;
	ok = trials_of_case(trials, wanted, loaded, error);
	*trial = trials[order];
	return ok;
}

/* Whether a failure might still turn out to depend on the byte order or the word size. */
static bool wants_native_trial(const struct schedule *schedule, const struct job *job)
{
	struct encoding native = schedule->decoder->program.target->encoding;
	unsigned word = job->result->conditions & 1U << FROM_32_BITS ? 32 : 64;

	if (job->result->damaged || job->runaway || interrupted() ||
	    (word == native.word && !schedule->skips[native.order]))
		return false;
	for_each_order(order)
		if (job->result->files[order].failure_class > CLASS_BYTE_ORDER)
			return true;
	return false;
}

/* The twins alone cannot show that the word size decides, nor anything if only one is judged. */
static void classify(const struct schedule *schedule, const struct loaded_case *loaded,
		     struct job *job)
{
	struct encoding native = schedule->decoder->program.target->encoding;
	struct trial trial = { .decoder = schedule->decoder, .word = native.word };
	/* A listing may hold a value that the other word size has no room for. */
	struct error unwritable = { 0 };

	settle_classes(job->result, schedule->decoder->release, NULL);
	if (wants_native_trial(schedule, job) &&
	    try_one_order(&trial, loaded, native.order, &unwritable))
		settle_classes(job->result, schedule->decoder->release, &trial.result);
	file_result_release(&trial.result);
}

/* The path of the first kind of record, or the first feature, that is in the focus. */
static char *subject_of(const struct selection *focus)
{
	for (size_t i = 0; i < key_count(); i++)
		if (key_is_field(key_at(i)) && selection_of(focus, key_at(i)))
			return xstrdup(key_line(key_at(i))->path);
	return NULL;
}

static bool try_orders(const struct schedule *schedule, const struct loaded_case *loaded,
		       struct job *job, struct error *error)
{
	struct trial trials[ORDER_COUNT];
	bool wanted[ORDER_COUNT], ok;

	job->result->why = printable_copy(loaded->why);
	job->result->damaged = loaded->expect == EXPECT_REFUSE || case_has_damage(loaded);
	job->result->subject = subject_of(&loaded->focus);
	job->result->level = loaded->level;
	job->result->conditions = conditions_of(&loaded->listing);
	for_each_order(order) {
		wanted[order] = !schedule->skips[order];
		trials[order] = (struct trial){
			.decoder = schedule->decoder,
			.warn = schedule->warn,
			.progress = schedule->recording_progress,
			.observe = observations_add,
			.observer_context = &job->observations[order],
		};
	}
	ok = trials_of_case(trials, wanted, loaded, error);
	job->runaway = true;
	for_each_order(order) {
		job->result->files[order] = trials[order].result;
		job->result->since = MAX(job->result->since, trials[order].since);
		job->runaway &= trials[order].runaway || !wanted[order];
	}
	if (!ok)
		return fail_within(error, "%s", job->result->name);
	settle_dependence(job->result);
	classify(schedule, loaded, job);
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
	struct loaded_case loaded;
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
	     try_orders(pool->schedule, &loaded, job, &error);
	case_release(&loaded);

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
	pthread_t *threads = xcalloc(count, sizeof(*threads));

	while (started + 1 < count && !pthread_create(&threads[started], NULL, work, pool))
		started++;
	work(pool);
	while (started)
		pthread_join(threads[--started], NULL);
	free(threads);
}

/* A try on the plainest of files. A decoder that cannot start fails here, before any case. */
static bool preflight(struct trial *trial, struct error *error)
{
	struct loaded_case plain = { .expect = EXPECT_VALUES };
	struct value *file = listing_add(&plain.listing, "file");
	bool ok;

	value_add_number(&plain.listing.arena, file, "listing", LISTING_VERSION);
	value_add_number(&plain.listing.arena, file, "scaffold", 1);
	ok = selection_add(&plain.focus, "sample.ip", error) &&
	     try_one_order(trial, &plain, trial->decoder->program.target->encoding.order, error);
	case_release(&plain);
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

static void run_cases(struct worker_pool *pool, const struct trial *plain)
{
	struct results *results = pool->results;
	struct job first;
	/* To wait out a decoder that always hangs would take hours. */
	bool hopeless = plain->runaway && do_next_job(pool, &first) && first.runaway;

	if (!hopeless)
		work_in_parallel(pool);
	if (interrupted())
		results->stopped.kind = STOPPED_BY_INTERRUPT;
	else if (hopeless)
		results->stopped = stop_for(&plain->result, "on every file tried");
	else if (results->case_count && fails_throughout(results, &plain->result))
		results->stopped = stop_for(&plain->result, "on every file");
}

bool schedule_run(const struct schedule *schedule, struct results *results, struct error *error)
{
	struct worker_pool pool = { schedule, results, .lock = PTHREAD_MUTEX_INITIALIZER };
	struct trial plain = { .decoder = schedule->decoder };

	results_name_decoder(results, schedule->decoder);
	list_shown_fields(results, schedule->decoder);
	list_cases(schedule, results);
	if (preflight(&plain, &pool.error))
		run_cases(&pool, &plain);
	diagnose(results);
	file_result_release(&plain.result);
	pthread_mutex_destroy(&pool.lock);
	if (pool.error.status)
		*error = pool.error;
	return !pool.error.status;
}

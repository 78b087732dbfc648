#include "harness/run/schedule.h"

#include <pthread.h>
#include <sched.h>
#include <sha2.h>
#include <stdlib.h>

#include "generators/base/interrupt.h"
#include "generators/base/text.h"
#include "harness/diagnose/conditions.h"
#include "harness/diagnose/diagnose.h"
#include "harness/judge/misses.h"

enum {
	NAME_SIZE_LIMIT = 1000
};

/* What the workers share. Each owns the case that it took; the lock guards the rest. */
struct crew {
	const struct schedule *schedule;
	struct results *results;
	pthread_mutex_t lock;
	size_t next, done, failed;
	struct error error; /* the first */
};

struct job {
	struct case_result *result;
	struct evidence evidence[ORDER_COUNT];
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
	results->target = xstrdup(decoder->program.target->name);
	results->native = decoder->program.target->encoding.order;
	results->emulator = printable_copy(decoder->program.emulator);
}

/* Lets a merge see that shards were cut from the same cases and orders. */
static void describe_whole(const struct schedule *schedule, struct results *results)
{
	const uint8_t skips[] = { schedule->skips[ORDER_LE], schedule->skips[ORDER_BE] };
	uint8_t digest[SHA256_DIGEST_LENGTH];
	SHA2_CTX context;

	SHA256Init(&context);
	SHA256Update(&context, skips, sizeof(skips));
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
		struct case_result result = { .position = i };

		if (schedule->shard_count && i % schedule->shard_count != schedule->shard - 1)
			continue;
		result.name = printable_copy(schedule->cases[i].name);
		for_each_order(order)
			result.outcomes[order].selected = !schedule->skips[order];
		APPEND(results->cases, results->case_count) = result;
	}
}

static bool try_orders(const struct schedule *schedule, const struct loaded_case *loaded,
		       struct job *job, struct error *error)
{
	job->result->why = printable_copy(loaded->why);
	job->result->damaged = loaded->expect != EXPECT_VALUES;
	job->result->conditions = conditions_of(&loaded->listing);
	job->runaway = true;
	for_each_order(order) {
		struct trial trial = {
			.decoder = schedule->decoder,
			.warn = schedule->warn,
			.progress = schedule->recording_progress,
			.observe = evidence_add,
			.observer_context = &job->evidence[order],
		};
		bool ok;

		if (schedule->skips[order] || interrupted())
			continue;
		ok = trial_of_case(&trial, loaded, order, error);
		job->result->outcomes[order] = trial.outcome;
		job->runaway &= trial.runaway;
		if (!ok)
			return fail_within(error, "%s", job->result->name);
	}
	settle_dependence(job->result);
	return true;
}

static void finish_job(struct crew *crew, struct job *job)
{
	const struct schedule *schedule = crew->schedule;
	bool failed = false;

	for_each_order(order) {
		failed |= outcome_fails_run(&job->result->outcomes[order]);
		diagnosis_gather(crew->results, job->result, order, &job->evidence[order]);
	}
	crew->done++;
	crew->failed += failed;
	if (schedule->progress)
		schedule->progress(crew->done, crew->results->case_count, crew->failed);
}

/* False when there is nothing more to do. */
static bool do_next_job(struct crew *crew, struct job *job)
{
	struct loaded_case loaded;
	struct error error = { 0 };
	bool ok;

	*job = (struct job){ 0 };
	pthread_mutex_lock(&crew->lock);
	if (crew->next < crew->results->case_count && !crew->error.status && !interrupted())
		job->result = &crew->results->cases[crew->next++];
	pthread_mutex_unlock(&crew->lock);
	if (!job->result)
		return false;

	ok = case_load(&crew->schedule->cases[job->result->position], &loaded, &error) &&
	     try_orders(crew->schedule, &loaded, job, &error);
	case_release(&loaded);

	pthread_mutex_lock(&crew->lock);
	if (ok)
		finish_job(crew, job);
	else if (!crew->error.status && !interrupted())
		crew->error = error;
	pthread_mutex_unlock(&crew->lock);
	for_each_order(order)
		evidence_release(&job->evidence[order]);
	return ok;
}

static void *work(void *crew)
{
	struct job job;

	while (do_next_job(crew, &job))
		continue;
	return NULL;
}

static size_t usable_cpus(void)
{
	cpu_set_t cpus;

	return sched_getaffinity(0, sizeof(cpus), &cpus) ? 1 : (size_t)CPU_COUNT(&cpus);
}

/* This thread works too, so failing to start another only slows the run. */
static void work_in_parallel(struct crew *crew)
{
	size_t wanted = crew->schedule->jobs ? crew->schedule->jobs : usable_cpus();
	size_t count = MIN(wanted, crew->results->case_count), started = 0;
	pthread_t *threads = xcalloc(count, sizeof(*threads));

	while (started + 1 < count && !pthread_create(&threads[started], NULL, work, crew))
		started++;
	work(crew);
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
	     trial_of_case(trial, &plain, trial->decoder->program.target->encoding.order, error);
	case_release(&plain);
	return ok;
}

/* Whether every file went the way of the preflight, which yielded no value at all. */
static bool fails_throughout(const struct results *results, const struct outcome *plain)
{
	struct tally intact = results_tally(results, false), damaged = results_tally(results, true);

	return verdict_is_failure(plain->verdict) && plain->verdict != VERDICT_WRONG &&
	       intact.verdicts[plain->verdict] == intact.total &&
	       damaged.verdicts[VERDICT_NOT_SHOWN] == damaged.total;
}

static char *describe_uselessness(const char *extent, const struct outcome *plain)
{
	return xasprintf("%s %s, even the plainest%s%s", verdict_names[plain->verdict], extent,
			 plain->detail ? ": " : "", plain->detail ? plain->detail : "");
}

static void run_cases(struct crew *crew, const struct trial *plain)
{
	struct results *results = crew->results;
	struct job first;
	/* To wait out a decoder that always hangs would take hours. */
	bool hopeless = plain->runaway && do_next_job(crew, &first) && first.runaway;

	if (!hopeless)
		work_in_parallel(crew);
	if (interrupted())
		results->stopped = xstrdup(STOPPED_BY_INTERRUPT);
	else if (hopeless)
		results->stopped = describe_uselessness("on every file tried", &plain->outcome);
	else if (results->case_count && fails_throughout(results, &plain->outcome))
		results->stopped = describe_uselessness("on every file", &plain->outcome);
}

bool schedule_run(const struct schedule *schedule, struct results *results, struct error *error)
{
	struct crew crew = { schedule, results, .lock = PTHREAD_MUTEX_INITIALIZER };
	struct trial plain = { .decoder = schedule->decoder };

	results_name_decoder(results, schedule->decoder);
	list_cases(schedule, results);
	if (preflight(&plain, &crew.error))
		run_cases(&crew, &plain);
	diagnose(results);
	outcome_release(&plain.outcome);
	pthread_mutex_destroy(&crew.lock);
	if (crew.error.status)
		*error = crew.error;
	return !crew.error.status;
}

#include "harness/judge/twins.h"

#include "harness/process/complaint.h"

/* Whether the decoder got as far as this field, or the end of the file if `field` is NULL. */
static bool was_read(const struct file_result *file, const char *field)
{
	if (file->verdict == VERDICT_WRONG && field)
		return file_miss(file, field) || !file_has_miss_around(file, field);
	return !verdict_is_failure(file->verdict) && !file_is_excused_refusal(file);
}

static bool was_read_rightly(const struct file_result *file, const char *field)
{
	return file && was_read(file, field) && !(field && file_miss(file, field));
}

static enum dependence dependence_of_miss(const struct miss *miss, const struct file_result *twin)
{
	const struct miss *same = file_miss(twin, miss->field);

	if (!was_read(twin, miss->field))
		return DEPENDENCE_UNKNOWN;
	return same && same->digest == miss->digest ? ORDER_INDEPENDENT : ORDER_DEPENDENT;
}

/* The last line of a refusal is often the same whatever went wrong, so all of them count. */
bool end_with_same_words(const struct file_result *a, const struct file_result *b)
{
	if (a->verdict != b->verdict || a->unshown != b->unshown)
		return false;
	if (!verdict_is_failure(a->verdict))
		return true;
	if (a->errors.count != b->errors.count || !same_complaint(a->detail, b->detail))
		return false;
	for (size_t i = 0; i < a->errors.count; i++)
		if (!same_complaint(a->errors.words[i], b->errors.words[i]))
			return false;
	return true;
}

void settle_dependence(struct case_result *result)
{
	for_each_order(order) {
		struct file_result *file = &result->files[order];
		const struct file_result *twin = &result->files[other_order(order)];
		bool untried = twin->verdict == VERDICT_NOT_RUN ||
			       (result->damaged && twin->verdict == VERDICT_NOT_SHOWN);

		if (untried || !file_has_failed(file))
			continue;
		for (size_t i = 0; i < file->miss_count; i++)
			file->misses[i].dependence = dependence_of_miss(&file->misses[i], twin);
		if (!file->miss_count)
			file->dependence = !twin->miss_count && end_with_same_words(file, twin) ?
						   ORDER_INDEPENDENT :
						   ORDER_DEPENDENT;
	}
}

/* A decoder that reads one encoding of a file rightly knows its format, however new that is. */
static enum failure_class class_of(const struct case_result *result, unsigned release,
				   bool encoding_decides)
{
	if (result->damaged)
		return CLASS_DAMAGED;
	if (!encoding_decides && release && result->since > release)
		return CLASS_NEWER_FORMAT;
	if (result->level == LEVEL_THEORETICAL)
		return CLASS_THEORETICAL;
	return encoding_decides ? CLASS_BYTE_ORDER : CLASS_BOTH_ORDERS;
}

/* The decoder gets through the twin, or it is the native twin that ends in another way. */
static bool ends_by_byte_order(const struct file_result *file, const struct file_result *twin,
			       bool foreign)
{
	bool ends_apart =
		file->verdict != twin->verdict || !same_complaint(file->detail, twin->detail);

	return file->dependence == ORDER_DEPENDENT && file_has_failed(twin) &&
	       (twin->miss_count || (foreign && ends_apart));
}

void settle_classes(struct case_result *result, const struct results *run,
		    const struct file_result *native)
{
	/* What builds for two byte orders disagree on depends on the order of the host. */
	bool hosts_differ = run->other_build && run->other_native != run->native;

	for_each_order(order) {
		struct file_result *file = &result->files[order];
		const struct file_result *twin = &result->files[other_order(order)];

		if (!file_has_failed(file))
			continue;
		file->failure_class =
			class_of(result, run->release,
				 was_read_rightly(twin, NULL) || was_read_rightly(native, NULL) ||
					 ends_by_byte_order(file, twin, order != run->native) ||
					 (hosts_differ && file->expected_output));
		for (size_t i = 0; i < file->miss_count; i++) {
			struct miss *miss = &file->misses[i];

			miss->failure_class = class_of(
				result, run->release,
				was_read_rightly(twin, miss->field) ||
					was_read_rightly(native, miss->field) ||
					(hosts_differ && miss->authority == AUTHORITY_BUILD));
			file->failure_class = i ? MIN(file->failure_class, miss->failure_class) :
						  miss->failure_class;
		}
	}
}

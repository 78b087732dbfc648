/*
 * A plug-in for `perf script --dlfilter`. It prints each sample as perf has parsed
 * it, and each attr when it first meets it, as a line of a listing after a marker.
 *
 * It lives inside perf, so values are in the host's own layout and the compiler
 * picks the bitfields apart. The structures are declared here because a build
 * machine's headers are often older than the perf under test.
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "generators/format/abi.h"
#include "harness/decoders/perf/plugin.h"

/* One to a line would be a page. */
/* clang-format off */
#define ATTR_FLAGS(X) \
	X(disabled, 1) X(inherit, 1) X(pinned, 1) X(exclusive, 1) X(exclude_user, 1) \
	X(exclude_kernel, 1) X(exclude_hv, 1) X(exclude_idle, 1) X(mmap, 1) X(comm, 1) X(freq, 1) \
	X(inherit_stat, 1) X(enable_on_exec, 1) X(task, 1) X(watermark, 1) X(precise_ip, 2) \
	X(mmap_data, 1) X(sample_id_all, 1) X(exclude_host, 1) X(exclude_guest, 1) \
	X(exclude_callchain_kernel, 1) X(exclude_callchain_user, 1) X(mmap2, 1) X(comm_exec, 1) \
	X(use_clockid, 1) X(context_switch, 1) X(write_backward, 1) X(namespaces, 1) X(ksymbol, 1) \
	X(bpf_event, 1) X(aux_output, 1) X(cgroup, 1) X(text_poke, 1) X(build_id, 1) \
	X(inherit_thread, 1) X(remove_on_exec, 1) X(sigtrap, 1) X(defer_callchain, 1) \
	X(defer_output, 1)

#define BRANCH_FLAGS(X) \
	X(mispred, 1) X(predicted, 1) X(in_tx, 1) X(abort, 1) X(cycles, 16) X(type, 4) X(spec, 2) \
	X(new_type, 4) X(priv, 3) X(reserved, 31)
/* clang-format on */

#define DECLARE_FLAG(name, width) uint64_t name : width;

struct attr {
	uint32_t type, size;
	uint64_t config, sample_period, sample_type, read_format;
	ATTR_FLAGS(DECLARE_FLAG)
	uint64_t reserved_1 : 24;
	uint32_t wakeup_events, bp_type;
	uint64_t bp_addr, bp_len, branch_sample_type, sample_regs_user;
	uint32_t sample_stack_user, clockid;
	uint64_t sample_regs_intr;
	uint32_t aux_watermark;
	uint16_t sample_max_stack, reserved_2;
	uint32_t aux_sample_size;
	uint32_t aux_start_paused : 1, aux_pause : 1, aux_resume : 1, reserved_3 : 29;
	uint64_t sig_data, config3, config4;
};

struct branch {
	uint64_t from, to;
	BRANCH_FLAGS(DECLARE_FLAG)
};

/* What perf passes. It has only ever grown at the end. */
struct sample {
	uint32_t size;
	uint16_t ins_lat, p_stage_cyc;
	uint64_t ip;
	uint32_t pid, tid;
	uint64_t time, addr, id, stream_id, period, weight, transaction, instructions, cycles;
	uint32_t cpu, flags;
	uint64_t data_src, phys_addr, data_page_size, code_page_size, cgroup;
	uint8_t cpumode, addr_is_code;
	uint16_t misc;
	uint32_t raw_size;
	const uint8_t *raw;
	uint64_t branch_count;
	const struct branch *branches;
	uint64_t callchain_length;
	const uint64_t *callchain;
	const char *event;
};

/* perf copies a table of 128 functions here. We call only the seventh. */
struct {
	void (*before[6])(void);
	const struct attr *(*attr)(void *context);
	void (*after[121])(void);
} perf_dlfilter_fns;

int filter_event_early(void *data, const struct sample *sample, void *context);

static void print_number(const char *key, uint64_t number)
{
	printf(",\"%s\":%" PRIu64, key, number);
}

static void print_bytes(const char *key, const uint8_t *bytes, size_t size)
{
	printf(",\"%s\":\"", key);
	for (size_t i = 0; i < size; i++)
		printf("%02x", bytes[i]);
	putchar('"');
}

#define PRINT(object, member) print_number(#member, (object)->member)
#define PRINT_ATTR_FLAG(name, width) PRINT(attr, name);
#define PRINT_BRANCH_FLAG(name, width) PRINT(branch, name);

static void print_attr(const struct attr *attr, const char *name)
{
	printf(PLUGIN_MARKER "{\"kind\":\"attr\"");
	print_bytes("name", (const uint8_t *)name, strlen(name));
	PRINT(attr, type);
	PRINT(attr, size);
	PRINT(attr, config);
	PRINT(attr, sample_period);
	PRINT(attr, sample_type);
	PRINT(attr, read_format);
	ATTR_FLAGS(PRINT_ATTR_FLAG)
	/* perf rightly converts these bits as later flags of one bit each, and not as a number. */
	if (!attr->reserved_1)
		print_number("__reserved_1", 0);
	PRINT(attr, wakeup_events);
	PRINT(attr, bp_type);
	PRINT(attr, bp_addr);
	PRINT(attr, bp_len);
	PRINT(attr, branch_sample_type);
	PRINT(attr, sample_regs_user);
	PRINT(attr, sample_stack_user);
	PRINT(attr, clockid);
	PRINT(attr, sample_regs_intr);
	PRINT(attr, aux_watermark);
	PRINT(attr, sample_max_stack);
	print_number("__reserved_2", attr->reserved_2);
	PRINT(attr, aux_sample_size);
	print_number("aux_action", (uint64_t)attr->reserved_3 << 3 |
					   (uint64_t)attr->aux_resume << 2 |
					   (uint64_t)attr->aux_pause << 1 | attr->aux_start_paused);
	PRINT(attr, sig_data);
	/* An older perf's attr ends sooner, inside a larger structure. The adapter knows where. */
	print_number("config3", attr->size > offsetof(struct attr, config3) ? attr->config3 : 0);
	print_number("config4", attr->size > offsetof(struct attr, config4) ? attr->config4 : 0);
	puts("}");
}

static bool is_new(const struct attr *attr)
{
	static const void **seen;
	static size_t count;
	const void **longer;

	for (size_t i = 0; i < count; i++)
		if (seen[i] == attr)
			return false;
	longer = realloc(seen, (count + 1) * sizeof(*seen));
	if (!longer)
		return false;
	seen = longer;
	seen[count++] = attr;
	return true;
}

static void print_branches(const struct attr *attr, const struct sample *sample)
{
	/* perf passes a pointer into its own branch stack, where hw_idx comes just before. */
	if (attr->branch_sample_type & SAMPLE_BRANCH_HW_INDEX)
		print_number("hw_idx", (&sample->branches->from)[-1]);
	printf(",\"branches\":[");
	for (uint64_t i = 0; i < sample->branch_count; i++) {
		const struct branch *branch = &sample->branches[i];

		printf("%s{\"from\":%" PRIu64, i ? "," : "", branch->from);
		PRINT(branch, to);
		BRANCH_FLAGS(PRINT_BRANCH_FLAG)
		putchar('}');
	}
	putchar(']');
}

/* Only the payload of such an event has a call chain, and older perfs do not read it. */
static void print_off_cpu(const struct sample *sample)
{
	printf(",\"off_cpu\":{\"callchain\":[");
	for (uint64_t i = 0; i < sample->callchain_length; i++)
		printf("%s%" PRIu64, i ? "," : "", sample->callchain[i]);
	putchar(']');
	PRINT(sample, pid);
	PRINT(sample, tid);
	PRINT(sample, period);
	PRINT(sample, cgroup);
	putchar('}');
}

/* Only what `perf script -D` leaves out or rounds, and what tells samples apart. */
static void print_sample(const struct attr *attr, const struct sample *sample)
{
	const struct {
		uint64_t bit;
		const char *key;
		uint64_t number;
	} members[] = {
		{ SAMPLE_TID, "tid", sample->tid },
		{ SAMPLE_TIME, "time", sample->time },
		{ SAMPLE_ID, "id", sample->id },
		{ SAMPLE_IDENTIFIER, "identifier", sample->id },
		{ SAMPLE_STREAM_ID, "stream_id", sample->stream_id },
		{ SAMPLE_CGROUP, "cgroup", sample->cgroup },
		{ SAMPLE_DATA_PAGE_SIZE, "data_page_size", sample->data_page_size },
		{ SAMPLE_CODE_PAGE_SIZE, "code_page_size", sample->code_page_size },
	};

	printf(PLUGIN_MARKER "{\"kind\":\"sample\"");
	for (size_t i = 0; i < sizeof(members) / sizeof(members[0]); i++)
		if (attr->sample_type & members[i].bit)
			print_number(members[i].key, members[i].number);
	if (sample->raw)
		print_bytes("raw", sample->raw, sample->raw_size);
	if (sample->raw && sample->callchain && !strcmp(sample->event, OFF_CPU_EVENT))
		print_off_cpu(sample);
	/* It is no key of a listing, but nothing else tells it of a sample that perf has made. */
	if (!sample->time)
		PRINT(sample, cpumode);
	if (sample->branches)
		print_branches(attr, sample);
	puts("}");
}

int filter_event_early(void *data, const struct sample *sample, void *context)
{
	const struct attr *attr = perf_dlfilter_fns.attr(context);

	(void)data;
	if (is_new(attr))
		print_attr(attr, sample->event);
	print_sample(attr, sample);
	return 0; /* perf goes on to print the sample itself */
}

/*
 * The compiler as a witness. This program fills the kernel's own structs, one
 * bit at a time, and writes them out as they lie in memory. Beside each stream
 * it writes a listing of the values, from which our generator must make the
 * same bytes. It uses nothing of ours, and knows no width or offset.
 *
 *	witness DIRECTORY	writes PART.data and PART.jsonl for each part
 *	witness --keys		lists the keys that it vouches for
 *	witness --absent	lists the members that its header is too old to have
 */
#include "tests/witness/witness.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <sysexits.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* The pipe's framing is perf's, and not in the kernel's header. */
static const __u64 pipe_header[2] = { 0x32454c4946524550, sizeof(pipe_header) };
static const __u32 record_header_attr = 64, record_header_feature = 80;
static const __u64 feature_event_desc = 12;

FILE *data, *listing, *keys, *absent;

static void vouch(const char *key)
{
	fprintf(keys, "%s\n", key);
	if (!strncmp(key, "attr.", strlen("attr.")))
		fprintf(keys, "feature.event_desc.events.%s\n", key);
}

/*
 * Calls emit(&object, key, value) with each bit of the member set in turn. The
 * listing holds the value as an unsigned number.
 */
#define WALK(type, member, key, emit)               \
	for (unsigned bit = 0; bit < 64; bit++) {   \
		type object;                        \
                                                    \
		memset(&object, 0, sizeof(object)); \
		object.member = 1ULL << bit;        \
		if (!object.member)                 \
			break;                      \
		emit(&object, key, 1ULL << bit);    \
	}

#define WITNESS(type, member, path, emit)         \
	do {                                      \
		vouch(path "." #member);          \
		WALK(type, member, #member, emit) \
	} while (0)

void put_record(__u32 type, __u16 misc, const void *body, size_t size)
{
	struct perf_event_header header = { .type = type,
					    .misc = misc,
					    .size = sizeof(header) + size };

	fwrite(&header, sizeof(header), 1, data);
	fwrite(body, size, 1, data);
}

/* Writes the attr as a record, and again as the one event of the feature event_desc. */
static void put_attr(const void *attr, __u32 size, const char *key, const char *value)
{
	const struct {
		__u64 feature;
		__u32 count, attr_size;
	} before = { feature_event_desc, 1, size };
	const struct {
		__u32 id_count, name_size;
		char name[64];
	} after = { 0, sizeof(after.name), "" };
	const struct perf_event_header header = {
		.type = record_header_feature,
		.size = sizeof(header) + sizeof(before) + size + sizeof(after),
	};

	put_record(record_header_attr, 0, attr, size);
	fprintf(listing, "{\"kind\":\"attr\",\"size\":%u,\"%s\":\"%s\"}\n", size, key, value);
	fwrite(&header, sizeof(header), 1, data);
	fwrite(&before, sizeof(before), 1, data);
	fwrite(attr, size, 1, data);
	fwrite(&after, sizeof(after), 1, data);
	fprintf(listing,
		"{\"kind\":\"feature\",\"name\":\"event_desc\","
		"\"events\":[{\"attr\":{\"size\":%u,\"%s\":\"%s\"}}]}\n",
		size, key, value);
}

static void emit_attr(struct perf_event_attr *attr, const char *key, unsigned long long value)
{
	char text[sizeof("0x") + 16];

	attr->size = sizeof(*attr);
	snprintf(text, sizeof(text), "%#llx", value);
	put_attr(attr, attr->size, key, text);
}

void begin_samples(__u64 sample_type)
{
	struct perf_event_attr attr = { .sample_type = sample_type };

	emit_attr(&attr, "sample_type", sample_type);
}

#define ATTR(member) WITNESS(struct perf_event_attr, member, "attr", emit_attr)

#ifdef HAVE_config4
/* The tail of an attr that is too short for the members of 7.4 starts after config4. */
static void witness_attr_tail(void)
{
	const size_t at = offsetof(struct perf_event_attr, config4) + sizeof(__u64);
	const __u8 tail[] = { 1, 2, 3, 4, 5, 6, 7, 8 };
	struct perf_event_attr longer[2] = { { .size = at + sizeof(tail) } };

	memcpy((char *)longer + at, tail, sizeof(tail));
	vouch("attr.tail");
	put_attr(longer, longer->size, "tail", "0102030405060708");
}
#endif

static void witness_attr_members(void)
{
	vouch("attr.size");
	ATTR(type);
	ATTR(config);
	ATTR(sample_period);
	ATTR(sample_type);
	ATTR(read_format);
	ATTR(wakeup_events);
	ATTR(bp_type);
	ATTR(bp_addr);
	ATTR(bp_len);
	ATTR(branch_sample_type);
	ATTR(sample_regs_user);
	ATTR(sample_stack_user);
	ATTR(clockid);
	ATTR(sample_regs_intr);
	ATTR(aux_watermark);
	ATTR(sample_max_stack);
	ATTR(__reserved_2);
	ATTR(aux_sample_size);
	ATTR(sig_data);
#ifdef HAVE_config3
	ATTR(config3);
#else
	fputs("attr.config3\n", absent);
#endif
#ifdef HAVE_config4
	ATTR(config4);
	witness_attr_tail();
#else
	fputs("attr.config4\nattr.tail\n", absent);
#endif
#ifdef HAVE_sample_simd_regs_enabled
#define SIMD_MEMBER(member) ATTR(member)
#else
#define SIMD_MEMBER(member) fputs("attr." #member "\n", absent)
#endif
	SIMD_MEMBER(sample_simd_regs_enabled);
	SIMD_MEMBER(sample_simd_pred_reg_qwords);
	SIMD_MEMBER(sample_simd_vec_reg_qwords);
	SIMD_MEMBER(__reserved_4);
	SIMD_MEMBER(sample_simd_pred_reg_intr);
	SIMD_MEMBER(sample_simd_pred_reg_user);
	SIMD_MEMBER(sample_simd_vec_reg_intr);
	SIMD_MEMBER(sample_simd_vec_reg_user);
}

#ifdef HAVE_aux_start_paused
/* A listing has aux_action as one number, whose bits are the fields in declared order. */
static unsigned aux_action_bits;

static void emit_aux_action(struct perf_event_attr *attr, const char *key, unsigned long long value)
{
	(void)value;
	emit_attr(attr, key, 1ULL << aux_action_bits++);
}
#endif

static void witness_aux_action(void)
{
#ifdef HAVE_aux_start_paused
	vouch("attr.aux_action");
	WALK(struct perf_event_attr, aux_start_paused, "aux_action", emit_aux_action)
	WALK(struct perf_event_attr, aux_pause, "aux_action", emit_aux_action)
	WALK(struct perf_event_attr, aux_resume, "aux_action", emit_aux_action)
	WALK(struct perf_event_attr, __reserved_3, "aux_action", emit_aux_action)
#else
	fputs("attr.aux_action\n", absent);
#endif
}

static void witness_attr_flags(void)
{
	ATTR(disabled);
	ATTR(inherit);
	ATTR(pinned);
	ATTR(exclusive);
	ATTR(exclude_user);
	ATTR(exclude_kernel);
	ATTR(exclude_hv);
	ATTR(exclude_idle);
	ATTR(mmap);
	ATTR(comm);
	ATTR(freq);
	ATTR(inherit_stat);
	ATTR(enable_on_exec);
	ATTR(task);
	ATTR(watermark);
	ATTR(precise_ip);
	ATTR(mmap_data);
	ATTR(sample_id_all);
	ATTR(exclude_host);
	ATTR(exclude_guest);
	ATTR(exclude_callchain_kernel);
	ATTR(exclude_callchain_user);
	ATTR(mmap2);
	ATTR(comm_exec);
	ATTR(use_clockid);
	ATTR(context_switch);
	ATTR(write_backward);
	ATTR(namespaces);
	ATTR(ksymbol);
	ATTR(bpf_event);
	ATTR(aux_output);
	ATTR(cgroup);
	ATTR(text_poke);
	ATTR(build_id);
	ATTR(inherit_thread);
	ATTR(remove_on_exec);
	ATTR(sigtrap);
#ifdef HAVE_defer_callchain
	ATTR(defer_callchain);
	ATTR(defer_output);
	ATTR(__reserved_1);
#else
	/* An older __reserved_1 is wider, and so a different field. */
	fputs("attr.defer_callchain\nattr.defer_output\nattr.__reserved_1\n", absent);
#endif
	witness_aux_action();
}

static void emit_branch(const struct perf_branch_entry *entry, const char *key,
			unsigned long long value)
{
	struct {
		__u64 nr;
		struct perf_branch_entry entry;
	} stack = { 1, *entry };

	put_record(PERF_RECORD_SAMPLE, 0, &stack, sizeof(stack));
	fprintf(listing, "{\"kind\":\"sample\",\"branches\":[{\"%s\":\"%#llx\"}]}\n", key, value);
}

#define BRANCH(member) WITNESS(struct perf_branch_entry, member, "sample.branches", emit_branch)

/* perf's own header declares one more flag after priv. The compiler places it here too. */
struct perf_branch_flags {
	__u64 earlier : 33, not_taken : 1, reserved : 30;
};

static void emit_perf_flags(const struct perf_branch_flags *flags, const char *key,
			    unsigned long long value)
{
	const struct {
		__u64 nr, from, to;
		struct perf_branch_flags flags;
	} stack = { 1, 0, 0, *flags };

	put_record(PERF_RECORD_SAMPLE, 0, &stack, sizeof(stack));
	fprintf(listing, "{\"kind\":\"sample\",\"branches\":[{%s\"%s\":\"%#llx\"}]}\n",
		flags->not_taken ? "" : "\"not_taken\":0,", key, value);
}

static void witness_branch(void)
{
	begin_samples(PERF_SAMPLE_BRANCH_STACK);
	BRANCH(from);
	BRANCH(to);
	BRANCH(mispred);
	BRANCH(predicted);
	BRANCH(in_tx);
	BRANCH(abort);
	BRANCH(cycles);
	BRANCH(type);
	BRANCH(spec);
	BRANCH(new_type);
	BRANCH(priv);
	WITNESS(struct perf_branch_flags, not_taken, "sample.branches", emit_perf_flags);
	WITNESS(struct perf_branch_flags, reserved, "sample.branches", emit_perf_flags);
}

static void emit_header(const struct perf_event_header *header, const char *key,
			unsigned long long value)
{
	__u64 ip = 0;

	put_record(PERF_RECORD_SAMPLE, header->misc, &ip, sizeof(ip));
	fprintf(listing, "{\"kind\":\"sample\",\"%s\":\"%#llx\"}\n", key, value);
}

static void witness_header(void)
{
	begin_samples(PERF_SAMPLE_IP);
	WITNESS(struct perf_event_header, misc, "sample", emit_header);
}

static void emit_word(const void *word, const char *key, unsigned long long value)
{
	put_record(PERF_RECORD_SAMPLE, 0, word, sizeof(__u64));
	fprintf(listing, "{\"kind\":\"sample\",\"%s\":\"%#llx\"}\n", key, value);
}

static void witness_weight(void)
{
	begin_samples(PERF_SAMPLE_WEIGHT);
	vouch("sample.weight");
	WALK(union perf_sample_weight, full, "weight", emit_word)
}

static void emit_weight_part(const union perf_sample_weight *weight, const char *key,
			     unsigned long long value)
{
	put_record(PERF_RECORD_SAMPLE, 0, weight, sizeof(*weight));
	fprintf(listing, "{\"kind\":\"sample\",\"weight_struct\":{\"%s\":\"%#llx\"}}\n", key,
		value);
}

static void witness_weight_struct(void)
{
	begin_samples(PERF_SAMPLE_WEIGHT_STRUCT);
	WITNESS(union perf_sample_weight, var1_dw, "sample.weight_struct", emit_weight_part);
	WITNESS(union perf_sample_weight, var2_w, "sample.weight_struct", emit_weight_part);
	WITNESS(union perf_sample_weight, var3_w, "sample.weight_struct", emit_weight_part);
}

/* The bytes come from the bitfield, and the listed number from the header's shift for it. */
static void emit_data_src(const union perf_mem_data_src *source, unsigned shift,
			  unsigned long long value)
{
	emit_word(source, "data_src", value << shift);
}

#define DATA_SRC(member, shift) WALK(union perf_mem_data_src, member, shift, emit_data_src)

static void witness_data_src(void)
{
	begin_samples(PERF_SAMPLE_DATA_SRC);
	vouch("sample.data_src");
	DATA_SRC(val, 0)
	DATA_SRC(mem_op, PERF_MEM_OP_SHIFT)
	DATA_SRC(mem_lvl, PERF_MEM_LVL_SHIFT)
	DATA_SRC(mem_snoop, PERF_MEM_SNOOP_SHIFT)
	DATA_SRC(mem_lock, PERF_MEM_LOCK_SHIFT)
	DATA_SRC(mem_dtlb, PERF_MEM_TLB_SHIFT)
	DATA_SRC(mem_lvl_num, PERF_MEM_LVLNUM_SHIFT)
	DATA_SRC(mem_remote, PERF_MEM_REMOTE_SHIFT)
	DATA_SRC(mem_snoopx, PERF_MEM_SNOOPX_SHIFT)
	DATA_SRC(mem_blk, PERF_MEM_BLK_SHIFT)
	DATA_SRC(mem_hops, PERF_MEM_HOPS_SHIFT)
#ifdef PERF_MEM_REGION_SHIFT
	DATA_SRC(mem_region, PERF_MEM_REGION_SHIFT)
#else
	fputs("sample.data_src (mem_region)\n", absent);
#endif
}

static void emit_link(const struct perf_ns_link_info *link, const char *key,
		      unsigned long long value)
{
	struct {
		__u32 pid, tid;
		__u64 nr;
		struct perf_ns_link_info link;
	} body = { 0, 0, 1, *link };

	put_record(PERF_RECORD_NAMESPACES, 0, &body, sizeof(body));
	fprintf(listing, "{\"kind\":\"namespaces\",\"link_info\":[{\"%s\":\"%#llx\"}]}\n", key,
		value);
}

static void witness_namespaces(void)
{
	begin_samples(PERF_SAMPLE_IP);
	WITNESS(struct perf_ns_link_info, dev, "namespaces.link_info", emit_link);
	WITNESS(struct perf_ns_link_info, ino, "namespaces.link_info", emit_link);
}

static const struct part parts[] = {
	{ "attr-members", witness_attr_members },
	{ "attr-flags", witness_attr_flags },
	{ "branch", witness_branch },
	{ "header", witness_header },
	{ "weight", witness_weight },
	{ "weight-struct", witness_weight_struct },
	{ "data-src", witness_data_src },
	{ "namespaces", witness_namespaces },
	{ "perf-records", witness_perf_records },
	{ 0 },
};

/* With no directory, the output is dropped. */
static FILE *create(const char *directory, const char *name, const char *suffix)
{
	char path[4096] = "/dev/null";
	FILE *file;

	if (directory)
		snprintf(path, sizeof(path), "%s/%s.%s", directory, name, suffix);
	file = fopen(path, "w");
	if (!file) {
		perror(path);
		exit(EX_CANTCREAT);
	}
	return file;
}

static void finish(FILE *file)
{
	if (ferror(file) || fclose(file)) {
		perror("witness");
		exit(EX_IOERR);
	}
}

static void write_parts(const struct part *part, const char *directory)
{
	for (; part->name; part++) {
		data = create(directory, part->name, "data");
		listing = create(directory, part->name, "jsonl");
		fwrite(pipe_header, sizeof(pipe_header), 1, data);
		fputs("{\"kind\":\"file\",\"listing\":1,\"form\":{\"mode\":\"pipe\"}}\n", listing);
		part->witness();
		finish(data);
		finish(listing);
	}
}

int main(int argc, char **argv)
{
	bool list_keys = argc == 2 && !strcmp(argv[1], "--keys");
	bool list_absent = argc == 2 && !strcmp(argv[1], "--absent");
	const char *directory = argc == 2 && argv[1][0] != '-' ? argv[1] : NULL;

	if (!list_keys && !list_absent && !directory) {
		fputs("usage: witness DIRECTORY | --keys | --absent\n", stderr);
		return EX_USAGE;
	}
	keys = list_keys ? stdout : create(NULL, NULL, NULL);
	absent = list_absent ? stdout : create(NULL, NULL, NULL);
	write_parts(parts, directory);
	write_parts(payload_parts, directory);
	finish(keys);
	finish(absent);
	return 0;
}

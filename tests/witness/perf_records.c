/*
 * The part of the compiler witness that fills perf's own structs for records. Those are in
 * tools/lib/perf/include/perf/event.h, which only a kernel's source has.
 */
#include "tests/witness/witness.h"

#ifndef LIBPERF_EVENT_H

void witness_perf_records(void)
{
	fputs("the structs of perf's own event.h\n", absent);
}

#else

#include <stddef.h>

/* It would include the installed header, on top of the one that we have. */
#define _LINUX_PERF_EVENT_H
#include LIBPERF_EVENT_H

/* The record that each value is put into, its kind, and the members that select its shape. */
static union perf_event blank, event;
static const char *kind, *shape;

/* An apostrophe stands for a double quote. */
static void list(const char *text)
{
	for (; *text; text++)
		fputc(*text == '\'' ? '"' : *text, listing);
}

/* The listing has the value between `before` and `after`. */
static void emit(const char *before, const char *value, const char *after)
{
	fwrite(&event, event.header.size, 1, data);
	fprintf(listing, "{\"kind\":\"%s\",", kind);
	list(shape);
	list(before);
	fprintf(listing, "\"%s\"", value);
	list(after);
	list("}\n");
}

static void emit_bit(const char *before, unsigned bit, const char *after)
{
	char value[sizeof("0x") + 16];

	snprintf(value, sizeof(value), "%#llx", 1ULL << bit);
	emit(before, value, after);
}

static void vouch(const char *key)
{
	fprintf(keys, "%s.%s\n", kind, key);
}

/* `key` is the field, and `before` and `after` are the JSON around its value. */
#define NESTED(member, key, before, after)                \
	do {                                              \
		vouch(key);                               \
		for (unsigned bit = 0; bit < 64; bit++) { \
			event = blank;                    \
			event.member = 1ULL << bit;       \
			if (!event.member)                \
				break;                    \
			emit_bit(before, bit, after);     \
		}                                         \
	} while (0)
#define NUMBER(record, name) NESTED(record.name, #name, "'" #name "':", "")

/* `bytes` fill the member, and `listed` is how a listing spells them. */
#define BYTES(member, bytes, listed, key, before, after)        \
	do {                                                    \
		vouch(key);                                     \
		event = blank;                                  \
		memcpy(event.member, bytes, sizeof(bytes) - 1); \
		emit(before, listed, after);                    \
	} while (0)
#define TEXT(member, text, key, before, after) BYTES(member, text, text, key, before, after)

#define SIZE(record) sizeof(blank.record)
#define UP_TO(member) offsetof(union perf_event, member)
/* perf and the kernel pad these to 8 bytes. */
#define WITH_EMPTY_NAME(member) ((UP_TO(member) + 8) & ~7UL)
#define THROUGH(member) ((UP_TO(member) + sizeof(blank.member) + 7) & ~7UL)

static void begin_shape(const char *name, __u32 type, size_t size, const char *members)
{
	memset(&blank, 0, sizeof(blank));
	blank.header.type = type;
	blank.header.size = size;
	kind = name;
	shape = members;
}

#define MISC() NESTED(header.misc, "misc", "'misc':", "")

static void begin(const char *name, __u32 type, size_t size)
{
	begin_shape(name, type, size, "");
	MISC();
}

static void witness_task(const char *name, __u32 type)
{
	begin(name, type, SIZE(fork));
	NUMBER(fork, pid);
	NUMBER(fork, ppid);
	NUMBER(fork, tid);
	NUMBER(fork, ptid);
	NUMBER(fork, time);
}

static void witness_throttle(const char *name, __u32 type)
{
	begin(name, type, SIZE(throttle));
	NUMBER(throttle, time);
	NUMBER(throttle, id);
	NUMBER(throttle, stream_id);
}

static void witness_kernel_records(void)
{
	witness_task("fork", PERF_RECORD_FORK);
	witness_task("exit", PERF_RECORD_EXIT);
	witness_throttle("throttle", PERF_RECORD_THROTTLE);
	witness_throttle("unthrottle", PERF_RECORD_UNTHROTTLE);
	begin("lost", PERF_RECORD_LOST, SIZE(lost));
	begin("read", PERF_RECORD_READ, THROUGH(read.value));
	begin("aux", PERF_RECORD_AUX, SIZE(aux));
	begin("itrace_start", PERF_RECORD_ITRACE_START, SIZE(itrace_start));
	begin("lost_samples", PERF_RECORD_LOST_SAMPLES, SIZE(lost_samples));
	begin("namespaces", PERF_RECORD_NAMESPACES, SIZE(namespaces));
	begin("ksymbol", PERF_RECORD_KSYMBOL, WITH_EMPTY_NAME(ksymbol.name));
	begin("bpf_event", PERF_RECORD_BPF_EVENT, SIZE(bpf));
	begin("cgroup", PERF_RECORD_CGROUP, WITH_EMPTY_NAME(cgroup.path));
	begin("text_poke", PERF_RECORD_TEXT_POKE, THROUGH(text_poke.new_len));
	begin("aux_output_hw_id", PERF_RECORD_AUX_OUTPUT_HW_ID, SIZE(aux_output_hw_id));
}

static void witness_names(void)
{
	begin("header_event_type", PERF_RECORD_HEADER_EVENT_TYPE, SIZE(event_type));
	NUMBER(event_type.event_type, event_id);
	TEXT(event_type.event_type.name, "an event", "name", "'name':", "");

	begin("header_build_id", PERF_RECORD_HEADER_BUILD_ID, WITH_EMPTY_NAME(build_id.filename));
	NUMBER(build_id, pid);
	BYTES(build_id.data, "\1\2\3\4\5\6\7\10\11\12\13\14\15\16\17\20\21\22\23\24",
	      "0102030405060708090a0b0c0d0e0f1011121314", "build_id", "'build_id':", "");
	TEXT(build_id.filename, "/a", "filename", "'filename':", "");

	begin("thread_map", PERF_RECORD_THREAD_MAP, SIZE(thread_map));
	blank.header.size += SIZE(thread_map.entries[0]);
	blank.thread_map.nr = 1;
	TEXT(thread_map.entries[0].comm, "fifteen letters", "entries.comm",
	     "'entries':[{'comm':", "}]");
}

static void witness_aux_records(void)
{
	begin("auxtrace_info", PERF_RECORD_AUXTRACE_INFO, SIZE(auxtrace_info));
	blank.header.size += SIZE(auxtrace_info.priv[0]);
	NESTED(auxtrace_info.priv[0], "priv", "'priv':[", "]");

	begin("auxtrace", PERF_RECORD_AUXTRACE, SIZE(auxtrace));
	begin_shape("auxtrace_error", PERF_RECORD_AUXTRACE_ERROR, SIZE(auxtrace_error), "'fmt':2,");
	blank.auxtrace_error.fmt = 2;
	vouch("fmt");
	MISC();
}

static void witness_counts(void)
{
	begin("stat", PERF_RECORD_STAT, SIZE(stat));
	begin("stat_round", PERF_RECORD_STAT_ROUND, SIZE(stat_round));
	begin("stat_config", PERF_RECORD_STAT_CONFIG, SIZE(stat_config));
	blank.header.size += SIZE(stat_config.data[0]);
	blank.stat_config.nr = 1;
	NESTED(stat_config.data[0].tag, "data.tag", "'data':[{'tag':", "}]");
	NESTED(stat_config.data[0].val, "data.val", "'data':[{'val':", "}]");
}

/* A cpu map is a record, or the object `cpus` in one. begin_map() starts that record. */
#define CPU_MAP(map, begin_map, prefix, open, close)                                            \
	do {                                                                                    \
		vouch(prefix "type");                                                           \
		begin_map(THROUGH(map.cpus_data.cpu[0]));                                       \
		blank.map.type = PERF_CPU_MAP__CPUS;                                            \
		blank.map.cpus_data.nr = 1;                                                     \
		NESTED(map.cpus_data.cpu[0], prefix "cpu", open "'type':0,'cpu':[", "]" close); \
		begin_map(THROUGH(map.mask32_data.mask[0]));                                    \
		blank.map.type = PERF_CPU_MAP__MASK;                                            \
		blank.map.mask32_data.nr = 1;                                                   \
		blank.map.mask32_data.long_size = SIZE(map.mask32_data.mask[0]);                \
		NESTED(map.mask32_data.mask[0], prefix "mask32", open "'type':1,'mask32':[",    \
		       "]" close);                                                              \
		begin_map(THROUGH(map.mask64_data.mask[0]));                                    \
		blank.map.type = PERF_CPU_MAP__MASK;                                            \
		blank.map.mask64_data.nr = 1;                                                   \
		blank.map.mask64_data.long_size = SIZE(map.mask64_data.mask[0]);                \
		NESTED(map.mask64_data.mask[0], prefix "mask64", open "'type':1,'mask64':[",    \
		       "]" close);                                                              \
		begin_map(THROUGH(map.range_cpu_data));                                         \
		blank.map.type = PERF_CPU_MAP__RANGE_CPUS;                                      \
		NESTED(map.range_cpu_data.any_cpu, prefix "any_cpu",                            \
		       open "'type':2,'any_cpu':", close);                                      \
	} while (0)

static void begin_cpu_map(size_t size)
{
	begin_shape("cpu_map", PERF_RECORD_CPU_MAP, size, "");
}

static void begin_cpus_update(size_t size)
{
	begin_shape("event_update", PERF_RECORD_EVENT_UPDATE, size, "'type':3,");
	blank.event_update.type = PERF_EVENT_UPDATE__CPUS;
}

static void witness_cpu_maps(void)
{
	begin("cpu_map", PERF_RECORD_CPU_MAP, THROUGH(cpu_map.data.cpus_data));
	CPU_MAP(cpu_map.data, begin_cpu_map, "", "", "");
	begin("event_update", PERF_RECORD_EVENT_UPDATE, WITH_EMPTY_NAME(event_update.unit));
	CPU_MAP(event_update.cpus.cpus, begin_cpus_update, "cpus.", "'cpus':{", "}");

	/* A listing has a double's bit pattern. */
	begin_shape("event_update", PERF_RECORD_EVENT_UPDATE, THROUGH(event_update.scale),
		    "'type':1,");
	event = blank;
	event.event_update.type = PERF_EVENT_UPDATE__SCALE;
	event.event_update.scale.scale = -0x1.3456789abcdefp-749;
	vouch("scale");
	emit("'scale':", "0x9123456789abcdef", "");
}

#ifdef HAVE_perf_record_schedstat_domain

/* perf declares these structs from lists, which we can walk too. */
#define DOMAIN_FIELD(type, name, about, format, is_jiffies, version) \
	NUMBER(schedstat_domain.version, name)

static void begin_domain(__u16 version, const char *members)
{
	begin_shape("schedstat_domain", PERF_RECORD_SCHEDSTAT_DOMAIN, SIZE(schedstat_domain),
		    members);
	blank.schedstat_domain.version = version;
}

static void witness_newer_records(void)
{
	begin("header_tracing_data", PERF_RECORD_HEADER_TRACING_DATA, SIZE(tracing_data));
	begin("bpf_metadata", PERF_RECORD_BPF_METADATA, SIZE(bpf_metadata));
	begin("schedstat_cpu", PERF_RECORD_SCHEDSTAT_CPU, SIZE(schedstat_cpu));
	NUMBER(schedstat_cpu, timestamp);
	NUMBER(schedstat_cpu, version);

	begin_domain(15, "'version':15,");
	vouch("version");
	MISC();
	NUMBER(schedstat_domain, timestamp);
	NUMBER(schedstat_domain, cpu);
#include <perf/schedstat-v15.h>
	begin_domain(16, "'version':16,");
#include <perf/schedstat-v16.h>
	begin_domain(17, "'version':17,");
#include <perf/schedstat-v17.h>
}

#else

static void witness_newer_records(void)
{
	fputs("header_tracing_data\nbpf_metadata\nschedstat_cpu\nschedstat_domain\n", absent);
}

#endif

void witness_perf_records(void)
{
	begin_samples(PERF_SAMPLE_IP);
	witness_kernel_records();
	begin("finished_round", PERF_RECORD_FINISHED_ROUND, SIZE(header));
	begin("finished_init", PERF_RECORD_FINISHED_INIT, SIZE(header));
	begin("id_index", PERF_RECORD_ID_INDEX, SIZE(id_index));
	begin("time_conv", PERF_RECORD_TIME_CONV, UP_TO(time_conv.time_cycles));
	witness_names();
	witness_aux_records();
	witness_counts();
	witness_cpu_maps();
	witness_newer_records();
}

#endif

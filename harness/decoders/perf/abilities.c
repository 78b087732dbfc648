/*
 * The probes. Where a value decides, it is all ones, which no mix-up of bytes or bits
 * can change. Elsewhere only the presence of a column does. So a perf that misreads
 * a field is still held to it.
 */
#include "harness/decoders/perf/abilities.h"

#include <stdlib.h>

#include "generators/base/text.h"
#include "generators/format/abi.h"
#include "harness/decoders/perf/hex_dump.h"
#include "harness/decoders/perf/routes.h"

#define FILE_LINE "{\"kind\":\"file\",\"listing\":1,\"scaffold\":1}\n"

/* What `perf script -D -F brstack` has long printed. */
static const char always_dumped[] =
	"sample.misc,sample.ip,sample.pid,sample.tid,sample.time?,sample.addr,sample.cpu?,"
	"sample.period,sample.read.value,sample.read.time_*,sample.read.id,sample.read.cntr.value,"
	"sample.read.cntr.id,sample.callchain,sample.branches.from,sample.branches.to?,"
	"sample.branches.predicted?,sample.branches.mispred?,sample.branches.in_tx?,"
	"sample.branches.abort?,sample.branches.cycles?,sample.regs_*.abi?,sample.regs_*.regs,"
	"sample.stack_user.dyn_size,sample.weight,sample.data_src,sample.transaction,"
	"sample.phys_addr";

/* What the dump shows of a kind of record, beside the time and cpu in a kernel record's trailer. */
static const struct dumped {
	const char *kind, *fields;
	const char *option; /* makes perf print the trailer's pid and tid too */
	bool probed;	    /* shown only if the first of the fields is, in the probe */
} dumped[] = {
	/* clang-format off */
	{ "mmap", "misc pid tid addr len pgoff filename?", "--show-mmap-events", false },
	{ "mmap2", "pid tid addr len pgoff maj min ino* prot flags filename?", "--show-mmap-events", false },
	{ "mmap2", "build_id misc", NULL, true },
	{ "lost", "id lost", NULL, false },
	{ "comm", "misc pid tid comm", "--show-task-events", false },
	{ "exit", "pid ppid tid ptid", "--show-task-events", false },
	{ "fork", "pid ppid tid ptid", "--show-task-events", false },
	{ "throttle", "", NULL, false },
	{ "unthrottle", "", NULL, false },
	{ "read", "pid tid values.time_*", NULL, false },
	{ "aux", "aux_* flags", NULL, false },
	{ "itrace_start", "pid tid", NULL, false },
	{ "lost_samples", "lost", NULL, false },
	{ "switch", "misc", "--show-switch-events", false },
	{ "switch_cpu_wide", "misc next_prev_*", "--show-switch-events", false },
	{ "namespaces", "pid tid link_info", "--show-namespace-events", false },
	{ "ksymbol", "addr len ksym_type flags name?", "--show-text-poke-events", true },
	{ "bpf_event", "type flags id", NULL, true },
	{ "cgroup", "id path?", "--show-cgroup-events", true },
	{ "text_poke", "addr *_bytes", "--show-text-poke-events", true },
	{ "aux_output_hw_id", "hw_id", NULL, true },
	{ "callchain_deferred", "cookie misc ips?", NULL, true },
	{ "id_index", "entries", NULL, false },
	{ "auxtrace_info", "type", NULL, false },
	{ "auxtrace", "offset reference idx tid cpu", NULL, false },
	{ "thread_map", "entries.pid", NULL, true },
	{ "cpu_map", "start_cpu? end_cpu?", NULL, true },
	{ "stat", "id cpu thread val ena run", NULL, false },
	{ "stat_round", "time type?", NULL, false },
	{ "event_update", "id type unit? name? scale? cpus.start_cpu? cpus.end_cpu?", NULL, true },
	{ "time_conv", "time_shift time_* cap_*", NULL, true },
	{ "bpf_metadata", "prog_name entries", NULL, true },
	{ "schedstat_cpu", "cpu version *count? array_exp? sched_goidle? ttwu_local? r*?", NULL, true },
	{ "schedstat_domain", "domain version alb_*? sbe_*? sbf_*? ttwu_*?", NULL, true },
	/* clang-format on */
};

/* Shown if the probe has any value for them, or for `whole` ones all ones. */
static const struct probed_fields {
	const char *patterns, *witness;
	bool whole;
} probed_fields[] = {
	{ "sample.branches.type?", "sample.branches.type", false },
	{ "sample.branches.spec?", "sample.branches.spec", false },
	{ "sample.branches.new_type?", "sample.branches.new_type", false },
	{ "sample.branches.not_taken?", "sample.branches.not_taken", false },
	{ "sample.branches.counter_word", "sample.branches.counter_word", false },
	{ "sample.data_page_size?", "sample.data_page_size", false },
	{ "sample.code_page_size?", "sample.code_page_size", false },
	{ "id_index.guests", "id_index.guests.vcpu", false },
	/* Which bits are reserved, and how a weight is split, depends on perf's architecture. */
	{ "sample.branches.reserved?", "sample.branches.reserved", true },
	{ "sample.weight_struct.var1_dw", "sample.weight_struct.var1_dw", true },
	{ "sample.weight_struct.var2_w", "sample.weight_struct.var2_w", true },
	{ "sample.weight_struct.var3_w", "sample.weight_struct.var3_w", true },
};

static const char seen_by_plugin[] =
	"sample.identifier?,sample.id?,sample.stream_id?,sample.raw?,sample.hw_idx?,sample.cgroup?,"
	"sample.*_page_size?,sample.branches.type?,sample.branches.spec?,sample.branches.new_type?,"
	"sample.branches.priv?,sample.branches.reserved?";

/* No probe asks about these. A perf that is older than a kind of trace refuses the file. */
static const struct {
	enum route route;
	const char *prefix, *fields;
} payloads[] = {
	/* clang-format off */
	{ ROUTE_REGISTER_NAMES, "sample", "regs_*.names" },
	{ ROUTE_RAW_PAYLOADS, "sample", "s390_*? off_cpu?" },
	{ ROUTE_TRACE, "auxtrace.s390_sampling", "f a t dsdes overflow timestamp? clock_base progusage2" },
	{ ROUTE_TRACE, "auxtrace.s390_sampling.entries", "U T W P AS I CL prim_asn ia gpp hpp diag_*" },
	{ ROUTE_TRACE, "auxtrace.dispatch_log", "boot_tb tb_freq *_reason *_time" },
	{ ROUTE_TRACE, "auxtrace", "spe_branches" },
	{ ROUTE_TRACE_SAMPLES, "auxtrace.s390_sampling.entries", "ia hpp" },
	{ ROUTE_TRACE_SAMPLES, "auxtrace.dispatch_log", "processor_id? timebase? srr0?" },
	{ ROUTE_TRACE_SAMPLES, "auxtrace.spe_branches", "pc target not_taken mispredicted latency" },
	/* clang-format on */
};

static const struct {
	const char *name, *fields;
} features[] = {
	{ "hostname", "*" },
	{ "osrelease", "*" },
	{ "version", "*" },
	{ "arch", "*" },
	{ "nrcpus", "*" },
	{ "cpudesc", "*" },
	{ "cpuid", "*" },
	{ "total_mem", "*" },
	{ "event_desc", "events.name events.ids" },
	{ "cpu_topology", "*" },
	{ "numa_topology", "nodes.node nodes.mem_* nodes.cpus?" },
	{ "branch_stack", "*" },
	{ "pmu_mappings", "*?" },
	{ "group_desc", "*?" },
	{ "stat", "*" },
	{ "cache", "caches.level caches.type caches.size caches.map" },
	{ "sample_time", "*?" },
	{ "mem_topology", "block_size nodes.node nodes.blocks?" },
	{ "clockid", "*" },
	{ "dir_format", "*" },
	{ "compressed", "type? level ratio" },
	{ "cpu_pmu_caps", "*?" },
	{ "clock_data", "clockid *_ns?" },
	{ "hybrid_topology", "*" },
	{ "pmu_caps", "pmus.name pmus.caps?" },
	{ "cpu_domain_info", "*" },
	{ "e_machine", "*" },
	{ "cln_size", "*" },
};

#define ROUND "{\"kind\":\"finished_round\"}\n"

/*
 * Whatever is newer than a perf comes last in its sample, where it shifts nothing. The
 * records are in order of age, since perf gives up at the first that it does not know;
 * the round before that one completes the previous record's text.
 */
/* clang-format off */
static const char records_probe[] = FILE_LINE
	"{\"kind\":\"attr\",\"sample_type\":\"0x1c10987\",\"branch_sample_type\":8,\"ids\":[1]}\n"
	"{\"kind\":\"attr\",\"sample_type\":\"0x10987\",\"branch_sample_type\":\"0x80008\",\"ids\":[2]}\n"
	"{\"kind\":\"attr\",\"sample_type\":\"0x101a7\",\"ids\":[3]}\n"
	"{\"kind\":\"feature\",\"name\":\"cpu_pmu_caps\",\"caps\":["
	"{\"name\":\"branch_counter_nr\",\"value\":\"4\"},"
	"{\"name\":\"branch_counter_width\",\"value\":\"2\"}]}\n"
	"{\"kind\":\"sample\",\"identifier\":1,\"branches\":[{},{\"type\":15},"
	"{\"mispred\":1,\"predicted\":1,\"in_tx\":1,\"abort\":1,\"cycles\":-1,\"type\":15,"
	"\"spec\":3,\"new_type\":15,\"priv\":7,\"reserved\":-1}],"
	"\"weight_struct\":{\"var1_dw\":-1,\"var2_w\":-1,\"var3_w\":-1}}\n"
	"{\"kind\":\"sample\",\"identifier\":2,\"branches\":[{\"counter_word\":0}]}\n"
	"{\"kind\":\"id_index\",\"entries\":[{\"id\":1}],\"guests\":[{}]}\n"
	"{\"kind\":\"event_update\",\"id\":1,\"unit\":\"ns\"}\n"
	"{\"kind\":\"thread_map\",\"entries\":[{\"pid\":5000001}]}\n"
	"{\"kind\":\"cpu_map\",\"cpu\":[0]}\n"
	"{\"kind\":\"time_conv\"}\n"
	"{\"kind\":\"mmap2\",\"misc\":16386,\"pid\":5000001,\"tid\":5000001,\"len\":1,"
	"\"build_id\":\"ffffffff\",\"filename\":\"/probe\"}\n"
	"{\"kind\":\"ksymbol\",\"len\":1,\"name\":\"probe\"}\n"
	"{\"kind\":\"bpf_event\"}\n" ROUND
	"{\"kind\":\"cgroup\",\"path\":\"/probe\"}\n" ROUND
	"{\"kind\":\"text_poke\",\"misc\":1}\n" ROUND
	"{\"kind\":\"aux_output_hw_id\"}\n" ROUND
	"{\"kind\":\"bpf_metadata\"}\n" ROUND
	"{\"kind\":\"callchain_deferred\",\"sample_id\":{\"identifier\":3}}\n" ROUND
	"{\"kind\":\"schedstat_cpu\",\"version\":17}\n"
	"{\"kind\":\"schedstat_domain\",\"version\":17}\n";
/* clang-format on */

struct probe_results {
	struct abilities *abilities;
	struct probe probe;
	struct error *error;
	struct selection seen, whole;
	unsigned attr_size; /* the largest that perf takes */
	struct buffer options;
};

/* `fields` are patterns with blanks between them, each of which goes after the prefix. */
static bool show(struct probe_results *probed, enum route route, const char *prefix,
		 const char *fields)
{
	for_each_piece(field, span_of_string(fields), " ") {
		AUTO_FREE char *pattern =
			xasprintf("%s.%.*s", prefix, (int)field.size, (const char *)field.bytes);

		if (!selection_add(&probed->abilities->shows[route], pattern, probed->error))
			return false;
	}
	return true;
}

static void note_values(struct probe_results *probed, const struct key *key,
			const struct value *value)
{
	uint64_t number;

	if (!key || value->type == VALUE_NULL)
		return;
	if (key_is_field(key) && value->type != VALUE_ARRAY) {
		selection_mark(&probed->seen, key, SELECTED);
		/* The kernel's `reserved` has one bit more than ours. */
		if (value_to_number(value, 64, &number) == NUMBER_OK &&
		    (number == low_bits(key->width) ||
		     (!strcmp(key->name, "reserved") && number == low_bits(key->width + 1))))
			selection_mark(&probed->whole, key, SELECTED);
		return;
	}
	for_each_value(child, value)
		note_values(probed, child->key ? key_child(key, child->key) : key, child);
}

static bool was_seen(const struct selection *seen, const char *path)
{
	const struct key *key = key_find(path);

	return key && selection_of(seen, key);
}

/* The sizes that perf's attr has had, from the newest, and the first member that each lacks. */
static const struct attr_version {
	unsigned size;
	const char *lacks;
} attr_versions[] = {
	{ ATTR_SIZE_LATEST, "tail" }, { ATTR_SIZE_BEFORE_SIMD, "sample_simd_regs_enabled" },
	{ 136, "config4" },	      { 128, "config3" },
	{ 120, "sig_data" },	      { 112, "aux_sample_size" },
};

/* Every member that fits in an attr of this size. */
static void write_full_attr(struct buffer *listing, const struct attr_version *version)
{
	listing->size = 0;
	buffer_printf(listing, FILE_LINE "{\"kind\":\"attr\",\"type\":1,\"size\":%u,\"config\":1",
		      version->size);
	for (const struct key *key = key_find("attr.sample_period");
	     strcmp(key->name, version->lacks) != 0; key = key->next)
		buffer_printf(listing, ",\"%s\":-1", key->name);
	buffer_add_string(listing, "}\n" ROUND);
}

static bool ask_evlist(struct probe_results *probed)
{
	struct probe *probe = &probed->probe;
	SCOPED(buffer) listing = { 0 };
	bool ok = true;

	for (size_t i = 0; ok && i < ARRAY_SIZE(attr_versions); i++) {
		write_full_attr(&listing, &attr_versions[i]);
		ok = probe_write(probe, buffer_string(&listing)) &&
		     run_evlist(&probe->session, &probe->lines);
		probed->attr_size = attr_versions[i].size;
		/* Some refuse an attr that is too large by printing nothing. */
		if (perf_finished(&probe->session) && probe->lines.count)
			break;
	}
	if (ok && perf_finished(&probe->session) && !probe->lines.count)
		perf_conclude(&probe->session, DECODER_GARBLED, "it printed no attr");
	if (!ok || !probe_require(probe, "evlist -v"))
		return false;
	probed->abilities->vocabulary =
		value_add_copy(&probed->abilities->arena, NULL, NULL, probe->lines.lines[0]);
	return true;
}

static bool ask_header(struct probe_results *probed)
{
	struct probe *probe = &probed->probe;
	SCOPED(buffer) text = { 0 };
	bool ok = probe_write(probe, FILE_LINE) && run_header(&probe->session, &text) &&
		  probe_require(probe, "report --header-only");
	/* perf lists each feature that it knows and the file lacks. The file has only old ones. */
	static const char given[] = " hostname osrelease arch nrcpus event_desc ";

	for (size_t i = 0; ok && i < ARRAY_SIZE(features); i++) {
		AUTO_FREE char *word = xasprintf(" %s ", features[i].name);
		AUTO_FREE char *prefix = xasprintf("feature.%s", features[i].name);

		if (strstr(given, word) || header_misses(span_of_buffer(&text), features[i].name))
			ok = show(probed, ROUTE_HEADER, prefix, features[i].fields);
	}
	return ok;
}

static bool ask_script(struct probe_results *probed)
{
	struct probe *probe = &probed->probe;
	SCOPED(listing) attrs = { 0 };

	if (!run_script(&probe->session, probed->abilities, 0, &attrs))
		return false;
	for (size_t i = 0; i < probe->lines.count; i++)
		note_values(probed, key_of_line(probe->lines.lines[i]), probe->lines.lines[i]);
	return true;
}

static bool has_option(struct probe_results *probed, const char *option)
{
	AUTO_FREE char *word = xasprintf("%s ", option);

	return strstr(buffer_string(&probed->options), word);
}

/* perf lists its options only if it has accepted those before. */
static bool ask_options(struct probe_results *probed, bool *counters)
{
	const struct session *session = &probed->probe.session;

	if (!perf_capture(session, "script -F brcntr --list-opts", &probed->options))
		return false;
	*counters = has_option(probed, "--fields");
	return *counters || perf_capture(session, "script --list-opts", &probed->options);
}

/* A static perf cannot load it, and a wrapper's perf may be for any machine. */
static void find_plugin(struct probe_results *probed, const struct decoder *decoder)
{
	const struct program *program = &decoder->program;
	struct abilities *abilities = probed->abilities;
	struct error error = { 0 };

	if (!has_option(probed, "--dlfilter")) {
		abilities->plugin_fault = xstrdup("this perf has no --dlfilter");
	} else if (!program->script && !program->dynamic) {
		abilities->plugin_fault = xstrdup("this perf is linked statically");
	} else {
		abilities->plugin = find_target_file(program->target, PLUGIN_NAME, &error);
		if (!abilities->plugin)
			abilities->plugin_fault = printable_excerpt(span_of_string(error.message),
								    sizeof(error.message));
	}
}

/* perf may also go on without it, and then only the dump has lines. */
static bool plugin_answered(const struct probe_results *probed)
{
	return was_seen(&probed->seen, "sample.branches.priv");
}

static void drop_plugin(struct probe_results *probed)
{
	struct abilities *abilities = probed->abilities;
	const char *detail = probed->probe.status.detail;

	abilities->plugin_fault =
		xasprintf("perf did not run " PLUGIN_NAME "%s%s", *detail ? ": " : "", detail);
	free(abilities->plugin);
	abilities->plugin = NULL;
	listing_release(&probed->probe.lines);
}

static bool ask_records(struct probe_results *probed)
{
	struct abilities *abilities = probed->abilities;
	struct probe *probe = &probed->probe;

	if (!probe_write(probe, records_probe) || !ask_script(probed))
		return false;
	if (abilities->plugin && !plugin_answered(probed)) {
		drop_plugin(probed);
		if (!ask_script(probed))
			return false;
	}
	if (probe->lines.count && probe->status.kind == DECODER_REFUSED)
		return true;
	if (!probe->lines.count && perf_finished(&probe->session))
		perf_conclude(&probe->session, DECODER_GARBLED, "it printed no sample");
	return probe_require(probe, "script -D");
}

static bool show_record(struct probe_results *probed, const struct dumped *record)
{
	struct buffer *options = &probed->abilities->trailer_options;
	AUTO_FREE char *witness = xasprintf("%s.%.*s", record->kind,
					    (int)strcspn(record->fields, "? "), record->fields);

	if (record->probed && !was_seen(&probed->seen, witness))
		return true;
	if (key_child(key_find(record->kind), "sample_id") &&
	    !show(probed, ROUTE_SCRIPT, record->kind, "sample_id.time? sample_id.cpu?"))
		return false;
	if (record->option && has_option(probed, record->option)) {
		if (!strstr(buffer_string(options), record->option))
			buffer_printf(options, " %s", record->option);
		if (!show(probed, ROUTE_TRAILERS, record->kind, "sample_id.pid? sample_id.tid?"))
			return false;
	}
	return show(probed, ROUTE_SCRIPT, record->kind, record->fields);
}

static bool show_records(struct probe_results *probed)
{
	struct selection *shows = &probed->abilities->shows[ROUTE_SCRIPT];
	bool ok = selection_add(shows, always_dumped, probed->error) &&
		  selection_add(&probed->abilities->shows[ROUTE_HEX_DUMP], HEX_DUMP_FIELDS,
				probed->error) &&
		  show(probed, ROUTE_BUILD_IDS, "feature.build_id", "*.build_id? *.filename?") &&
		  show(probed, ROUTE_READ, "read.values", "value? id?") &&
		  show(probed, ROUTE_FIELDS, "sample.fields", "name? value? values? text?") &&
		  show(probed, ROUTE_FIELDS, "sample", "printed?") &&
		  show(probed, ROUTE_AUXTRACE_ERRORS, "auxtrace_error",
		       "type code cpu pid tid ip time? msg?");

	for (size_t i = 0; ok && i < ARRAY_SIZE(dumped); i++)
		ok = show_record(probed, &dumped[i]);
	for (size_t i = 0; ok && i < ARRAY_SIZE(payloads); i++)
		ok = show(probed, payloads[i].route, payloads[i].prefix, payloads[i].fields);
	for (size_t i = 0; ok && i < ARRAY_SIZE(probed_fields); i++)
		if (was_seen(probed_fields[i].whole ? &probed->whole : &probed->seen,
			     probed_fields[i].witness))
			ok = selection_add(shows, probed_fields[i].patterns, probed->error);
	if (ok && (value_number_of(probed->abilities->vocabulary, "read_format") & FORMAT_LOST))
		ok = show(probed, ROUTE_SCRIPT, "sample.read", "lost cntr.lost") &&
		     show(probed, ROUTE_READ, "read.values", "lost?");
	if (ok && was_seen(&probed->seen, "cpu_map.start_cpu"))
		ok = show(probed, ROUTE_HEX_DUMP, "cpu_map", "type cpu? mask*?") &&
		     show(probed, ROUTE_HEX_DUMP, "thread_map", "entries.pid");
	if (ok && was_seen(&probed->seen, "id_index.guests.vcpu"))
		ok = show(probed, ROUTE_AUXTRACE_ERRORS, "auxtrace_error", "machine_pid vcpu?");
	return ok &&
	       (!probed->abilities->plugin || selection_add(shows, seen_by_plugin, probed->error));
}

static void show_attrs(struct probe_results *probed)
{
	struct abilities *abilities = probed->abilities;
	const struct key *copy = key_find("feature.event_desc.events.attr");

	for_each_key(key, key_find("attr")) {
		bool beyond = (!strcmp(key->name, "config3") && probed->attr_size < 136) ||
			      (!strcmp(key->name, "config4") &&
			       probed->attr_size < ATTR_SIZE_BEFORE_SIMD) ||
			      key->edition > EDITION_FIRST; /* which the plug-in does not print */
		const struct value *printed = value_member(abilities->vocabulary, key->name);
		/* perf need not swap a member that its own header reserves: that must be zero. */
		bool reserved = !strcmp(key->name, "__reserved_2") ||
				(!strcmp(key->name, "aux_action") && !printed);

		if (printed) {
			selection_mark(&abilities->shows[ROUTE_EVLIST], key, SELECTED);
			selection_mark(&abilities->shows[ROUTE_HEADER], key_child(copy, key->name),
				       SELECTED);
		}
		if (abilities->plugin && key->type == VALUE_NUMBER && !key->array && !beyond &&
		    !reserved && (!printed || attr_prints_bit_names(key->name)))
			selection_mark(&abilities->shows[ROUTE_WHOLE_ATTRS], key, SELECTED_OR_NULL);
	}
}

static bool ask(struct probe_results *probed, const struct decoder *decoder, bool text_only)
{
	bool counters;

	if (!ask_evlist(probed) || !ask_header(probed) || !ask_options(probed, &counters))
		return false;
	if (!text_only)
		find_plugin(probed, decoder);
	if (!ask_records(probed) || !show_records(probed))
		return false;
	probed->abilities->not_taken = was_seen(&probed->seen, "sample.branches.not_taken");
	show_attrs(probed);
	return !counters || show(probed, ROUTE_COUNTERS, "sample.branches", "counters?");
}

bool abilities_probe(struct abilities *abilities, const struct decoder *decoder, bool text_only,
		     struct error *error)
{
	struct probe_results probed = { .abilities = abilities, .error = error };
	bool ok = probe_begin(&probed.probe, decoder, error) && ask(&probed, decoder, text_only);

	probe_end(&probed.probe);
	selection_release(&probed.seen);
	selection_release(&probed.whole);
	buffer_release(&probed.options);
	return ok;
}

void abilities_release(struct abilities *abilities)
{
	for (size_t i = 0; i < ROUTE_COUNT; i++)
		selection_release(&abilities->shows[i]);
	free(abilities->plugin);
	free(abilities->plugin_fault);
	buffer_release(&abilities->trailer_options);
	arena_release(&abilities->arena);
}

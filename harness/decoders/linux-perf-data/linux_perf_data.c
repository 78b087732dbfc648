/* The Rust crate behind samply, through the program in driver/. */

#include "generators/listing/parse.h"
#include "harness/decoders/decoder.h"
#include "harness/decoders/translation.h"

static const char driver[] = "perfconform-linux-perf-data";

/* The crate reads past branch stacks, read values, weights and data_src, and keeps none. */
static const char shown_fields[] =
	"attr.sample_period,attr.sample_type,attr.sample_id_all,attr.sample_regs_*,"
	"attr.sample_stack_user,attr.sample_max_stack,"
	"attr.type,attr.config?,attr.read_format,attr.disabled,attr.inherit*,"
	"attr.pinned,attr.exclu*,attr.mmap*,attr.comm*,attr.freq,attr.enable_on_exec,attr.task,"
	"attr.watermark,attr.precise_ip,attr.use_clockid,attr.context_switch,attr.write_backward,"
	"attr.namespaces,attr.ksymbol,attr.bpf_event,attr.aux_output,attr.cgroup,attr.text_poke,"
	"attr.build_id,attr.remove_on_exec,attr.sig*,attr.wakeup_events,attr.bp_addr?,attr.bp_len?,"
	"attr.branch_sample_type,attr.clockid?,attr.aux_watermark,attr.aux_sample_size,attr.ids,"
	"sample.misc,sample.identifier,sample.ip,sample.pid,sample.tid,sample.time,sample.addr,"
	"sample.id,sample.stream_id,sample.cpu,sample.period,sample.callchain,sample.raw,"
	"sample.regs_user.regs,sample.regs_intr.regs?,sample.stack_user,sample.phys_addr,"
	"sample.*_page_size,"
	"mmap,mmap2,comm,exit,fork,lost,switch,switch_cpu_wide,thread_map,"
	"*throttle.misc,*throttle.time,throttle.id,unthrottle.id,*throttle.sample_id,"
	"feature.hostname,feature.osrelease,feature.version,feature.arch,feature.nrcpus,"
	"feature.cpudesc,feature.cpuid,feature.total_mem,feature.cmdline,feature.sample_time,"
	"feature.stat,feature.event_desc.events.name";

static bool find_driver(struct decoder *decoder, struct error *error)
{
	const struct decoder_options *options = decoder->options;

	if (options->command || options->variant || options->target || options->sysroot)
		return find_named_tool(decoder, driver, error);
	return decoder_find_own_program(decoder, driver, error) ||
	       fail(error, EX_UNAVAILABLE,
		    "%s was not built: run scripts/deps rust, then make linux-perf-data", driver);
}

static bool open_crate(struct decoder *decoder, struct error *error)
{
	return find_driver(decoder, error) && decoder_ask_version(decoder, "", error) &&
	       selection_add(&decoder->shows, shown_fields, error);
}

/* The lines hold partial numbers, which the judge takes only from an adapter. */
static bool take_text(void *context, struct span text)
{
	struct translation *translation = context;
	struct error error = { 0 };
	const struct value *line;

	arena_reset(&translation->arena);
	line = parse_object(text, &translation->arena, &error);
	if (!line || !value_string_of(line, "kind"))
		return translation_fail(translation, "not a line of a listing", text);
	translation_emit(translation, line);
	return true;
}

static bool decode(const struct decoder *decoder, const struct task *task,
		   struct decoder_status *status, struct error *error)
{
	struct translation translation = { .take_line = task->take_line, .context = task->context };
	struct task inner = *task;
	bool ok;

	inner.take_text = take_text;
	inner.context = &translation;
	ok = decoder_run_protocol(decoder, &inner, NULL, status, error);
	if (ok)
		conclude_translation(&translation, status);
	arena_release(&translation.arena);
	return ok;
}

const struct decoder_type linux_perf_data_decoder = {
	.name = "linux-perf-data",
	.open = open_crate,
	.isolates_header = true,
	.decode = decode,
};

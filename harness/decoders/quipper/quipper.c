#include "harness/decoders/quipper/quipper.h"

#include "generators/format/abi.h"
#include "suite/case.h"

/* Not attr.size, which quipper replaces with that of its own struct. */
static const char shown_fields[] =
	"attr.type,attr.config,attr.sample_period,attr.sample_type,attr.read_format,attr.disabled,"
	"attr.inherit,attr.pinned,attr.exclu*,attr.mmap*,attr.comm*,attr.freq,attr.inherit_stat,"
	"attr.enable_on_exec,attr.task,attr.watermark,attr.precise_ip,attr.sample_id_all,"
	"attr.use_clockid,attr.context_switch,attr.write_backward,attr.namespaces,attr.ksymbol,"
	"attr.cgroup,attr.wakeup_events,attr.bp_*,attr.branch_sample_type,attr.sample_regs_user,"
	"attr.sample_stack_user,attr.ids,"
	"sample.misc,sample.identifier,sample.ip,sample.pid,sample.tid,sample.time,sample.addr,"
	"sample.id,sample.stream_id,sample.cpu,sample.period,sample.read,sample.callchain,"
	"sample.raw,sample.hw_idx,sample.branches.from,sample.branches.to,sample.branches.mispred,"
	"sample.branches.predicted,sample.branches.in_tx,sample.branches.abort,"
	"sample.branches.cycles,sample.branches.type,sample.branches.spec,sample.weight*,"
	"sample.data_src,sample.transaction,sample.phys_addr,sample.cgroup,sample.*_page_size,"
	"mmap,mmap2,lost,comm,exit,fork,throttle,unthrottle,aux,itrace_start,lost_samples,switch,"
	"switch_cpu_wide,namespaces,ksymbol,cgroup,finished_round,id_index.misc,id_index.entries,"
	"auxtrace_info,auxtrace.misc,auxtrace.offset,auxtrace.reference,auxtrace.idx,auxtrace.tid,"
	"auxtrace.cpu,auxtrace.data,auxtrace_error.misc,auxtrace_error.type,auxtrace_error.code,"
	"auxtrace_error.cpu,auxtrace_error.pid,auxtrace_error.tid,auxtrace_error.ip,"
	"auxtrace_error.msg,thread_map,stat_config,stat,stat_round,time_conv,"
	"feature.build_id,feature.hostname,feature.osrelease,feature.version,feature.arch,"
	"feature.nrcpus,feature.cpudesc,feature.cpuid,feature.total_mem,feature.cmdline,"
	"feature.event_desc.events.name,feature.cpu_topology.sockets,feature.cpu_topology.threads,"
	"feature.cpu_topology.cpus,feature.numa_topology,feature.pmu_mappings,feature.group_desc,"
	"feature.hybrid_topology";

static void note_unknown_option(void *must_merge, const char *line)
{
	if (strstr(line, "no_combine"))
		*(bool *)must_merge = true;
}

/*
 * Without no_combine, quipper merges the mappings that adjoin. A version that lacks the option says
 * so before it looks for its input.
 */
static bool choose_format(struct decoder *decoder, struct error *error)
{
	const struct process question = {
		.argv = (char *[]){ "-I", "perf.no_combine", "-i", "/dev/null", NULL },
		.take_error = note_unknown_option,
		.error_context = decoder->state,
	};

	return decoder_ask(decoder, question, error);
}

static bool open_quipper(struct decoder *decoder, struct error *error)
{
	return find_named_tool(decoder, "perf_converter", error) && choose_format(decoder, error) &&
	       selection_add(&decoder->shows, shown_fields, error);
}

static bool decode(const struct decoder *decoder, const struct task *task,
		   struct decoder_status *status, struct error *error)
{
	char *format = *(const bool *)decoder->state ? "perf" : "perf.no_combine";
	char *arguments[] = { "-I", format, "-O", "text", "-i", "perf.data", NULL };
	SCOPED_BY(quipper_release)
	struct quipper_parser parser = {
		.translation = { .take_line = task->take_line, .context = task->context },
	};

	if (!decoder_run_tool(decoder, task, arguments, quipper_take_text, &parser, status, error))
		return false;
	if (status->kind == DECODER_FINISHED)
		quipper_finish(&parser);
	conclude_translation(&parser.translation, status);
	return true;
}

/* quipper discards a mapping that perf has marked as incomplete, on purpose. */
static bool suits(const struct decoder *decoder, const struct loaded_case *loaded)
{
	(void)decoder;
	for (size_t i = 0; i < loaded->listing.count; i++) {
		const struct value *line = loaded->listing.lines[i];

		if ((value_has_kind(line, "mmap") || value_has_kind(line, "mmap2")) &&
		    (value_number_of(line, "misc") & MISC_MAP_INCOMPLETE))
			return false;
	}
	return true;
}

const struct decoder_type quipper_decoder = {
	.name = "quipper",
	.state_size = sizeof(bool),
	.open = open_quipper,
	.suits = suits,
	.isolates_header = true,
	.decode = decode,
};

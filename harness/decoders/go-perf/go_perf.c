#include "harness/decoders/go-perf/go_perf.h"

#include "harness/decoders/scan.h"

enum {
	GO_PANIC = 2 /* the exit status; perfdump's own errors give 1 */
};

/* The parts of a trailer. A record's own pid, time or id takes the place of the trailer's. */
#define THREAD(kind) kind ".sample_id.pid," kind ".sample_id.tid,"
#define TIME(kind) kind ".sample_id.time,"
#define IDS(kind) kind ".sample_id.id," kind ".sample_id.identifier,"
#define PLACE(kind) kind ".sample_id.stream_id," kind ".sample_id.cpu,"

#define WITH_THREAD(kind) kind ".pid," kind ".tid," TIME(kind) IDS(kind) PLACE(kind)
#define TASK(kind) kind ".p*id," kind ".tid," kind ".time," IDS(kind) PLACE(kind)
#define THROTTLE(kind) \
	kind ".time," kind ".stream_id," kind ".sample_id.cpu," THREAD(kind) IDS(kind)

static const char *const shown_fields[] = {
	"attr.sample_period,attr.sample_type,attr.sample_id_all,attr.sample_regs_*,"
	"attr.sample_stack_user,attr.sample_max_stack,"
	"attr.read_format,attr.disabled,attr.inherit*,attr.pinned,attr.exclu*,"
	"attr.mmap*,attr.comm*,attr.freq,attr.enable_on_exec,attr.task,attr.watermark,"
	"attr.precise_ip,attr.use_clockid,attr.context_switch,attr.write_backward,attr.namespaces,"
	"attr.ksymbol,attr.aux_output,attr.cgroup,attr.text_poke,attr.build_id,attr.remove_on_exec,"
	"attr.sigtrap,attr.wakeup_events,attr.branch_sample_type,attr.aux_watermark",
	"sample.misc,sample.identifier,sample.ip,sample.pid,sample.tid,sample.time,sample.addr,"
	"sample.id,sample.stream_id,sample.cpu,sample.period,sample.read.*value,sample.read.time_*,"
	"sample.callchain,sample.branches.from,sample.branches.to,sample.branches.mispred,"
	"sample.branches.predicted,sample.branches.in_tx,sample.branches.abort,"
	"sample.branches.cycles,sample.branches.type,sample.regs_*.abi,sample.regs_*.regs,"
	"sample.stack_user,"
	"sample.weight*,sample.transaction,sample.phys_addr,sample.cgroup,sample.*_page_size,"
	"sample.aux",
	"lost.id,lost.lost," THREAD("lost") TIME("lost") PLACE("lost"),
	"comm.misc,comm.comm," WITH_THREAD("comm"),
	"namespaces.link_info," WITH_THREAD("namespaces"),
	WITH_THREAD("itrace_start"),
	TASK("exit"),
	TASK("fork"),
	THROTTLE("throttle"),
	THROTTLE("unthrottle"),
	"aux.aux_*,aux.flags,aux.sample_id,lost_samples.lost,lost_samples.sample_id",
	"switch,switch_cpu_wide",
	"ksymbol.addr,ksymbol.len,ksymbol.ksym_type,ksymbol.flags,ksymbol.name,ksymbol.sample_id",
	"bpf_event.type,bpf_event.flags,bpf_event.id,bpf_event.sample_id",
	"cgroup.id,cgroup.path,cgroup.sample_id",
	"text_poke.addr,text_poke.*_bytes,text_poke.sample_id",
	"aux_output_hw_id.hw_id,aux_output_hw_id.sample_id",
	"auxtrace_info.type,auxtrace_info.priv",
	"auxtrace.offset,auxtrace.reference,auxtrace.idx,auxtrace.tid,auxtrace.cpu,auxtrace.data",
	"feature.hostname,feature.osrelease,feature.version,feature.arch,feature.nrcpus",
	"feature.cpudesc,feature.cpuid,feature.total_mem",
};

static bool open_go_perf(struct decoder *decoder, struct error *error)
{
	for (size_t i = 0; i < ARRAY_SIZE(shown_fields); i++)
		if (!selection_add(&decoder->shows, shown_fields[i], error))
			return false;
	return find_named_tool(decoder, "perfdump", error);
}

/* Go's log starts with the time of day, and two runs should give one report. */
static void drop_log_time(char *detail)
{
	struct span rest = span_of_string(detail);
	char *complaint = consume(&rest, "{:s}: ") ? (char *)rest.bytes : NULL;

	if (complaint && consume(&rest, "{:d}/{:d}/{:d} {:d}:{:d}:{:d} "))
		memmove(complaint, rest.bytes, rest.size + 1);
}

static bool decode(const struct decoder *decoder, const struct task *task,
		   struct decoder_status *status, struct error *error)
{
	char *arguments[] = { "-order", "file", "-i", "perf.data", NULL };
	SCOPED_BY(go_perf_release)
	struct go_perf_parser parser = {
		.translation = { .take_line = task->take_line, .context = task->context },
	};

	if (!decoder_run_tool(decoder, task, arguments, go_perf_take_text, &parser, status, error))
		return false;
	drop_log_time(status->detail);
	if (status->exit_status == GO_PANIC)
		status->kind = DECODER_CRASHED;
	if (status->kind == DECODER_FINISHED)
		go_perf_finish(&parser);
	conclude_translation(&parser.translation, status);
	return true;
}

const struct decoder_type go_perf_decoder = {
	.name = "go-perf",
	.open = open_go_perf,
	.isolates_header = true,
	.decode = decode,
};

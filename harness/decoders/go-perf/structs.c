/*
 * The structs of go-perf's perffile package, as lines. A constant is read by what its name
 * means, not by the number that go-perf gives it: the name is what a caller goes by.
 */
#include "generators/format/abi.h"
#include "harness/decoders/go-perf/go_perf.h"
#include "harness/decoders/scan.h"

enum {
	BYTES_PER_KIB = 1024
};

static const char abi_names[] = "SampleRegsABINone SampleRegsABI32 SampleRegsABI64";

static const struct rule attr_rules[] = {
	{ "SampleFormat", "sample_type",
	  .bits = "IP TID Time Addr Read Callchain ID CPU Period StreamID Raw BranchStack RegsUser "
		  "StackUser Weight DataSrc Identifier Transaction RegsIntr PhysAddr Aux CGroup "
		  "DataPageSize CodePageSize WeightStruct" },
	{ "ReadFormat", "read_format", .bits = "TotalTimeEnabled TotalTimeRunning ID Group" },
	{ "Precise", "precise_ip",
	  .values = "EventPrecisionArbitrarySkid EventPrecisionConstantSkid "
		    "EventPrecisionTryZeroSkid EventPrecisionZeroSkip" },
	{ "BranchSampleType", "branch_sample_type",
	  .bits = "User Kernel HV Any AnyCall AnyReturn IndCall AbortTX InTX NoTX Cond CallStack "
		  "IndJump Call NoFlags NoCycles TypeSave HWIndex" },
	RENAME("SampleFreq", "sample_period"),
	RENAME("WakeupWatermark", "wakeup_events"),
	{ 0 },
};

static const char attr_flags[] =
	"Disabled Inherit Pinned Exclusive ExcludeUser ExcludeKernel ExcludeHypervisor ExcludeIdle "
	"Mmap Comm Freq InheritStat EnableOnExec Task WakeupWatermark MmapData SampleIDAll "
	"ExcludeHost ExcludeGuest ExcludeCallchainKernel ExcludeCallchainUser MmapInodeData "
	"CommExec ClockID ContextSwitch WriteBackward Namespaces Ksymbol AuxOutput CGroup TextPoke "
	"BuildID InheritThread RemoveOnExec Sigtrap";

static const struct rule attr_flag_rules[] = {
	RENAME("ExcludeHypervisor", "exclude_hv"),
	RENAME("WakeupWatermark", "watermark"),
	RENAME("MmapInodeData", "mmap2"),
	RENAME("ClockID", "use_clockid"),
	{ 0 },
};

static const struct rule sample_rules[] = {
	{ "CPUMode", "misc", .width = 3,
	  .values = "CPUModeUnknown CPUModeKernel CPUModeUser CPUModeHypervisor "
		    "CPUModeGuestKernel CPUModeGuestUser" },
	{ "ExactIP", "misc", .shift = 14, .width = 1 },
	RENAME("SampleRead", "read.cntr"),
	RENAME("BranchStack", "branches"),
	RENAME("Mispredicted", "mispred"),
	RENAME("InTransaction", "in_tx"),
	{ "RegsUserABI", "regs_user.abi", .values = abi_names },
	RENAME("RegsUser", "regs_user.regs"),
	{ "RegsIntrABI", "regs_intr.abi", .values = abi_names },
	RENAME("RegsIntr", "regs_intr.regs"),
	RENAME("StackUser", "stack_user.data"),
	RENAME("StackUserDynSize", "stack_user.dyn_size"),
	RENAME("Weights", "weight_struct"),
	RENAME("Var1", "var1_dw"),
	RENAME("Var2", "var2_w"),
	RENAME("Var3", "var3_w"),
	{ "Transaction", "transaction", .width = 32,
	  .bits = "Elision Transaction Sync Async Retry Conflict CapacityWrite CapacityRead" },
	{ "AbortCode", "transaction", .shift = 32, .width = 32 },
	{ 0 },
};

static const struct rule record_rules[] = {
	{ "Exec", "misc", .shift = 13, .width = 1 },
	{ "Out", "misc", .shift = 13, .width = 1 },
	{ "Preempt", "misc", .shift = 14, .width = 1 },
	RENAME("NumLost", "lost"),
	RENAME("SwitchPID", "next_prev_pid"),
	RENAME("SwitchTID", "next_prev_tid"),
	RENAME("Namespaces", "link_info"),
	RENAME("Inode", "ino"),
	{ "KsymType", "ksym_type", .values = "Unknown Bpf Ool" },
	{ "EventType", "type", .values = "Unknown ProgLoad ProgUnload" },
	{ "Flags", "flags", .bits = "Unregister" },
	RENAME("Old", "old_bytes"),
	RENAME("New", "new_bytes"),
	RENAME("ID", "hw_id"),
	RENAME("Kind", "type"),
	RENAME("Ref", "reference"),
	{ 0 },
};

static const struct rule aux_rules[] = {
	RENAME("Offset", "aux_offset"),
	RENAME("Size", "aux_size"),
	{ "Flags", "flags", .width = 8, .bits = "Truncated Overwrite Partial Collision" },
	{ 0 },
};

/* MMAP and MMAP2 are not here: both are printed as RecordTypeMmap, and cannot be told apart. */
static const struct printed_type {
	const char *name, *kind;
	const struct rule *rules;
} record_types[] = {
	{ "RecordTypeLost", "lost", record_rules },
	{ "RecordTypeComm", "comm", record_rules },
	{ "RecordTypeExit", "exit", record_rules },
	{ "RecordTypeThrottle", "throttle", record_rules },
	{ "RecordTypeFork", "fork", record_rules },
	{ "RecordTypeAux", "aux", aux_rules },
	{ "RecordTypeItraceStart", "itrace_start", record_rules },
	{ "RecordTypeLostSamples", "lost_samples", record_rules },
	{ "RecordTypeSwitch", "switch", record_rules },
	{ "RecordTypeSwitchCPUWide", "switch_cpu_wide", record_rules },
	{ "RecordTypeNamespaces", "namespaces", record_rules },
	{ "RecordTypeKsymbol", "ksymbol", record_rules },
	{ "RecordTypeBPFEvent", "bpf_event", record_rules },
	{ "RecordTypeCGroup", "cgroup", record_rules },
	{ "RecordTypeTextPoke", "text_poke", record_rules },
	{ "RecordTypeAuxOutputHardwareID", "aux_output_hw_id", record_rules },
	{ "RecordTypeAuxtraceInfo", "auxtrace_info", record_rules },
	{ "RecordTypeAuxtrace", "auxtrace", record_rules },
};

static bool says(const struct value *value, const char *word)
{
	if (value_is(value, VALUE_TEXT))
		for_each_piece(each, value->span, "|")
			if (span_is(each, word))
				return true;
	return false;
}

/* Gives `into` a true or false member for each of the names. */
static void spread_flags(struct arena *arena, const struct value *flags, const char *names,
			 struct value *into)
{
	for (struct span rest = span_of_string(names); flags && rest.size;) {
		struct span name = next_piece(&rest, " ");
		const char *key = arena_copy(arena, name.bytes, name.size);

		value_add_string(arena, into, key, says(flags, key) ? "true" : "false");
	}
}

bool go_perf_translate_attr(struct go_perf_parser *parser, struct value *attr)
{
	static const char *const second_members[] = { "SampleFreq", "WakeupWatermark" };
	struct translation *translation = &parser->translation;
	struct value *line = value_new_line(&translation->arena, "attr");
	struct value *flags = value_add(&translation->arena, NULL, NULL, VALUE_OBJECT);

	/* Of the two members of a union, the one that is not in use is zero. */
	for (size_t i = 0; i < ARRAY_SIZE(second_members); i++)
		if (says(value_member(attr, second_members[i]), "0"))
			value_remove(attr, second_members[i]);
	spread_flags(&translation->arena, value_member(attr, "Flags"), attr_flags, flags);
	if (!translate(translation, attr_rules, attr, key_of_line(line), line) ||
	    !translate(translation, attr_flag_rules, flags, key_of_line(line), line))
		return false;
	parser->reads_groups = value_number_of(line, "read_format") & FORMAT_GROUP;
	translation_emit(translation, line);
	return true;
}

/* perfdump prints a feature that the file lacks as empty or zero. */
bool go_perf_translate_features(struct translation *translation, const struct value *printed)
{
	static const char *const strings[] = { "hostname", "osrelease", "version",
					       "arch",	   "cpudesc",	"cpuid" };
	static const struct rule no_rules[1];
	struct arena *arena = &translation->arena;
	struct value *line = new_feature_line(arena, "nrcpus");
	uint64_t bytes;

	if (!translate(translation, no_rules, printed, key_of_line(line), line) ||
	    !translate_number(translation, value_member(printed, "total_mem"), no_rules, &bytes))
		return false;
	if (value_number_of(line, "available") || value_number_of(line, "online"))
		translation_emit(translation, line);
	line = new_feature_line(arena, "total_mem");
	set_bits(arena, line, "value", bytes / BYTES_PER_KIB, UINT64_MAX / BYTES_PER_KIB);
	if (bytes)
		translation_emit(translation, line);
	for (size_t i = 0; i < ARRAY_SIZE(strings); i++) {
		const struct value *text = value_member(printed, strings[i]);

		line = new_feature_line(arena, strings[i]);
		value_add_copy(arena, line, "value", text);
		if (text->span.size)
			translation_emit(translation, line);
	}
	return true;
}

/* Each count has the times, and a single value is printed as a group of one. */
static bool reshape_read(struct go_perf_parser *parser, const struct value *record,
			 struct value *sample)
{
	struct value *read = value_member(sample, "read");

	if (!read)
		return true;
	if (!parser->reads_groups)
		value_remove(read, "cntr");
	return translate(&parser->translation, sample_rules,
			 value_first(value_member(record, "SampleRead")), key_find("sample.read"),
			 read);
}

static bool translate_sample(struct go_perf_parser *parser, struct value *record)
{
	struct translation *translation = &parser->translation;
	struct value *line = value_new_line(&translation->arena, "sample");

	/* It is taken apart in a way that loses bits. */
	value_remove(record, "DataSrc");
	for_each_value(branch, value_member(record, "BranchStack"))
		spread_flags(&translation->arena, value_member(branch, "Flags"),
			     "Mispredicted Predicted InTransaction Abort", branch);
	if (!translate(translation, sample_rules, record, key_of_line(line), line) ||
	    !reshape_read(parser, record, line))
		return false;
	translation_emit(translation, line);
	return true;
}

/*
 * A record starts with the fields that all have, which hold its trailer. Where it has a pid or a
 * time of its own, go-perf puts that there instead: what the decoder shows says which is which.
 */
static bool translate_trailer(struct translation *translation, const struct value *record,
			      struct value *line)
{
	const struct key *key = key_child(key_of_line(line), "sample_id");
	struct arena *arena = &translation->arena;
	struct value *common = value_add(arena, NULL, NULL, VALUE_OBJECT);

	for_each_value(field, record) {
		if (!strcmp(field->key, "Res"))
			break;
		value_add_copy(arena, common, field->key, field);
	}
	return !key || translate(translation, record_rules, common, key,
				 value_add(arena, line, "sample_id", VALUE_OBJECT));
}

bool go_perf_translate_record(struct go_perf_parser *parser, struct span type, struct value *record)
{
	struct translation *translation = &parser->translation;
	const struct printed_type *known = NULL;
	bool unthrottles = says(value_member(record, "Enable"), "false");
	struct value *line;

	if (span_is(type, "RecordTypeSample"))
		return translate_sample(parser, record);
	for (size_t i = 0; i < ARRAY_SIZE(record_types); i++)
		if (span_is(type, record_types[i].name))
			known = &record_types[i];
	if (!known)
		return true;
	line = value_new_line(&translation->arena, unthrottles ? "unthrottle" : known->kind);
	if (!translate(translation, known->rules, record, key_of_line(line), line) ||
	    !translate_trailer(translation, record, line))
		return false;
	translation_emit(translation, line);
	return true;
}

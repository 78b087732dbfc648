/* The numbers that shape a layout. They are fixed by the kernel's and perf's ABI. */
#ifndef GENERATORS_FORMAT_ABI_H
#define GENERATORS_FORMAT_ABI_H

enum sample_bit {
	SAMPLE_IP = 1 << 0,
	SAMPLE_TID = 1 << 1,
	SAMPLE_TIME = 1 << 2,
	SAMPLE_ADDR = 1 << 3,
	SAMPLE_READ = 1 << 4,
	SAMPLE_CALLCHAIN = 1 << 5,
	SAMPLE_ID = 1 << 6,
	SAMPLE_CPU = 1 << 7,
	SAMPLE_PERIOD = 1 << 8,
	SAMPLE_STREAM_ID = 1 << 9,
	SAMPLE_RAW = 1 << 10,
	SAMPLE_BRANCH_STACK = 1 << 11,
	SAMPLE_REGS_USER = 1 << 12,
	SAMPLE_STACK_USER = 1 << 13,
	SAMPLE_WEIGHT = 1 << 14,
	SAMPLE_DATA_SRC = 1 << 15,
	SAMPLE_IDENTIFIER = 1 << 16,
	SAMPLE_TRANSACTION = 1 << 17,
	SAMPLE_REGS_INTR = 1 << 18,
	SAMPLE_PHYS_ADDR = 1 << 19,
	SAMPLE_AUX = 1 << 20,
	SAMPLE_CGROUP = 1 << 21,
	SAMPLE_DATA_PAGE_SIZE = 1 << 22,
	SAMPLE_CODE_PAGE_SIZE = 1 << 23,
	SAMPLE_WEIGHT_STRUCT = 1 << 24,
	SAMPLE_KNOWN_BITS = (1 << 25) - 1,
};

enum read_format_bit {
	FORMAT_TOTAL_TIME_ENABLED = 1 << 0,
	FORMAT_TOTAL_TIME_RUNNING = 1 << 1,
	FORMAT_ID = 1 << 2,
	FORMAT_GROUP = 1 << 3,
	FORMAT_LOST = 1 << 4,
	FORMAT_KNOWN_BITS = (1 << 5) - 1,
};

enum branch_sample_bit {
	SAMPLE_BRANCH_ANY = 1 << 3,
	SAMPLE_BRANCH_HW_INDEX = 1 << 17,
	SAMPLE_BRANCH_COUNTERS = 1 << 19,
	SAMPLE_BRANCH_KNOWN_BITS = (1 << 20) - 1,
};

enum regs_abi {
	REGS_ABI_32 = 1,
	REGS_ABI_MASK = 3, /* the bits that tell the word size */
	REGS_ABI_SIMD = 4,
};

enum misc_bit {
	MISC_USER = 2,
	MISC_MAP_INCOMPLETE = 1 << 12, /* perf gave up reading /proc at this mapping */
	MISC_MMAP_BUILD_ID = 1 << 14,
	MISC_BUILD_ID_SIZE = 1 << 15,
};

/* Only those that code outside their table needs. */
enum record_type {
	RECORD_COMM = 3,
	RECORD_SAMPLE = 9,
	RECORD_KSYMBOL = 17,
	RECORD_BPF_EVENT = 18,
	RECORD_TEXT_POKE = 20,
	RECORD_USER_TYPE_START = 64,
	RECORD_HEADER_ATTR = 64,
	RECORD_HEADER_TRACING_DATA = 66,
	RECORD_HEADER_BUILD_ID = 67,
	RECORD_AUXTRACE_INFO = 70,
	RECORD_AUXTRACE = 71,
	RECORD_CPU_MAP = 74,
	RECORD_EVENT_UPDATE = 78,
	RECORD_HEADER_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
};

enum event_update_type {
	UPDATE_UNIT,
	UPDATE_SCALE,
	UPDATE_NAME,
	UPDATE_CPUS,
};

enum feature_number {
	FEATURE_BUILD_ID = 2,
	FEATURE_NRCPUS = 7,
	FEATURE_GROUP_DESC = 17,
	FEATURE_AUXTRACE = 18,
	FEATURE_DIR_FORMAT = 24,
	FEATURE_COMPRESSED = 27,
	FEATURE_CPU_PMU_CAPS = 28,
	FEATURE_PMU_CAPS = 31,
	FEATURE_MEMORY_RANGES = 35,
	FEATURE_BITS = 256,
	/* The header points to this section itself, but in all else it is like a feature. */
	FEATURE_EVENT_TYPES = FEATURE_BITS,
	FEATURE_COUNT,
};

enum {
	TYPE_TRACEPOINT = 2 /* of an attr, whose config is then the id in a description */
};

enum {
	ATTR_SIZE_OFFSET = 4,
	ATTR_SAMPLE_TYPE_OFFSET = 24,
	ATTR_SIZE_FIRST = 64, /* what a size of 0 stands for */
	ATTR_SIZE_BEFORE_SIMD = 144,
	ATTR_SIZE_LATEST = 176,
	ATTR_SIZE_LIMIT = 4096,
	AUXTRACE_RECORD_SIZE = 48, /* before its trace */
	EVENT_NAME_SIZE = 64,
	EVENT_TYPE_SIZE = 8 + EVENT_NAME_SIZE,
	RECORD_SIZE_OFFSET = 6,
	RECORD_HEADER_SIZE = 8,
	RECORD_SIZE_LIMIT = 65535,
};

#endif

/* Events with a print fmt of their own. Each sample states the text that it must print. */
#include "suite/cases/tracer.h"

static struct tracer begin_printing(struct listing *listing, uint64_t storage, const char *why)
{
	return begin_tracing(listing, storage, "sample.printed", why);
}

static void add_printing(struct tracer *tracer, const char *name, const struct declaration *fields,
			 const char *print_fmt)
{
	set_text(add_tracepoint(tracer, "demo", name, 0, fields), "print_fmt", "%s", print_fmt);
}

static struct node add_hit_printing(struct tracer *tracer, const char *text)
{
	struct node sample = add_hit(tracer, 0);

	set_text(sample, "printed", "%s", text);
	return sample;
}

static void set_value(struct node sample, const char *name, uint64_t number)
{
	set(add_field(sample, name), "value", number);
}

static void add_string(struct node tracing_data, uint64_t address, const char *text)
{
	struct node string = append_object(array_in(tracing_data, "printk"));

	set(string, "address", address);
	set_text(string, "text", "%s", text);
}

static void build_string_pointer(struct listing *listing, uint64_t storage)
{
	static const char *const texts[] = { "Start of a grace period", "End of it" };
	struct tracer tracer = begin_printing(
		listing, storage,
		"A pointer that is printed with %s is swapped before the printk table is searched for it");
	uint64_t address = tracer.word == 32 ? 0xc2801a2b : UINT64_C(0xffffffff82801a2b);
	struct node tracing_data;

	add_printing(&tracer, "note", DECLARE({ "const char *", "s" }), "\"%s\", REC->s");
	tracing_data = add_tracing_data(&tracer);
	for (unsigned i = 0; i < ARRAY_SIZE(texts); i++, address -= 0x1040) {
		add_string(tracing_data, address, texts[i]);
		set_value(add_hit_printing(&tracer, texts[i]), "s", address);
	}
}

/* The table has a line for each use of a string, in no order. */
static void build_printk_table(struct listing *listing, uint64_t storage)
{
	struct tracer tracer = begin_tracing(
		listing, storage,
		storage & IN_PIPE ? "header_tracing_data.printk" : "feature.tracing_data.printk",
		"The printk table is text, whose addresses have 64 bits in either byte order");
	struct node tracing_data;

	add_event(listing, USUAL_SAMPLE);
	tracing_data = add_tracing_data(&tracer);
	add_string(tracing_data, alternating(0, 64, 0), "queue \\\"%s\\\" : %d\\n");
	add_string(tracing_data, alternating(0, 64, 1), "Rescheduling interrupts");
	add_string(tracing_data, alternating(0, 64, 1), "Rescheduling interrupts");
	add_string(tracing_data, marker(1, 64), "");
	if (storage & IN_PIPE)
		add_line(listing, "finished_round");
}

static void build_size_t(struct listing *listing, uint64_t storage)
{
	struct tracer tracer =
		begin_printing(listing, storage, "%zu takes as many bits as the kernel's long has");
	bool wide = tracer.word == 64;
	struct node sample;

	add_printing(&tracer, "write", DECLARE({ "size_t", "count" }, { "ssize_t", "done" }),
		     "\"count=%zu (0x%zx) done=%zd\", REC->count, REC->count, REC->done");
	add_tracing_data(&tracer);
	sample = add_hit_printing(&tracer, wide ? "count=4294967557 (0x100000105) done=8589934850" :
						  "count=2147483909 (0x80000105) done=258");
	set_value(sample, "count", wide ? UINT64_C(0x100000105) : 0x80000105);
	set_value(sample, "done", wide ? UINT64_C(0x200000102) : 0x102);
}

static void build_negative(struct listing *listing, uint64_t storage)
{
	struct tracer tracer = begin_printing(
		listing, storage,
		storage & WORD_32 ?
			"A negative long keeps its sign under %ld" :
			"A negative field that is narrower than an int keeps its sign under %d");

	if (tracer.word == 32)
		add_printing(&tracer, "result", DECLARE({ "long", "ret" }),
			     "\"ret=%ld\", REC->ret");
	else
		add_printing(&tracer, "result", DECLARE({ "short", "ret" }),
			     "\"ret=%d\", REC->ret");
	add_tracing_data(&tracer);
	set_value(add_hit_printing(&tracer, "ret=-1000"), "ret", (uint64_t)-1000);
	set_value(add_hit_printing(&tracer, "ret=258"), "ret", 258);
}

static void build_character(struct listing *listing, uint64_t storage)
{
	struct tracer tracer =
		begin_printing(listing, storage, "%c prints the low byte of a field of any size");
	struct node sample;

	add_printing(&tracer, "state", DECLARE({ "char", "state" }, { "int", "mode" }),
		     "\"state=%c mode=%c\", REC->state, REC->mode");
	add_tracing_data(&tracer);
	sample = add_hit_printing(&tracer, "state=R mode=w");
	set_value(sample, "state", 'R');
	set_value(sample, "mode", 'w');
}

/* Bits 1, 2, 33, 63, 64 and 72, so that a range crosses from one long to the next. */
static void add_mask(struct tracer *tracer, const char *text)
{
	static const uint64_t quads[] = { UINT64_C(0x8000000200000006), 0x101 };
	struct node values;

	add_tracing_data(tracer);
	values = array_in(add_field(add_hit_printing(tracer, text), "mask"), "values");
	for (unsigned bit = 0; bit < 64 * ARRAY_SIZE(quads); bit += tracer->word)
		append(values, quads[bit / 64] >> bit % 64 & low_bits(tracer->word));
}

static void build_cpumask(struct listing *listing, uint64_t storage)
{
	struct tracer tracer = begin_printing(
		listing, storage,
		"The first long of a CPU mask has the lowest CPUs in either byte order");

	add_printing(&tracer, "send_mask", DECLARE({ "__data_loc cpumask_t", "mask" }),
		     "\"cpus=%s\", __get_cpumask(mask)");
	add_mask(&tracer, "cpus=1-2,33,63-64,72");
}

static void build_bitmask(struct listing *listing, uint64_t storage)
{
	struct tracer tracer = begin_printing(
		listing, storage,
		"The first long of a bitmask has the lowest bits in either byte order");

	add_printing(&tracer, "raise", DECLARE({ "__data_loc unsigned long[]", "mask" }),
		     "\"mask=%s\", __get_bitmask(mask)");
	add_mask(&tracer, "mask=00000000,00000101,80000002,00000006");
}

static void add_address(struct tracer *tracer, const char *text, const uint8_t *bytes, size_t size)
{
	struct node values = array_in(add_field(add_hit_printing(tracer, text), "peer"), "values");

	for (size_t i = 0; i < size; i++)
		append(values, bytes[i]);
}

static void add_addresses(struct tracer *tracer)
{
	static const uint8_t ipv4[16] = { 2, 0, 0x1f, 0x90, 192, 0, 2, 1 };
	static const uint8_t ipv6[28] = { 10,	0,    0x01, 0xbb,	 0,    0x0a, 0x0b,
					  0x0c, 0xfe, 0x80, [22] = 0x1a, 0x2b, 3,    1 };

	add_tracing_data(tracer);
	add_address(tracer, "peer=192.0.2.1:8080", ipv4, sizeof(ipv4));
	add_address(tracer, "peer=[fe80::1a2b]:443", ipv6, sizeof(ipv6));
}

static void build_sockaddr(struct listing *listing, uint64_t storage)
{
	struct tracer tracer = begin_printing(
		listing, storage,
		"In a socket address the family has the kernel's byte order, and the port the network's");

	add_printing(&tracer, "connect", DECLARE({ "__u8[28]", "peer" }),
		     "\"peer=%pISpc\", REC->peer");
	add_addresses(&tracer);
}

static void build_dynamic_sockaddr(struct listing *listing, uint64_t storage)
{
	struct tracer tracer = begin_printing(
		listing, storage,
		"A socket address in a dynamic array is as long as its family needs");

	add_printing(&tracer, "accept", DECLARE({ "__data_loc u8[]", "peer" }),
		     "\"peer=%pISpc\", __get_sockaddr(peer)");
	add_addresses(&tracer);
}

void register_tracepoint_text(struct registry *registry)
{
	add_case(registry, build_string_pointer, IN_FILE, "tracepoint/string-pointer");
	add_case(registry, build_string_pointer, WORD_32, "tracepoint/string-pointer-32");
	add_case(registry, build_printk_table, IN_FILE, "tracepoint/printk-table");
	add_case(registry, build_printk_table, IN_PIPE | SHORT_RECORD,
		 "tracepoint/printk-table-pipe");
	add_case(registry, build_size_t, IN_FILE, "tracepoint/size-t");
	add_case(registry, build_size_t, WORD_32, "tracepoint/size-t-32");
	add_case(registry, build_negative, IN_FILE, "tracepoint/negative-short");
	add_case(registry, build_negative, WORD_32, "tracepoint/negative-long-32");
	add_case(registry, build_character, IN_FILE, "tracepoint/character");
	add_case(registry, build_cpumask, IN_FILE, "tracepoint/cpumask");
	add_case(registry, build_cpumask, WORD_32, "tracepoint/cpumask-32");
	add_case(registry, build_bitmask, IN_FILE, "tracepoint/bitmask");
	add_case(registry, build_bitmask, WORD_32, "tracepoint/bitmask-32");
	add_case(registry, build_sockaddr, IN_FILE, "tracepoint/socket-address");
	add_case(registry, build_dynamic_sockaddr, IN_FILE, "tracepoint/socket-address-dynamic");
}

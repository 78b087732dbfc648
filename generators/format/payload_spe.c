/*
 * The branch records of Arm's Statistical Profiling Extension. A record is a run of packets, each a
 * header byte and a little-endian number. Other records and packets are stepped over.
 */
#include "generators/format/bitfields.h"
#include "generators/format/payload_layout.h"

enum {
	HEADER_PADDING = 0x00,
	HEADER_END = 0x01,
	HEADER_EXTENDED = 0x20, /* its two low bits extend the index in the next byte */
	HEADER_FIRST_SIZED = 0x40,
	HEADER_SIZE_BITS = 0x30,
	HEADER_TIMESTAMP = 0x71, /* it ends a record too */
};

static const struct bitfield kinds[] = { { "conditional", 1 }, { "indirect", 1 }, { NULL, 6 } };
static const struct bitfield events[] = {
	{ NULL, 1 }, { "retired", 1 }, { NULL, 4 }, { "not_taken", 1 }, { "mispredicted", 1 },
};

/* In the order in which they are written. */
static const struct packet {
	uint8_t header;
	bool required;
	const char *key;	  /* of a whole number */
	struct packed_word flags; /* or else those of its first byte */
} packets[] = {
	{ 0xb0, true, .key = "pc" },
	{ 0x4a, true, .flags = { kinds, ARRAY_SIZE(kinds), .width = 8 } },
	{ 0x52, .flags = { events, ARRAY_SIZE(events), .width = 8 } },
	{ 0x98, .key = "latency" },
	{ 0xb1, .key = "target" },
	{ HEADER_TIMESTAMP, .key = "timestamp" },
};

static size_t number_size(uint8_t header)
{
	return (size_t)1 << ((header & HEADER_SIZE_BITS) >> 4);
}

/* Only the packet of events comes in several sizes. */
static bool has_header(const struct packet *packet, uint8_t header)
{
	return !((packet->header ^ header) &
		 (packet->flags.fields == events ? ~HEADER_SIZE_BITS : ~0));
}

static void code_packet_number(struct codec *codec, const struct packet *packet)
{
	if (packet->key)
		code_number(codec, packet->key, number_size(packet->header));
	else
		code_bitfields(codec, &packet->flags);
}

static bool is_given(const struct codec *codec, const struct packet *packet)
{
	for (size_t i = 0; i < packet->flags.count; i++)
		if (packet->flags.fields[i].key && given_peek(codec, packet->flags.fields[i].key))
			return true;
	return packet->required || (packet->key && given_peek(codec, packet->key));
}

static void write_record(struct codec *codec)
{
	codec_enter_object(codec, NULL);
	for (const struct packet *packet = packets; packet < packets + ARRAY_SIZE(packets);
	     packet++) {
		if (!applies(codec, is_given(codec, packet)))
			continue;
		code_derived(codec, NULL, 1, packet->header);
		code_packet_number(codec, packet);
		if (!packet->key)
			code_padding(codec, number_size(packet->header) - 1);
	}
	if (!given_peek(codec, "timestamp"))
		code_derived(codec, NULL, 1, HEADER_END);
	codec_leave(codec);
}

/*
 * Steps over a record, and notes where the number of each of our packets is. False if the trace
 * ends first, as it does when its buffer was full.
 */
static bool find_packets(struct codec *codec, size_t places[ARRAY_SIZE(packets)])
{
	const size_t limit = codec->at + PAYLOAD_ELEMENT_LIMIT / 2;
	unsigned high_index = 0;

	while (codec_left(codec)) {
		uint8_t header = codec->in[codec->at++];

		if (header == HEADER_END)
			return true;
		if (codec->at > limit ||
		    (header && header < HEADER_FIRST_SIZED && (header & ~3) != HEADER_EXTENDED)) {
			codec_fail(codec, CODEC_MISFIT, NULL, "it is no record");
			return false;
		}
		if (header < HEADER_FIRST_SIZED) {
			high_index = header & 3;
			continue;
		}
		if (number_size(header) > codec_left(codec))
			break;
		for (size_t i = 0; !high_index && i < ARRAY_SIZE(packets); i++)
			if (has_header(&packets[i], header))
				places[i] = codec->at;
		high_index = 0;
		codec->at += number_size(header);
		if (header == HEADER_TIMESTAMP)
			return true;
	}
	codec->at = codec->end;
	return false;
}

static void read_record(struct codec *codec)
{
	size_t places[ARRAY_SIZE(packets)] = { 0 }, end;

	if (codec->in[codec->at] == HEADER_PADDING) {
		codec->at++;
		return;
	}
	if (!find_packets(codec, places))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(packets); i++)
		if (packets[i].required && !places[i])
			return;
	end = codec->at;
	codec_enter_object(codec, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(packets); i++) {
		codec->at = places[i];
		if (places[i])
			code_packet_number(codec, &packets[i]);
	}
	codec_leave(codec);
	codec->at = end;
}

static void code_record(struct codec *codec)
{
	struct file_orders file = codec_begin_region(codec, ORDER_LE);

	(reading(codec) ? read_record : write_record)(codec);
	codec_end_region(codec, file);
}

const struct payload_layout spe_layout = {
	.key = "spe_branches",
	.bytes_key = "data",
	.needs = "an auxtrace_info of type 4, with two words or more, before it",
	.code = code_record,
	.least = 1,
};

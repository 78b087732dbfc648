/*
 * Prints the CPU of each sample in a little-endian perf.data file. It has one bug, which only a
 * big-endian host shows: docs/big-endian-builds.md finds it.
 */
#include <endian.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static FILE *file;

static uint64_t number_at(uint64_t offset, size_t size)
{
	uint64_t number = 0;

	if (fseeko(file, (off_t)offset, SEEK_SET) || fread(&number, size, 1, file) != 1)
		return 0;
	return le64toh(number);
}

static unsigned cpu_at(uint64_t offset)
{
	uint32_t word = (uint32_t)number_at(offset, sizeof(word));
	uint16_t cpu;

	memcpy(&cpu, &word, sizeof(cpu)); /* The bug. It should be: cpu = (uint16_t)word; */
	return cpu;
}

int main(int argc, char **argv)
{
	const uint64_t before_cpu = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
				    PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | PERF_SAMPLE_ID |
				    PERF_SAMPLE_STREAM_ID;
	uint64_t sample_type, skipped, at, end, size;

	file = argc == 2 ? fopen(argv[1], "rb") : NULL;
	if (!file || number_at(8, 8) != 104) {
		fputs("cpus: this is no little-endian perf.data file\n", stderr);
		return 1;
	}
	sample_type = number_at(number_at(24, 8) + 24, 8);
	skipped = 8 + 8 * (uint64_t)__builtin_popcountll(sample_type & before_cpu);
	end = number_at(40, 8) + number_at(48, 8);
	for (at = number_at(40, 8); at < end && (size = number_at(at + 6, 2)); at += size)
		if (number_at(at, 4) == PERF_RECORD_SAMPLE && sample_type & PERF_SAMPLE_CPU)
			printf("cpu %u\n", cpu_at(at + skipped));
	return 0;
}

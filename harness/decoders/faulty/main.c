/* perfconform-faulty FAULT FILE: prints a listing, with one mistake in it. */

#include "generators/base/output.h"
#include "generators/base/text.h"
#include "generators/listing/print.h"
#include "generators/reader.h"
#include "harness/decoders/faulty/faults.h"

static const struct fault {
	const char *name;
	void (*misread)(const struct record *record);
	unsigned parameter;
} faults[] = {
#define FAULT(name, function, parameter) { name, function, parameter },
#include "harness/decoders/faulty/faults.def"
};

static bool print_lines(struct reader *reader, const struct fault *fault, struct output *output,
			struct error *error)
{
	bool big = reader_encoding(reader).order == ORDER_BE, ok = true;
	SCOPED(arena) arena = { 0 };

	for (const struct line *line; ok && (line = reader_next(reader)); arena_reset(&arena)) {
		if (line->bytes.size)
			fault->misread(&(struct record){ line->value, line->bytes, big,
							 big != HOST_IS_BIG, &arena,
							 fault->parameter });
		/* The form may state the byte order, and only a fault may tell the twins apart. */
		value_remove(line->value, "form");
		print_line(&output->pending, line->value);
		ok = output_drain(output, error);
	}
	return ok;
}

static bool decode(const struct fault *fault, const char *path, struct error *error)
{
	struct reader *reader = reader_open(path, NULL, error);
	SCOPED_BY(output_abandon) struct output output = { 0 };
	bool ok;

	if (!reader)
		return false;
	ok = output_open(&output, "-", NULL, error) && print_lines(reader, fault, &output, error) &&
	     output_close(&output, error);
	return reader_close(reader, ok ? error : IGNORED_ERROR) && ok;
}

int main(int argc, char **argv)
{
	struct error error = { 0 };
	size_t index = 0;

	while (argc == 3 && index < ARRAY_SIZE(faults) && strcmp(faults[index].name, argv[1]) != 0)
		index++;
	if (argc != 3 || index == ARRAY_SIZE(faults))
		fail(&error, EX_USAGE,
		     "give a fault and a file; 'perfconform run --decoder faulty' lists the faults");
	else if (decode(&faults[index], argv[2], &error))
		return EX_OK;
	print_complaint("perfconform-faulty", error.message);
	return error.status;
}

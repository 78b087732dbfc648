/* perfconform-dump: the reference decoder alone, to be linked statically for any target. */
#include <getopt.h>
#include <signal.h>

#include "generators/base/suggest.h"
#include "generators/base/text.h"
#include "harness/dump/dump.h"
#include "harness/version.h"

static const char usage[] =
	"usage: perfconform-dump [--format FORMAT] [--perf-version VERSION] [--file-order] FILE";

static void print_warning(const char *message)
{
	print_complaint("perfconform-dump: warning", message);
}

static bool choose(const char *what, const char *(*names)(size_t), unsigned *index,
		   struct error *error)
{
	struct suggestion suggestion = { .typed = optarg };

	for (*index = 0; names(*index); ++*index) {
		if (!strcmp(names(*index), optarg))
			return true;
		suggestion_offer(&suggestion, names(*index));
	}
	return fail_unknown(error, what, &suggestion);
}

/* Leaves the path NULL, and a line for standard output in `answer`, for --help and --version. */
static bool parse_arguments(int argc, char **argv, struct dump_request *request,
			    const char **answer, struct error *error)
{
	static const struct option options[] = {
		{ "format", required_argument, NULL, 'f' },
		{ "perf-version", required_argument, NULL, 'p' },
		{ "file-order", no_argument, NULL, 'o' },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'v' },
		{ 0 },
	};
	unsigned generation = BRSTACK_CURRENT;
	bool ok = true;

	opterr = 0;
	for (int option; ok && (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
		if (option == 'f')
			ok = choose("format", dump_format_name, &request->format, error);
		else if (option == 'p')
			ok = choose("version", brstack_generation_name, &generation, error);
		else if (option == 'o')
			request->file_order = true;
		else if (option == 'h' || option == 'v')
			*answer = option == 'h' ? usage : "perfconform-dump " PERFCONFORM_VERSION;
		else
			ok = fail(error, EX_USAGE, "%s", usage);
	}
	if (!ok || *answer)
		return ok;
	request->generation = (enum brstack_generation)generation;
	if (optind != argc - 1)
		return fail(error, EX_USAGE, "%s", usage);
	request->path = argv[optind];
	output_keep_as_private_as(request->path);
	return true;
}

static bool print(const struct dump_request *request, const char *answer, struct error *error)
{
	SCOPED_BY(output_abandon) struct output output = { 0 };
	bool ok = output_open(&output, "-", NULL, error);

	if (ok && answer)
		buffer_printf(&output.pending, "%s\n", answer);
	return ok && (answer || dump_recording(request, &output, error)) &&
	       output_close(&output, error);
}

int main(int argc, char **argv)
{
	struct dump_request request = { .warn = print_warning };
	struct error error = { 0 };
	const char *answer = NULL;

	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	if (parse_arguments(argc, argv, &request, &answer, &error) &&
	    print(&request, answer, &error))
		return EX_OK;
	print_complaint("perfconform-dump", error.message);
	return error.status;
}

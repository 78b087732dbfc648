#include "harness/decoders/provide_perf.h"

#include <stdlib.h>

#include "generators/base/staging.h"
#include "harness/decoders/perf/tool.h"

static bool put_first_in_path(struct decoder *decoder, struct provided_perf *perf,
			      struct error *error)
{
	AUTO_FREE char *directory = make_private_directory(decoder->options->scratch, error);
	SCOPED(program) launcher = { 0 };

	if (!directory)
		return false;
	perf->launcher = xasprintf("%s/perf", directory);
	words_take(&decoder->environment, xasprintf("PATH=%s:%s", directory, search_path()));
	/* A tool may keep perf's text in temporary files, which a timeout would leave behind. */
	words_take(&decoder->environment, xasprintf("TMPDIR=%s", directory));
	/* With that PATH, a wrapper script that ends in "exec perf" would start itself for ever. */
	if (!program_write_launcher(&perf->found.program, perf->launcher, search_path(), error))
		return false;
	/* If it cannot be run, as on a noexec mount, the tool quietly takes another perf. */
	return program_find(&launcher, perf->launcher, NULL, NULL, error) ||
	       fail_within(error, "set TMPDIR to a directory from which programs can run");
}

static const char *name_of(const struct decoder *decoder)
{
	return decoder->name ? decoder->name : decoder->type->name;
}

static bool leaves_path_alone(const struct decoder *decoder, struct error *error)
{
	for (char *const *each = decoder->options->environment; each && *each; each++)
		if (!strncmp(*each, "PATH=", strlen("PATH=")))
			return fail(error, EX_USAGE,
				    "--env PATH would hide which perf %s runs; name it with --perf",
				    name_of(decoder));
	return true;
}

static bool ask_about_zstd(const struct decoder *perf, bool *lacks_zstd, struct error *error)
{
	SCOPED(buffer) text = { 0 };
	SCOPED_BY(probe_end) struct probe probe = { 0 };
	bool ok = probe_begin(&probe, perf, error) &&
		  perf_capture(&probe.session, "version --build-options", &text);

	*lacks_zstd = strstr(buffer_string(&text), "zstd: [ OFF ]") != NULL;
	return ok;
}

bool provide_perf(struct decoder *decoder, struct provided_perf *provided, struct error *error)
{
	struct decoder_options *options = &provided->options;
	struct decoder *perf = &provided->found;

	*provided = (struct provided_perf){ .options = *decoder->options };
	*perf = (struct decoder){ .type = &perf_decoder, .options = options };
	options->command = NULL;
	if (!options->perf) {
		options->target = NULL;
		options->sysroot = NULL;
	}
	if (!leaves_path_alone(decoder, error))
		return false;
	if (!perf_find(perf, error))
		return fail_within(error, "%s needs a perf", name_of(decoder));
	decoder->release = perf->release;
	return ask_about_zstd(perf, &provided->lacks_zstd, error) &&
	       put_first_in_path(decoder, provided, error);
}

void provided_perf_release(struct provided_perf *provided)
{
	decoder_close(&provided->found);
	free(provided->launcher);
}

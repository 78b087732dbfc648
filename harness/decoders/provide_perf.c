#include "harness/decoders/provide_perf.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "generators/base/output.h"
#include "generators/base/staging.h"
#include "generators/base/text.h"
#include "harness/decoders/perf/perf.h"
#include "harness/decoders/perf/tool.h"

/*
 * A link would not do: the perf may need a sysroot's loader, or an emulator. It gets our own PATH
 * back, or a wrapper script that ends in "exec perf" would start itself for ever.
 */
static bool write_launcher(const char *path, const struct decoder *perf, struct error *error)
{
	const struct words *launch = &perf->program.launch;
	char *python_home = perf_python_home(perf->options);
	struct buffer script = { 0 };
	bool ok;

	buffer_add_string(&script, "#!/bin/sh\nPATH=");
	buffer_add_shell_word(&script, search_path());
	if (python_home) {
		buffer_add_string(&script, "\nexport PYTHONDONTWRITEBYTECODE=1 ");
		buffer_add_shell_word(&script, python_home);
	}
	buffer_add_string(&script, "\nexec");
	for (size_t i = 0; i < launch->count; i++) {
		buffer_add_char(&script, ' ');
		buffer_add_shell_word(&script, launch->words[i]);
	}
	buffer_add_string(&script, " \"$@\"\n");
	ok = write_file(path, span_of_buffer(&script), error) &&
	     (!chmod(path, S_IRWXU) || fail_errno(error, EX_CANTCREAT, "%s", path));
	buffer_release(&script);
	free(python_home);
	return ok;
}

/* Where it cannot be run, as under a noexec mount, the tool would quietly take another perf. */
static bool try_launcher(const char *path, struct error *error)
{
	struct program launcher;
	bool ok = program_find(&launcher, path, NULL, NULL, error);

	program_release(&launcher);
	return ok || fail_within(error, "set TMPDIR to a directory from which programs can run");
}

static bool put_first_in_path(struct decoder *decoder, const struct decoder *perf, char **launcher,
			      struct error *error)
{
	char *directory = make_private_directory(decoder->options->scratch, error), *path, *setting;
	bool ok;

	if (!directory)
		return false;
	path = *launcher = xasprintf("%s/perf", directory);
	setting = xasprintf("PATH=%s:%s", directory, search_path());
	words_add(&decoder->environment, setting);
	free(setting);
	/* A tool may keep perf's text in temporary files, which a timeout would leave behind. */
	setting = xasprintf("TMPDIR=%s", directory);
	words_add(&decoder->environment, setting);
	ok = write_launcher(path, perf, error) && try_launcher(path, error);
	free(setting);
	free(directory);
	return ok;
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
	struct buffer text = { 0 };
	struct probe probe;
	bool ok = probe_begin(&probe, perf, error) &&
		  perf_capture(&probe.session, "version --build-options", &text);

	*lacks_zstd = strstr(buffer_string(&text), "zstd: [ OFF ]") != NULL;
	probe_end(&probe);
	buffer_release(&text);
	return ok;
}

bool provide_perf(struct decoder *decoder, struct provided_perf *provided, struct error *error)
{
	char *command[] = { (char *)decoder->options->perf, NULL };
	struct decoder_options options = *decoder->options;
	struct decoder perf = { .type = &perf_decoder, .options = &options };
	bool ok;

	*provided = (struct provided_perf){ 0 };
	options.command = command;
	if (!options.perf) {
		options.target = NULL;
		options.sysroot = NULL;
	}
	ok = leaves_path_alone(decoder, error) &&
	     (perf_find(&perf, error) || fail_within(error, "%s needs a perf", name_of(decoder))) &&
	     ask_about_zstd(&perf, &provided->lacks_zstd, error) &&
	     put_first_in_path(decoder, &perf, &provided->launcher, error);
	if (ok) {
		provided->path = xstrdup(perf.program.path);
		provided->version = xstrdup(perf.version);
		provided->target = perf.program.target;
		provided->target_stated = perf.program.target_stated;
		decoder->release = perf.release;
	}
	perf.type = NULL; /* it was found, but never opened */
	decoder_close(&perf);
	return ok;
}

void provided_perf_release(struct provided_perf *provided)
{
	free(provided->version);
	free(provided->path);
	free(provided->launcher);
	*provided = (struct provided_perf){ 0 };
}

#include "harness/process/program.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "generators/base/output.h"
#include "generators/base/text.h"
#include "generators/listing/names.h"
#include "harness/process/distribution.h"
#include "harness/process/executable.h"
#include "harness/process/sysroot.h"

/* qemu's own share of the memory limit is about 150 MiB. */
static const uint64_t emulator_memory = 256 << 20;

static bool is_runnable(const char *path)
{
	struct stat status;

	if (stat(path, &status))
		return false;
	errno = S_ISDIR(status.st_mode) ? EISDIR : EACCES;
	return S_ISREG(status.st_mode) && !access(path, X_OK);
}

/* Links stay as they are: a virtual environment's python, for one, goes by its name. */
static char *absolute_path(const char *path)
{
	AUTO_FREE char *here = path[0] == '/' ? NULL : getcwd(NULL, 0);

	if (!here)
		return xstrdup(path);
	return xasprintf("%s/%s", here, strncmp(path, "./", 2) ? path : path + 2);
}

static char *find_in_path(const char *name)
{
	for (const char *entry = search_path();; entry++) {
		int length = (int)strcspn(entry, ":");
		AUTO_FREE char *path =
			xasprintf("%.*s%s%s", length, entry, length ? "/" : "", name);
		char *found = is_runnable(path) ? absolute_path(path) : NULL;

		entry += length;
		if (found || !*entry)
			return found;
	}
}

static const char *perf_advice(void)
{
	return host_distribution() == DISTRIBUTION_DEBIAN ? "; install the package linux-perf" :
							    "; install your distribution's perf";
}

static const char *qemu_package(void)
{
	return host_distribution() ? "the package qemu-user-static" : "qemu's user-mode emulators";
}

static bool locate(struct program *program, const char *name, struct error *error)
{
	if (strchr(name, '/')) {
		if (!is_runnable(name))
			return fail_errno(error, EX_UNAVAILABLE, "cannot run %s", name);
		program->path = absolute_path(name);
		return true;
	}
	program->path = find_in_path(name);
	if (program->path)
		return true;
	if (is_runnable(name))
		return fail(error, EX_UNAVAILABLE, "%s: command not found; did you mean ./%s?",
			    name, name);
	return fail(error, EX_UNAVAILABLE, "%s: command not found%s", name,
		    strcmp(name, "perf") ? "" : perf_advice());
}

/* "qemu-ppc64 version 7.2.22 (Debian ...)" becomes "qemu-ppc64 7.2.22". */
static bool take_emulator_version(void *context, struct span line)
{
	struct program *program = context;
	AUTO_FREE char *text = printable_excerpt(line, 200);
	const char *number = strstr(text, " version ");

	if (number && !program->emulator) {
		number += strlen(" version ");
		program->emulator = xasprintf("qemu-%s %.*s", program->target->name,
					      (int)strcspn(number, " ,"), number);
	}
	return true;
}

static bool ask_emulator_version(struct program *program, char *path, struct error *error)
{
	const struct process process = {
		.argv = (char *[]){ path, "--version", NULL },
		.limits = { .seconds = 30, .output = 1 << 20 },
		.handler = take_emulator_version,
		.context = program,
	};
	struct process_status ended;

	if (!process_run(&process, &ended, error))
		return false;
	if (ended.kind == ENDED_BY_INTERRUPT)
		return fail(error, EX_TEMPFAIL, "interrupted");
	return program->emulator ||
	       fail(error, EX_UNAVAILABLE, "%s does not tell its version%s%s; reinstall %s", path,
		    *ended.complaint ? ": " : "", ended.complaint, qemu_package());
}

static bool add_emulator(struct program *program, struct error *error)
{
	static const char *const suffixes[] = { "-static", "" };
	const char *target = program->target->name;
	AUTO_FREE char *path = NULL;

	for (size_t i = 0; !path && i < ARRAY_SIZE(suffixes); i++) {
		AUTO_FREE char *name = xasprintf("qemu-%s%s", target, suffixes[i]);

		path = find_in_path(name);
	}
	if (!path)
		return fail(error, EX_UNAVAILABLE,
			    "running %s takes qemu-%s-static or qemu-%s: install %s", program->path,
			    target, target, qemu_package());
	/* Any other prefix, the default one too, can shadow the file that we hand over. */
	words_add_all(&program->launch, (char *[]){ path, "-L", "/", NULL });
	return ask_emulator_version(program, program->launch.words[0], error);
}

bool is_shell(const char *name)
{
	return find_name(NAMES("sh", "ash", "bash", "dash", "ksh", "zsh"), basename(name)) >= 0;
}

/* The path of an interpreter that the kernel would not start for us, to be freed; or NULL. */
static char *find_interpreter(const char *name, const char *sysroot)
{
	AUTO_FREE char *usual = xasprintf("%s%s", strchr(name, '/') ? "" : "/usr/bin/", name);
	AUTO_FREE char *inside = sysroot ? find_in_root(sysroot, usual) : NULL;
	AUTO_FREE char *outside = strchr(name, '/') ? xstrdup(name) : find_in_path(name);
	const char *path = inside ? inside : outside;
	struct executable file = { 0 };
	bool is_elf = path && executable_read(&file, path, IGNORED_ERROR) && !file.script;

	free(file.interpreter);
	return is_elf && (inside || file.machine != host_elf_machine() ||
			  file.encoding.order != target_host()->encoding.order) ?
		       xstrdup(path) :
		       NULL;
}

static bool check_interpreter(const struct program *program, const char *interpreter,
			      struct error *error)
{
	AUTO_FREE char *name = printable_excerpt(span_of_string(interpreter), 200);

	if (is_runnable(interpreter))
		return true;
	if (strchr(interpreter, '\r'))
		return fail(error, EX_UNAVAILABLE, "cannot run %s: its #! line ends in CRLF",
			    program->path);
	return fail(error, EX_UNAVAILABLE, "cannot run %s: its interpreter '%s' is missing",
		    program->path, name);
}

static bool prepare_script(struct program *program, const char *first_line,
			   const struct target *wanted, const char *sysroot, struct error *error)
{
	AUTO_FREE char *interpreter = NULL;
	SCOPED(words) line = { 0 };
	char *script = program->path, **words;
	bool ok;

	words_add_pieces(&line, first_line, " \t");
	if (!line.count)
		return check_interpreter(program, "", error);
	for (words = line.words; words[1] && find_name(NAMES("env", "-S"), basename(*words)) >= 0;)
		words++;
	/* A shell is always the machine's own: it is what the shell starts that reads the file. */
	interpreter = is_shell(*words) ? NULL : find_interpreter(*words, sysroot);
	if (!interpreter)
		return check_interpreter(program, line.words[0], error);
	ok = program_find(program, interpreter, wanted, sysroot, error);
	words_add_all(&program->launch, words + 1);
	free(program->path);
	program->path = script;
	return ok;
}

static bool prepare_elf(struct program *program, const struct executable *file,
			const struct target *wanted, const char *sysroot, struct error *error)
{
	const struct target *target = target_of_machine(file->machine, file->encoding);

	if (!target && file->machine == host_elf_machine() && !target_host()->elf_machine)
		target = target_host();
	if (!target)
		return fail(error, EX_UNAVAILABLE,
			    "%s is for an unknown target (ELF machine %u, %u-bit, %s): "
			    "start it from a script",
			    program->path, file->machine, file->encoding.word,
			    order_name(file->encoding.order));
	if (wanted && wanted != target)
		return fail(error, EX_USAGE, "%s is a program for %s, not for %s", program->path,
			    target->name, wanted->name);
	program->target = target;
	program->dynamic = file->interpreter != NULL;
	program->sanitized = file->sanitized;
	return (target == target_host() || add_emulator(program, error)) &&
	       (!program->dynamic ||
		sysroot_add_loader(program, file->interpreter, sysroot, error));
}

bool program_find(struct program *program, const char *name, const struct target *target,
		  const char *sysroot, struct error *error)
{
	struct executable file = { 0 };
	bool ok;

	*program = (struct program){ .target = target ? target : target_host() };
	ok = locate(program, name, error) && executable_read(&file, program->path, error) &&
	     (file.script ? prepare_script(program, file.interpreter, target, sysroot, error) :
			    prepare_elf(program, &file, target, sysroot, error));
	program->script = file.script;
	program->target_stated =
		file.script && !program->emulator && program->target != target_host();
	if (ok && sysroot && !program->dynamic)
		ok = fail(error, EX_USAGE, "--sysroot would not be used, since %s is %s",
			  program->path,
			  file.script ? "a script whose interpreter is a shell, or is not in it" :
					"linked statically");
	if (ok)
		words_add(&program->launch, program->path);
	free(file.interpreter);
	return ok;
}

void program_release(struct program *program)
{
	free(program->path);
	free(program->emulator);
	free(program->sysroot);
	words_release(&program->launch);
	*program = (struct program){ 0 };
}

bool program_write_launcher(const struct program *program, const char *path, const char *search,
			    struct error *error)
{
	SCOPED(buffer) script = { 0 };

	buffer_add_string(&script, "#!/bin/sh\n");
	if (search) {
		buffer_add_string(&script, "PATH=");
		buffer_add_shell_word(&script, search);
	}
	/* A Python that it is linked to must find the sysroot's library, and leave it alone. */
	if (program->sysroot) {
		buffer_add_string(&script, "\nexport PYTHONDONTWRITEBYTECODE=1 PYTHONHOME=");
		buffer_add_shell_word(&script, program->sysroot);
		buffer_add_string(&script, "/usr");
	}
	buffer_add_string(&script, "\nexec");
	buffer_add_shell_words(&script, program->launch.words);
	buffer_add_string(&script, " \"$@\"\n");
	return write_file(path, span_of_buffer(&script), error) &&
	       (!chmod(path, S_IRWXU) || fail_errno(error, EX_CANTCREAT, "%s", path));
}

/*
 * Exit statuses cannot tell these from a refusal, and a decoder that never
 * started would then pass every case that it is meant to refuse.
 */
static const struct launch_failure {
	int status; /* or 0, for any failure */
	const char *pattern;
	const char *remedy;
} launch_failures[] = {
	/* When qemu gives up before the guest starts, it signs with its full name. */
	{ 0, "qemu-+([a-z0-9_-]): !(warning*)", "" },
	{ 127, "*error while loading shared libraries*",
	  "; install that library, or give --sysroot" },
	{ 127, "*symbol lookup error*", "; give the --sysroot that it was built for" },
	{ 1, "*' not found (required by *", "; give the --sysroot that it was built for" },
	{ 127, "*not found*", "" },
	{ 127, "*No such file or directory*", "" },
	{ 126, "*Exec format error*", "" },
	{ 126, "*Permission denied*", "" },
};

struct launch_watch {
	const struct process *process;
	char *lines[ARRAY_SIZE(launch_failures)]; /* the first that each pattern matches */
};

static void watch_launch(void *context, const char *line)
{
	struct launch_watch *watch = context;

	for (size_t i = 0; i < ARRAY_SIZE(launch_failures); i++)
		if (!watch->lines[i] && !fnmatch(launch_failures[i].pattern, line, FNM_EXTMATCH))
			watch->lines[i] = printable_excerpt(span_of_string(line), 400);
	if (watch->process->take_error)
		watch->process->take_error(watch->process->error_context, line);
}

static bool check_launch(const struct program *program, const struct launch_watch *watch,
			 const struct process_status *ended, struct error *error)
{
	if (ended->kind != ENDED_BY_EXIT || !ended->code)
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(launch_failures); i++) {
		const struct launch_failure *failure = &launch_failures[i];

		if (watch->lines[i] && (!failure->status || failure->status == ended->code))
			return fail(error, EX_UNAVAILABLE, "cannot start %s: %s%s", program->path,
				    watch->lines[i], failure->remedy);
	}
	return true;
}

bool program_run(const struct program *program, const struct process *process,
		 struct process_status *ended, struct error *error)
{
	struct launch_watch watch = { .process = process };
	struct process whole = *process;
	SCOPED(words) argv = { 0 };
	bool ok;

	words_add_all(&argv, program->launch.words);
	words_add_all(&argv, process->argv);
	whole.argv = argv.words;
	whole.take_error = watch_launch;
	whole.error_context = &watch;
	if (program->sanitized)
		whole.limits.memory = 0;
	if (program->emulator && whole.limits.memory)
		whole.limits.memory += MIN(emulator_memory, UINT64_MAX - whole.limits.memory);
	ok = process_run(&whole, ended, error) && check_launch(program, &watch, ended, error);
	for (size_t i = 0; i < ARRAY_SIZE(watch.lines); i++)
		free(watch.lines[i]);
	return ok;
}

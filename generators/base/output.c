#include "generators/base/output.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	WRITE_SIZE = 128 << 10
};

static mode_t withheld_rights;

static void withhold_as(const struct stat *input)
{
	mode_t mode = S_ISREG(input->st_mode) || S_ISDIR(input->st_mode) ? input->st_mode : 0;

	/* What we write belongs to our group, to which an input of another group gives nothing. */
	if (!(mode & (input->st_gid == getegid() ? S_IRGRP : S_IROTH)))
		withheld_rights |= S_IRWXG;
	if (!(mode & S_IROTH))
		withheld_rights |= S_IRWXO;
}

void output_keep_as_private_as(const char *input)
{
	AUTO_FREE char *header = xasprintf("%s/data", input);
	struct stat status;

	if (!(strcmp(input, "-") ? stat(input, &status) : fstat(STDIN_FILENO, &status)))
		withhold_as(&status);
	if (!stat(header, &status))
		withhold_as(&status);
	umask(umask(0) | withheld_rights);
	/* An empty file is one that the shell has just made for this output. */
	if (!fstat(STDOUT_FILENO, &status) && S_ISREG(status.st_mode) && !status.st_size &&
	    (status.st_mode & withheld_rights))
		fchmod(STDOUT_FILENO, status.st_mode & ACCESSPERMS & ~withheld_rights);
}

mode_t output_withheld_rights(void)
{
	return withheld_rights;
}

bool copy_file(const char *from, const char *to, struct error *error)
{
	SCOPED_BY(output_abandon) struct output output = { 0 };
	SCOPED_BY(input_close) struct input input = { 0 };

	return input_open(&input, from, error) && output_open(&output, to, to, error) &&
	       output_copy(&output, &input, error) && output_close(&output, error);
}

const char *temporary_directory(void)
{
	const char *directory = getenv("TMPDIR");

	return directory && *directory ? directory : "/tmp";
}

bool output_open(struct output *output, const char *path, const char *name, struct error *error)
{
	bool standard = !strcmp(path, "-");
	int fd = standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) :
			    open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);

	*output = (struct output){ .fd = fd };
	if (standard)
		name = "standard output";
	if (fd < 0)
		return fail_errno(error, EX_CANTCREAT, "%s", name);
	output->name = xstrdup(name);
	return true;
}

bool output_open_nameless(struct output *output, struct error *error)
{
	char *path = xasprintf("%s/perfconform.XXXXXX", temporary_directory());

	*output = (struct output){ .fd = mkostemp(path, O_CLOEXEC) };
	if (output->fd < 0) {
		fail_errno(error, EX_CANTCREAT, "cannot make a file in %s", temporary_directory());
		free(path);
		return false;
	}
	unlink(path);
	output->name = path;
	return true;
}

static void forget(struct output *output)
{
	free(output->name);
	buffer_release(&output->pending);
	*output = (struct output){ 0 };
}

void output_abandon(struct output *output)
{
	if (output->name)
		close(output->fd);
	forget(output);
}

bool output_close(struct output *output, struct error *error)
{
	bool ok = output_flush(output, error);

	if (close(output->fd) && ok)
		ok = fail_errno(error, EX_IOERR, "%s", output->name);
	forget(output);
	return ok;
}

static bool write_all(struct output *output, struct span bytes, struct error *error)
{
	while (bytes.size) {
		ssize_t done = write(output->fd, bytes.bytes, bytes.size);

		if (done < 0)
			return fail_errno(error, EX_IOERR, "%s", output->name);
		bytes = span_after(bytes, (size_t)done);
	}
	return true;
}

bool output_flush(struct output *output, struct error *error)
{
	struct span bytes = span_of_buffer(&output->pending);

	output->written += bytes.size;
	output->pending.size = 0;
	return write_all(output, bytes, error);
}

bool output_write(struct output *output, struct span bytes, struct error *error)
{
	output->written += bytes.size;
	return output_flush(output, error) && write_all(output, bytes, error);
}

bool output_drain(struct output *output, struct error *error)
{
	return output->pending.size < WRITE_SIZE || output_flush(output, error);
}

static bool seek_to(struct output *output, uint64_t offset, struct error *error)
{
	return lseek(output->fd, (off_t)offset, SEEK_SET) >= 0 ||
	       fail_errno(error, EX_IOERR, "%s", output->name);
}

bool output_overwrite(struct output *output, uint64_t offset, struct span bytes,
		      struct error *error)
{
	return output_flush(output, error) && seek_to(output, offset, error) &&
	       write_all(output, bytes, error) && seek_to(output, output->written, error);
}

bool output_extend(struct output *output, uint64_t size, struct error *error)
{
	if (!output_flush(output, error))
		return false;
	if (ftruncate(output->fd, (off_t)size))
		return fail_errno(error, EX_IOERR, "%s", output->name);
	output->written = size;
	return seek_to(output, size, error);
}

bool output_copy(struct output *output, struct input *input, struct error *error)
{
	struct span bytes;

	while (input_peek(input, 1, &bytes, error)) {
		if (!bytes.size)
			return true;
		buffer_add(&output->pending, bytes.bytes, bytes.size);
		input_skip(input, bytes.size);
		if (!output_drain(output, error))
			break;
	}
	return false;
}

bool write_file(const char *path, struct span contents, struct error *error)
{
	struct output output;

	if (!output_open(&output, path, path, error))
		return false;
	buffer_add(&output.pending, contents.bytes, contents.size);
	return output_close(&output, error);
}

bool write_file_in(const char *directory, const char *name, struct span contents,
		   struct error *error)
{
	AUTO_FREE char *path = xasprintf("%s/%s", directory, name);

	return write_file(path, contents, error);
}

bool create_directory(const char *path, struct error *error)
{
	return !mkdir(path, 0700) || fail_errno(error, EX_CANTCREAT, "%s", path);
}

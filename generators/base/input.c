#include "generators/base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "generators/base/interrupt.h"
#include "generators/base/output.h"

enum {
	READ_SIZE = 128 << 10,
	READ_SIZE_AFTER_JUMP = 4 << 10,
};

bool input_open(struct input *input, const char *path, struct error *error)
{
	bool standard = !strcmp(path, "-");
	int fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
			    open(path, O_RDONLY | O_CLOEXEC);
	struct stat status;

	*input = (struct input){ .fd = fd };
	if (fd < 0)
		return fail_errno(error, EX_NOINPUT, "%s", path);
	input->name = xstrdup(standard ? "standard input" : path);
	if (!fstat(fd, &status) && S_ISREG(status.st_mode) && lseek(fd, 0, SEEK_CUR) == 0) {
		input->seekable = true;
		input->size = (uint64_t)status.st_size;
	}
	return true;
}

void input_close(struct input *input)
{
	if (input->name)
		close(input->fd);
	free(input->name);
	buffer_release(&input->window);
	*input = (struct input){ 0 };
}

static bool read_more(struct input *input, struct error *error)
{
	size_t size = input->jumped ? READ_SIZE_AFTER_JUMP : READ_SIZE;
	ssize_t got;

	input->jumped = false;
	buffer_drop_front(&input->window, input->start);
	input->start = 0;
	do {
		if (interrupted())
			return fail(error, EX_TEMPFAIL, "interrupted");
		got = read(input->fd, buffer_room(&input->window, size), size);
	} while (got < 0 && errno == EINTR);
	if (got < 0)
		return fail_errno(error, errno == EISDIR ? EX_NOINPUT : EX_IOERR, "%s",
				  input->name);
	input->window.size += (size_t)got;
	input->ended = !got;
	return true;
}

bool input_read_and_peek(struct input *input, size_t size, struct span *bytes, struct error *error)
{
	*bytes = (struct span){ 0 };
	while (input->window.size - input->start < size && !input->ended)
		if (!read_more(input, error))
			return false;
	if (input->window.bytes)
		*bytes = (struct span){ input->window.bytes + input->start,
					input->window.size - input->start };
	return true;
}

bool input_make_seekable(struct input *input, struct error *error)
{
	SCOPED_BY(output_abandon) struct output spool = { 0 };

	if (input->seekable)
		return true;
	if (!output_open_nameless(&spool, error) || !output_copy(&spool, input, error) ||
	    !output_flush(&spool, error))
		return false;
	dup3(spool.fd, input->fd, O_CLOEXEC);
	input->seekable = true;
	input->size = input->offset;
	return input_seek(input, 0, error);
}

bool input_seek(struct input *input, uint64_t offset, struct error *error)
{
	uint64_t window_offset = input->offset - input->start;

	if (offset >= window_offset && offset - window_offset < input->window.size) {
		input->start = (size_t)(offset - window_offset);
	} else {
		if (lseek(input->fd, (off_t)MIN(offset, input->size), SEEK_SET) < 0)
			return fail_errno(error, EX_IOERR, "%s", input->name);
		input->window.size = 0;
		input->start = 0;
		input->ended = false;
		input->jumped = true;
	}
	input->offset = offset;
	return true;
}

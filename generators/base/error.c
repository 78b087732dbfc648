#define DEFINING_FAIL
#include "generators/base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append_cause(struct error *error, const char *cause)
{
	size_t used = strlen(error->message);

	snprintf(error->message + used, sizeof(error->message) - used, ": %s", cause);
}

bool fail(struct error *error, int status, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(error->message, sizeof(error->message), format, args);
	va_end(args);
	error->status = status;
	error->line = 0;
	return false;
}

bool fail_errno(struct error *error, int status, const char *format, ...)
{
	const char *cause = strerror(errno);
	va_list args;

	va_start(args, format);
	vsnprintf(error->message, sizeof(error->message), format, args);
	va_end(args);
	append_cause(error, cause);
	error->status = status;
	error->line = 0;
	return false;
}

bool fail_within(struct error *error, const char *format, ...)
{
	struct error inner = *error;
	va_list args;

	va_start(args, format);
	vsnprintf(error->message, sizeof(error->message), format, args);
	va_end(args);
	append_cause(error, inner.message);
	return false;
}

void warn_through(warning_handler *handler, const char *format, ...)
{
	char message[1024];
	va_list args;

	if (!handler)
		return;
	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	handler(message);
}

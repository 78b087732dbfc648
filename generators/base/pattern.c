#include "generators/base/pattern.h"

bool regex_compile(regex_t *compiled, const char *pattern, struct error *error)
{
	int fault = regcomp(compiled, pattern, REG_EXTENDED | REG_NOSUB);
	char cause[100];

	if (!fault)
		return true;
	regerror(fault, compiled, cause, sizeof(cause));
	return fail(error, EX_USAGE, "'%.200s' is no extended regular expression: %s", pattern,
		    cause);
}

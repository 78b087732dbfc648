#ifndef HARNESS_VERSION_H
#define HARNESS_VERSION_H

/* mk/release.mk reads this line. */
#define PERFCONFORM_VERSION "0.3.0"
/* A baseline that an earlier version wrote may hold verdicts that have been corrected since. */
#define VERDICTS_LAST_CORRECTED "0.3.0"

#endif

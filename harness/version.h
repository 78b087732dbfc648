#ifndef HARNESS_VERSION_H
#define HARNESS_VERSION_H

/* mk/version.mk reads this line. */
#define PERFCONFORM_VERSION "0.3.0"

#endif

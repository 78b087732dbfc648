/* We know Debian's package names alone, so a message gives one only where it can be installed. */
#ifndef HARNESS_PROCESS_DISTRIBUTION_H
#define HARNESS_PROCESS_DISTRIBUTION_H

enum distribution {
	DISTRIBUTION_OTHER,
	DISTRIBUTION_LIKE_DEBIAN, /* it has Debian's compilers and qemu, but its own perf */
	DISTRIBUTION_DEBIAN,
};

/* From a file in the format of os-release(5). */
enum distribution distribution_in(const char *path);
enum distribution host_distribution(void);

#endif

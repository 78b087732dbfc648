/* The two files of `reduce` that are for the tool's maintainers. */
#ifndef HARNESS_CLI_REDUCE_REPORT_H
#define HARNESS_CLI_REDUCE_REPORT_H

#include "harness/cli/decoder_choice.h"
#include "harness/reduce/reproducer.h"

/*
 * Writes report.txt and reproduce.sh into a directory that has the reduced listing.jsonl. The
 * caller sets the reproducer's inputs apart from `failure`, and releases it. It also frees
 * `upstream_link`, which is set if the catalogue says that the defect is known there.
 */
bool write_report_and_script(const char *directory, struct chosen_decoder *chosen,
			     struct reproducer *reproducer, char **upstream_link,
			     struct error *error);
/* Whoever may read the file may run it. */
bool write_script(const char *directory, const char *name, struct span text, struct error *error);

#endif

/* Every reason for which a file is "not-shown" although the decoder did not read it rightly. */
#ifndef HARNESS_JUDGE_EXCUSES_H
#define HARNESS_JUDGE_EXCUSES_H

#include "harness/judge/trial.h"

/* Replaces the result. It takes `detail`. */
void set_not_shown(struct file_result *file, enum unshown why, char *detail);

/* Before a trial: whether the tool is not made for the case, which then has its verdicts. */
bool excuse_if_unsuited(struct trial *trial);
/* After it: dates the case if it failed, and takes back each failure that is no fault. */
bool excuse_failures(struct trial *trial, struct error *error);
/* Whether the result of an undamaged file rules out a trial of its damage. It then says so. */
bool excuse_by_control(struct file_result *control);

#endif

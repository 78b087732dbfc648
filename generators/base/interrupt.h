/*
 * Ctrl-C and its kin only set a flag, so that work unwinds through its
 * ordinary error paths and removes what it made.
 */
#ifndef GENERATORS_BASE_INTERRUPT_H
#define GENERATORS_BASE_INTERRUPT_H

#include "generators/base/error.h"

void interrupt_catch(void);
bool interrupted(void);
/* Fails once there has been one. */
bool check_interrupt(struct error *error);
/* Becomes readable on an interrupt, for poll(). -1 before interrupt_catch(). */
int interrupt_descriptor(void);
/* Dies of the signal that was caught, if any, so that a shell's loop stops too. */
void interrupt_resume(void);

#endif

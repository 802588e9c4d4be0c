/* Stepping outside in the middle of managed code, while the runtime's C frames stay roots. */
#ifndef THREADS_SAFEPOINT_SPAN_H
#define THREADS_SAFEPOINT_SPAN_H

#include "threads/base/record.h"

/* Publishes the span, leaves, runs `body`, and enters again, which is a safepoint. Unlike
 * foster_thread_outside, it also restores errno. */
void span_outside(thread_record *r, void (*body)(void *), void *data);

/* Like span_outside, for a caller in any state, with or without a record. A caller that is not
 * managed simply runs `body`. */
void span_outside_if_managed(void (*body)(void *), void *data);

/* Publishes the span, leaves, and enters again at once. */
void span_leave_and_enter(thread_record *r);

/* Spills the callee-saved registers to the stack, and calls `use` with an address that is below
 * both them and the caller's frame. */
void span_spill(void (*use)(const char *low, void *data), void *data);

#endif

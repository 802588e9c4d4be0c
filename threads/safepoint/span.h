/* Stepping outside while the runtime's C frames stay roots. */
#ifndef THREADS_SAFEPOINT_SPAN_H
#define THREADS_SAFEPOINT_SPAN_H

#include "threads/base/record.h"

/* foster_thread_outside, but it leaves errno as it was. */
void span_outside(thread_record *r, void (*body)(void *), void *data);

/* The same for a caller in any state, with or without a record. */
void span_outside_if_managed(void (*body)(void *), void *data);

/* Calls `use` with an address below the caller's frames and all the registers that they keep. */
void span_spill(void (*use)(const char *low, void *data), void *data);

#endif

/* Holds: stopping every other thread at a safepoint, without collecting. */
#ifndef THREADS_INSPECT_HOLD_OTHERS_H
#define THREADS_INSPECT_HOLD_OTHERS_H

#include "threads/base/record.h"

/* Ends the thread's hold, however deeply it is nested. Call it outside. */
void hold_end(thread_record *r);

#endif

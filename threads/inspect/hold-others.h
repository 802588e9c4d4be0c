/* Holding every other thread at a safepoint. */
#ifndef THREADS_INSPECT_HOLD_OTHERS_H
#define THREADS_INSPECT_HOLD_OTHERS_H

#include "threads/base/record.h"

/* Ends the thread's hold, however deeply nested. Called outside. */
void hold_end(thread_record *r);

#endif

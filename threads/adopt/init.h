/* The start of the library, which may wait for another runtime to start bdwgc. */
#ifndef THREADS_ADOPT_INIT_H
#define THREADS_ADOPT_INIT_H

#include <foster/threads.h>

/* If foster_threads_init has left bdwgc for a runtime to start, finishes the library's start now,
 * whether or not that runtime has started. */
foster_status init_stop_waiting(void);

#endif

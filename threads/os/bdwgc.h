/* Includes bdwgc's headers with thread support, but without their macros that rename the system's
 * calls. */
#ifndef THREADS_OS_BDWGC_H
#define THREADS_OS_BDWGC_H

#ifndef GC_THREADS
#define GC_THREADS
#endif
#ifndef GC_NO_THREAD_REDIRECTS
#define GC_NO_THREAD_REDIRECTS
#endif

#include "threads/os/sys.h"

#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>

enum { BDWGC_BLOCK_SIZE = 4096 }; /* the unit of its heap; a block has objects of one size */

/* The two signals by which bdwgc stops and restarts a registered thread. */
static inline sys_stop_signals bdwgc_signals(void) {
    return (sys_stop_signals){GC_get_suspend_signal(), GC_get_thr_restart_signal()};
}

#endif

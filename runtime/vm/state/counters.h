/* What the VM counts on each thread, added up for the whole process. */
#ifndef RUNTIME_VM_STATE_COUNTERS_H
#define RUNTIME_VM_STATE_COUNTERS_H

#include "runtime/vm/state/vm-thread.h"

typedef struct {

    uint64_t entries;    /* calls from the host into Scheme */
    uint64_t trace_time; /* nanoseconds spent on backtraces and profile samples */
} vm_counts;

/* Sums the counters of all threads, past and present. A safepoint, since it stops the other threads
 * for a moment with a hold. */
vm_counts read_counts(const context *cx);

/* Adds the time since `start`, on foster_clock, to the calling thread's `trace_time`. */
static inline void count_trace_time(const context *cx, int64_t start) {
    thread_of(cx)->trace_time += (uint64_t)(foster_clock() - start);
}

/* Adds an exiting thread's counters to the totals, so that read_counts still includes them. */
void keep_counts_of(const vm_thread *thread);

#endif

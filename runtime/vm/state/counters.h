/* What the VM counts on each thread, added up for the whole process. */
#ifndef RUNTIME_VM_STATE_COUNTERS_H
#define RUNTIME_VM_STATE_COUNTERS_H

#include "runtime/vm/state/vm-thread.h"

typedef struct {
    uint64_t entries;
    uint64_t trace_time; /* in nanoseconds */
} vm_counts;

/* It holds the other threads for a moment, so it is a safepoint. */
vm_counts read_counts(const context *cx);

/* For work on traces that began at `start`, on foster_clock. */
static inline void count_trace_time(const context *cx, int64_t start) {
    thread_of(cx)->trace_time += (uint64_t)(foster_clock() - start);
}

/* For a thread that is ending. */
void keep_counts_of(const vm_thread *thread);

#endif

/* Adds up the counters of the live threads and of those that have exited. */
#include "runtime/vm/state/counters.h"

/* The totals of the threads that have exited. Only a managed thread adds to them, so they do not
 * change during a hold. */
static _Atomic uint64_t past_entries, past_trace_time;

void keep_counts_of(const vm_thread *thread) {
    atomic_fetch_add(&past_entries, thread->entries_made);
    atomic_fetch_add(&past_trace_time, thread->trace_time);
}

vm_counts read_counts(const context *cx) {
    foster_thread_hold_others(cx->thread);
    vm_counts total = {atomic_load(&past_entries), atomic_load(&past_trace_time)};
    for (const foster_thread *each = foster_thread_next(NULL); each != NULL;
         each = foster_thread_next(each)) {
        const vm_thread *thread = each->object;
        total.entries += thread->entries_made;
        total.trace_time += thread->trace_time;
    }
    foster_thread_release_others(cx->thread);
    return total;
}

/* Keeps the counts of waits, for each thread and for the process. */
#include "threads/base/wait-counts.h"

static _Atomic uint64_t totals[WAIT_CAUSES];

void wait_counts_add(foster_wait_cause cause) {
    this_record->waits[cause]++;
    atomic_fetch_add_explicit(&totals[cause], 1, memory_order_relaxed);
}

uint64_t wait_counts_total(foster_wait_cause cause) {
    return atomic_load_explicit(&totals[cause], memory_order_relaxed);
}

uint64_t foster_thread_waits(foster_wait_cause cause) {
    const thread_record *r = record_current();
    return r != NULL && (unsigned)cause < WAIT_CAUSES ? r->waits[cause] : 0;
}

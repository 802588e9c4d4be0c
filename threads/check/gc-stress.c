/* Remembers the backtraces at which a collection has run, and collects at all others. */
#include "threads/check/gc-stress.h"

#include "threads/base/host-state.h"
#include "threads/base/library.h"
#include "threads/base/status.h"
#include "threads/check/backtrace-hash.h"
#include "threads/heap/statistics.h"

#include <stdlib.h>

/* A hash may lie in any of a few consecutive slots. When all are taken it replaces the first. That
 * bounds the table's size, at the price that the evicted backtrace seems new again. */
enum { SLOTS = 1 << 20, SLOTS_IN_A_ROW = 8 };

static atomic_size_t *_Atomic known; /* set before `depth` is, and never freed */
static atomic_uint depth;            /* how many frames to hash; zero while stress is off */

bool stress_is_on(void) {
    return atomic_load_explicit(&depth, memory_order_acquire) != 0;
}

static bool prepare_table(void) {
    if (atomic_load(&known) == NULL) {
        saved_host_state saved = host_state_save();
        atomic_size_t *table = calloc(SLOTS + SLOTS_IN_A_ROW, sizeof *table);
        atomic_size_t *none = NULL;
        if (!atomic_compare_exchange_strong(&known, &none, table)) {
            free(table);
        }
        host_state_restore(saved);
    }
    return atomic_load(&known) != NULL;
}

foster_status foster_threads_set_stress(unsigned frames) {
    if (frames > FOSTER_STRESS_MOST_FRAMES) {
        return refuse_with(FOSTER_INVALID_ARGUMENT,
                           "stress cannot hash more frames than FOSTER_STRESS_MOST_FRAMES");
    }
    foster_status status = library_check();
    if (status != FOSTER_OK) {
        return status;
    }
    if (frames > 0 && !prepare_table()) {
        return refuse_with(FOSTER_OUT_OF_MEMORY, "there is no memory for the table of backtraces");
    }
    atomic_store(&depth, frames);
    return FOSTER_OK;
}

/* The slot that contains the hash, or else the one in which to store it. */
static atomic_size_t *slot_for(size_t hash) {
    atomic_size_t *row = atomic_load(&known) + hash / 2 % SLOTS;
    for (size_t i = 0; i < SLOTS_IN_A_ROW; i++) {
        size_t stored = atomic_load_explicit(&row[i], memory_order_relaxed);
        if (stored == hash || stored == 0) {
            return &row[i];
        }
    }
    return row;
}

static bool may_collect(const thread_record *r, const void *frame) {
    return r->inhibits == 0 && !record_lacks_room(r, frame, COLLECTOR_STACK);
}

/* An allocation at which no collection can run is not counted, and its backtrace stays new. */
void stress_before_allocation(thread_record *r, const void *frame, const void *return_address,
                              bool (*collect)(thread_record *)) {
    if (!may_collect(r, frame)) {
        return;
    }
    unsigned frames = atomic_load_explicit(&depth, memory_order_relaxed);
    const foster_embedder *embedder = atomic_load(&the_embedder);
    uint64_t own = embedder->hash_trace != NULL ? embedder->hash_trace(&r->head, frames) : 0;
    size_t hash = (size_t)hash_mix(backtrace_hash(r, frame, return_address, frames), own) | 1;
    if (atomic_load_explicit(slot_for(hash), memory_order_relaxed) == hash) {
        statistics_count_trace(false);
        return;
    }
    if (collect(r)) {
        statistics_count_trace(atomic_exchange(slot_for(hash), hash) != hash);
    }
}

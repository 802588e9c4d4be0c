/* Works out the threads' shares of the reserve. All amounts here are in batches. */
#include "threads/heap/shares.h"

#include "threads/heap/usage.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/thread-list.h"

#include <string.h>

enum {
    /* The cap on one thread's share is this fraction of the live heap, between two bounds. */
    LIVE_PER_SHARE = 128,
    SMALLEST_CAP = (256 << 10) / BDWGC_BLOCK_SIZE,
    LARGEST_CAP = (16 << 20) / BDWGC_BLOCK_SIZE,

    CAPS_IN_ALL = 4,   /* all the shares together are at most this many times the cap */
    CAPS_IF_HEAVY = 4, /* a heavy thread would allocate this many times the cap in a collection */
    LEAST_COMMON = 2,  /* the common batches of each size class */
    MARKED_PER_EARLY = 4
};

static _Atomic int64_t latest_duration, set_at;

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static size_t divide_rounding_up(size_t dividend, size_t divisor) {
    return (dividend + divisor - 1) / divisor;
}

static size_t cap_for(size_t live) {
    return smaller(larger(live / BDWGC_BLOCK_SIZE / LIVE_PER_SHARE, SMALLEST_CAP), LARGEST_CAP);
}

/* A heap is usually twice its live data. One that is larger still takes long to sweep and unmap. */
static size_t share_cap(void) {
    return cap_for(larger(heap_in_use_after_collection(), heap_mapped_after_collection() / 2));
}

/* ---- What a thread has allocated ---- */

static size_t recent_total(const thread_record *r) {
    return atomic_load_explicit(&r->claim.recent, memory_order_relaxed);
}

static size_t usage_of(const class_claim *claim) {
    return atomic_load_explicit(&claim->usage, memory_order_relaxed);
}

/* shares_set may lower a count between the load and the store here, and the thread then seems to
 * have allocated more than it has. That is harmless, and cheaper than an atomic addition. */
void shares_note_batch(thread_record *r, size_class which) {
    class_claim *claim = &r->claim.classes[which.scanned][which.index];
    atomic_store_explicit(&claim->usage, (uint16_t)smaller(usage_of(claim) + 1, UINT16_MAX),
                          memory_order_relaxed);
    atomic_store_explicit(&r->claim.recent, recent_total(r) + 1, memory_order_relaxed);
}

void shares_note_duration(int64_t duration) {
    atomic_store_explicit(&latest_duration, duration, memory_order_relaxed);
}

/* The most that a thread can have taken since the shares were set, without being heavy. */
static uint64_t heavy_threshold(void) {
    const int64_t duration = atomic_load_explicit(&latest_duration, memory_order_relaxed);
    const int64_t elapsed = sys_clock() - atomic_load_explicit(&set_at, memory_order_relaxed);
    if (duration <= 0) {
        return UINT64_MAX;
    }
    const uint64_t collections_worth = elapsed > duration ? (uint64_t)(elapsed / duration) : 1;
    return collections_worth * CAPS_IF_HEAVY * share_cap();
}

bool shares_is_heavy(const thread_record *r) {
    return recent_total(r) > heavy_threshold();
}

/* ---- Setting the shares ---- */

static size_t total_usage(const thread_record *r) {
    return r->claim.earlier + recent_total(r);
}

static size_t share_of(const thread_record *r, size_t cap) {
    return r->claim.is_waiting && r->claim.is_heavy ? 0 : smaller(2 * total_usage(r), cap);
}

/* Lowers the cap until all the shares fit. So it is the threads that want most who get less. */
static size_t cap_for_all(void) {
    const size_t budget = CAPS_IN_ALL * share_cap();
    for (size_t cap = share_cap();; cap /= 2) {
        size_t sum = 0;
        for (const thread_record *r = thread_list_first; r != NULL; r = r->next) {
            sum += share_of(r, cap);
        }
        if (sum <= budget) {
            return cap;
        }
    }
}

/* Divides a thread's share among the size classes, in proportion to its use of each. Then
 * halves the counts, so that one short interval between collections does not wipe out its share. */
static void set_thread_shares(thread_record *r, size_t share, share_plan *totals) {
    const size_t total = larger(r->claim.earlier + atomic_exchange(&r->claim.recent, 0), 1);
    r->claim.earlier = total / 2;
    for (size_t scanned = 0; scanned < 2; scanned++) {
        for (size_t index = 1; index < SIZE_CLASSES; index++) {
            class_claim *claim = &r->claim.classes[scanned][index];
            const size_t usage = smaller(usage_of(claim), total);
            const size_t marked = divide_rounding_up(usage * share, total);
            atomic_store_explicit(&claim->usage, (uint16_t)(usage / 2), memory_order_relaxed);
            claim->share[MARKED_PART] = (uint16_t)marked;
            claim->share[EARLY_PART] = (uint16_t)divide_rounding_up(marked, MARKED_PER_EARLY);
            claim->beyond_share = 0;
            totals->classes[scanned][index].shares[MARKED_PART] += claim->share[MARKED_PART];
            totals->classes[scanned][index].shares[EARLY_PART] += claim->share[EARLY_PART];
        }
    }
    r->claim.has_shares = share > 0;
}

/* Small objects are far more usual than large ones, so they get most of the common batches. */
static void set_common(share_plan *totals) {
    const size_t smallest_class = cap_for(heap_in_use_after_collection()) / 2;
    for (size_t index = 1; index < SIZE_CLASSES; index++) {
        const size_t granules = size_class_granules((size_class){true, index});
        const size_t marked = larger(smallest_class / (granules * granules), LEAST_COMMON);
        for (size_t scanned = 0; scanned < 2; scanned++) {
            size_t *common = totals->classes[scanned][index].common;
            common[MARKED_PART] = marked;
            common[EARLY_PART] = divide_rounding_up(marked, MARKED_PER_EARLY);
        }
    }
}

void shares_set(share_plan *totals) {
    const uint64_t threshold = heavy_threshold();
    for (thread_record *r = thread_list_first; r != NULL; r = r->next) {
        r->claim.is_heavy = recent_total(r) > threshold;
    }
    const size_t cap = cap_for_all();
    memset(totals, 0, sizeof *totals);
    for (thread_record *r = thread_list_first; r != NULL; r = r->next) {
        if (total_usage(r) > 0 || r->claim.has_shares) {
            set_thread_shares(r, share_of(r, cap), totals);
        }
    }
    set_common(totals);
    atomic_store_explicit(&set_at, sys_clock(), memory_order_relaxed);
}

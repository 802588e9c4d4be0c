/* Fetches the reserve's batches from bdwgc. An access fetches only a few, so that a thread which
 * wants a refill meanwhile is not kept waiting. */
#include "threads/collector/restock.h"

#include "threads/bdwgc/access.h"
#include "threads/bdwgc/allocation-audit.h"
#include "threads/bdwgc/sharing.h"
#include "threads/check/gc-verify.h"
#include "threads/collector/schedule.h"
#include "threads/heap/batches.h"
#include "threads/heap/limit.h"
#include "threads/heap/pace.h"
#include "threads/heap/reserve.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/lock.h"

enum { LIMIT_PER_RESERVE = 32 }; /* the reserve is at most this fraction of the heap limit */

/* bdwgc may give as little as one object at a time: from a block that is nearly full, or when the
 * heap is about to grow. Such pieces are joined, since the reserve is measured in batches. */
enum { LEAST_BATCH_BYTES = BDWGC_BLOCK_SIZE / 2 };

enum { MOST_PER_ACCESS = 8 };

/* A request for a few batches. */
typedef struct {
    size_class which;
    size_t count;
    bool is_paced; /* fetch nothing if a collection is due */
    bool is_filled;
} order;

/* A batch that is being joined from pieces. */
typedef struct {
    size_class which;
    uint32_t drops; /* the value of batch_drops before the first piece was fetched */
    void *first;
    void **end; /* the link at which the next piece goes */
    size_t bytes;
    void *piece;       /* what bdwgc has just given */
    size_t free_bytes; /* in bdwgc's free blocks, before that */
} growing_batch;

/* Whether the piece is all of a block that was free, which saves a walk along it. When bdwgc has
 * had to grow the heap, it takes a block but gives only one object. */
static bool is_whole_block(growing_batch *self) {
    const size_t before = self->free_bytes;
    self->free_bytes = GC_get_free_bytes();
    return self->free_bytes + BDWGC_BLOCK_SIZE == before && *(void **)self->piece != NULL;
}

/* Runs under bdwgc's lock, and returns NULL if no more pieces are wanted. If the host has collected
 * since the fetch, part of the batch may have been freed, so none of it is used. */
static void *GC_CALLBACK add_piece(void *data) {
    growing_batch *self = data;
    if (self->drops != batch_drops) {
        return NULL;
    }
    const size_t size = size_class_bytes(self->which);
    self->bytes += is_whole_block(self) ? BDWGC_BLOCK_SIZE : 0;
    for (*self->end = self->piece; *self->end != NULL && self->bytes < LEAST_BATCH_BYTES;
         self->end = (void **)*self->end) {
        self->bytes += size;
    }
    if (self->bytes < LEAST_BATCH_BYTES) {
        return self;
    }
    void **admitted = verify_is_on() ? verify_admit_batch(self->first) : self->first;
    if (admitted != NULL) {
        reserve_add(self->which, admitted);
    }
    return NULL;
}

static bool may_fetch(const order *self, heap_usage usage) {
    if (self->is_paced && pace_collection_is_due(usage, heap_limit())) {
        return false;
    }
    usage.in_use += heap_charged();
    return reserve_size() + self->count <= heap_limit() / LIMIT_PER_RESERVE / BDWGC_BLOCK_SIZE &&
           limit_has_room(usage, self->count * BDWGC_BLOCK_SIZE);
}

/* Starts the batch afresh. False if bdwgc has no memory. */
static bool fetch_one(growing_batch *batch) {
    const size_t size = size_class_bytes(batch->which);
    batch->drops = batch_drops;
    batch->end = &batch->first;
    batch->bytes = 0;
    do {
        GC_generic_malloc_many(size, bdwgc_kind(batch->which.scanned), &batch->piece);
        audit_note_batch(batch->piece, size);
        if (batch->piece == NULL) {
            return false;
        }
    } while (GC_call_with_alloc_lock(add_piece, batch) != NULL);
    return true;
}

static void fill_order(void *data) {
    order *self = data;
    const heap_usage usage = heap_measure();
    growing_batch batch = {.which = self->which, .free_bytes = usage.free_and_mapped};
    self->is_filled = may_fetch(self, usage);
    for (size_t i = 0; self->is_filled && i < self->count; i++) {
        self->is_filled = fetch_one(&batch);
    }
}

/* The host's finalizers must not run on the collector thread. */
static void fill_without_finalizers(void *data) {
    if (!sharing_runs_finalizers()) {
        fill_order(data);
    }
}

/* False if there was no room for the batches, or a collection is to come first. */
static bool add_batches(thread_record *r, size_class which, size_t count, bool is_paced) {
    order next = {.which = which, .count = count, .is_paced = is_paced};
    access_run(r, fill_without_finalizers, &next);
    return next.is_filled;
}

/* ---- Before a collection ---- */

/* False if there was no room for it all. */
static bool restock_class(thread_record *r, size_class which, bool includes_common) {
    bool has_room = true;
    while (has_room && reserve_shortfall(which, includes_common) > 0) {
        has_room = add_batches(r, which, 1, false);
    }
    return has_room;
}

static bool restock_classes(thread_record *r, bool includes_common) {
    bool has_room = true;
    for (size_t index = 1; has_room && index < SIZE_CLASSES; index++) {
        has_room = restock_class(r, (size_class){true, index}, includes_common) &&
                   restock_class(r, (size_class){false, index}, includes_common);
    }
    return has_room;
}

static void *GC_CALLBACK plan(void *data) {
    reserve_plan();
    return data;
}

/* The shares come first, in case there is not room for everything. */
static void restock_all(void *r) {
    if (restock_classes(r, false)) {
        restock_classes(r, true);
    }
}

void restock_reserve(thread_record *r) {
    GC_call_with_alloc_lock(plan, NULL);
    sharing_run_without_finalizers(restock_all, r);
}

/* ---- Between collections ---- */

static atomic_bool is_top_up_wanted;

/* With one marker there is no second core, or the host wants no work done on one. */
static bool collector_can_top_up(void) {
    return GC_get_parallel() > 0 && !sharing_has_begun();
}

/* Where bdwgc is shared, each access needs a registration, so it is best to fetch a few at once. */
void restock_in_passing(size_class which) {
    if (sharing_has_begun() && reserve_ready_shortfall(which) > 0) {
        fill_order(&(order){.which = which, .count = MOST_PER_ACCESS - 1, .is_paced = true});
    }
}

void restock_ask_for_top_up(void) {
    if (collector_can_top_up()) {
        atomic_store(&is_top_up_wanted, true);
        event_count_signal(&schedule.wanted);
    }
}

/* Threads may take batches as fast as they are added. So this fetches only what was lacking at its
 * start, and then asks for another pass, before which a pending collection can run. */
static void top_up_class(thread_record *r, size_class which) {
    for (size_t left = reserve_ready_shortfall(which); left > 0;) {
        const size_t count = left < MOST_PER_ACCESS ? left : MOST_PER_ACCESS;
        if (!add_batches(r, which, count, true)) {
            return;
        }
        left -= count;
    }
    if (reserve_ready_shortfall(which) > 0) {
        restock_ask_for_top_up();
    }
}

void restock_top_up(thread_record *r) {
    if (schedule.fork != NO_FORK || !atomic_exchange(&is_top_up_wanted, false)) {
        return;
    }
    schedule.is_topping_up = true;
    foster_lock_release(&schedule.lock);
    for (size_t index = 1; index < SIZE_CLASSES; index++) {
        top_up_class(r, (size_class){true, index});
        top_up_class(r, (size_class){false, index});
    }
    lock_acquire_outside(&schedule.lock);
    schedule.is_topping_up = false;
    if (schedule.fork != NO_FORK) {
        event_count_signal(&schedule.changed);
    }
}

/* Fetches the reserve's batches from bdwgc. Each has an access of its own, so that a thread which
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

/* A request for one batch. */
typedef struct {
    size_class which;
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
    void *piece; /* what bdwgc has just given */
} growing_batch;

/* Runs under bdwgc's lock, and returns NULL if no more pieces are wanted. If the host has collected
 * since the fetch, part of the batch may have been freed, so none of it is used. */
static void *GC_CALLBACK add_piece(void *data) {
    growing_batch *self = data;
    if (self->drops != batch_drops) {
        return NULL;
    }
    const size_t size = size_class_bytes(self->which);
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

static bool may_fetch(const order *self) {
    heap_usage usage = heap_measure();
    if (self->is_paced && pace_collection_is_due(usage, heap_limit())) {
        return false;
    }
    usage.in_use += heap_charged();
    return reserve_size() < heap_limit() / LIMIT_PER_RESERVE / BDWGC_BLOCK_SIZE &&
           limit_has_room(usage, BDWGC_BLOCK_SIZE);
}

static void fill_order(void *data) {
    order *self = data;
    growing_batch batch = {.which = self->which, .drops = batch_drops, .end = &batch.first};
    self->is_filled = may_fetch(self);
    while (self->is_filled) {
        GC_generic_malloc_many(size_class_bytes(self->which), bdwgc_kind(self->which.scanned),
                               &batch.piece);
        audit_note_batch(batch.piece, size_class_bytes(self->which));
        self->is_filled = batch.piece != NULL;
        if (self->is_filled && GC_call_with_alloc_lock(add_piece, &batch) == NULL) {
            break;
        }
    }
}

/* The host's finalizers must not run on the collector thread. */
static void fill_without_finalizers(void *data) {
    if (!sharing_runs_finalizers()) {
        fill_order(data);
    }
}

/* False if there was no room for the batch, or a collection is to come first. */
static bool add_batch(thread_record *r, size_class which, bool is_paced) {
    order next = {.which = which, .is_paced = is_paced};
    access_run(r, fill_without_finalizers, &next);
    return next.is_filled;
}

/* ---- Before a collection ---- */

/* False if there was no room for it all. */
static bool restock_class(thread_record *r, size_class which, bool includes_common) {
    bool has_room = true;
    while (has_room && reserve_shortfall(which, includes_common) > 0) {
        has_room = add_batch(r, which, false);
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
    enum { MOST_IN_PASSING = 7 };
    order next = {.which = which, .is_paced = true, .is_filled = true};
    const bool is_wanted = sharing_has_begun() && reserve_ready_shortfall(which) > 0;
    for (unsigned i = 0; is_wanted && next.is_filled && i < MOST_IN_PASSING; i++) {
        fill_order(&next);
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
    for (size_t left = reserve_ready_shortfall(which); left > 0; left--) {
        if (!add_batch(r, which, true)) {
            return;
        }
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

/* Fetches the reserve's batches from bdwgc. Each has an access of its own, so that a thread which
 * wants a refill meanwhile is not kept waiting. */
#include "threads/collector/restock.h"

#include "threads/bdwgc/access.h"
#include "threads/bdwgc/allocation-audit.h"
#include "threads/bdwgc/sharing.h"
#include "threads/check/gc-verify.h"
#include "threads/heap/batches.h"
#include "threads/heap/limit.h"
#include "threads/heap/reserve.h"
#include "threads/os/bdwgc.h"

enum { LIMIT_PER_RESERVE = 32 }; /* the reserve is at most this fraction of the heap limit */

/* bdwgc may give as little as one object at a time: from a block that is nearly full, or when the
 * heap is about to grow. Such pieces are joined, since the reserve is measured in batches. */
enum { LEAST_BATCH_BYTES = BDWGC_BLOCK_SIZE / 2 };

typedef struct {
    size_class which;
    uint32_t drops;      /* the value of batch_drops before the first piece was fetched */
    void *piece, *batch; /* what bdwgc has just given, and the pieces before it */
    size_t bytes;        /* in `batch` */
    bool has_room;
} order;

/* Runs under bdwgc's lock, and returns NULL if no more pieces are wanted. If the host has collected
 * since the fetch, part of the batch may have been freed, so none of it is used. */
static void *GC_CALLBACK add_piece(void *data) {
    order *self = data;
    if (self->drops != batch_drops) {
        return NULL;
    }
    void **end = &self->piece;
    for (; *end != NULL; end = (void **)*end) {
        self->bytes += size_class_granules(self->which) * FOSTER_GRANULE;
    }
    *end = self->batch;
    self->batch = self->piece;
    if (self->bytes < LEAST_BATCH_BYTES) {
        return self;
    }
    void **admitted = verify_is_on() ? verify_admit_batch(self->batch) : self->batch;
    if (admitted != NULL) {
        reserve_add(self->which, admitted);
    }
    return NULL;
}

static void fetch_batch(void *data) {
    order *self = data;
    heap_usage usage = heap_measure();
    usage.in_use += heap_charged();
    *self = (order){.which = self->which, .drops = batch_drops};
    if (reserve_size() < heap_limit() / LIMIT_PER_RESERVE / BDWGC_BLOCK_SIZE &&
        limit_has_room(usage, BDWGC_BLOCK_SIZE)) {
        const size_t size = size_class_granules(self->which) * FOSTER_GRANULE;
        do {
            GC_generic_malloc_many(size, bdwgc_kind(self->which.scanned), &self->piece);
            audit_note_batch(self->piece, size);
            self->has_room = self->piece != NULL;
        } while (self->has_room && GC_call_with_alloc_lock(add_piece, self) != NULL);
    }
}

static void fetch_without_finalizers(void *data) {
    sharing_run_without_finalizers(fetch_batch, data);
}

/* False if there was no room for it all. */
static bool restock_class(thread_record *r, size_class which, bool includes_common) {
    order next = {.which = which, .has_room = true};
    while (next.has_room && reserve_shortfall(which, includes_common) > 0) {
        access_run(r, fetch_without_finalizers, &next);
    }
    return next.has_room;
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
void restock_reserve(thread_record *r) {
    GC_call_with_alloc_lock(plan, NULL);
    if (restock_classes(r, false)) {
        restock_classes(r, true);
    }
}

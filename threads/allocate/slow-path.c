/* Refills a thread's batches from bdwgc, within the heap limit.
 *
 * Batches are no roots: each collection drops them all. So an idle thread keeps no memory and
 * costs the marker nothing, and it does not matter that pointer-free links cannot be traced. */
#include "threads/allocate/slow-path.h"

#include "threads/bdwgc/access.h"
#include "threads/bdwgc/allocation-audit.h"
#include "threads/check/gc-stress.h"
#include "threads/check/gc-verify.h"
#include "threads/collector/collector-thread.h"
#include "threads/heap/limit.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/handshake.h"
#include "threads/safepoint/span.h"

#include <string.h>

enum {
    BATCH_SIZE = BDWGC_BLOCK_SIZE,
    MOST_BATCHES = 8, /* fetched in one visit */
    HUGE_OBJECT = 32 << 20,
    SHARED_HEADROOM = 4 << 20,
    GAP_ALLOWANCE = 256 << 10 /* how far past that the search for gaps may take the heap */
};

/* In granules: the widest sizes of which a block holds 12, 10, 8, 6, 5, 4, 3 and 2. */
static const uint8_t wide_classes[WIDE_CLASSES] = {21, 25, 32, 42, 51, 64, 85, 128};

/* Unlike bdwgc's normal kind, it scans the last word, so a batch's objects need no padding. */
static int scanned_kind;

static _Atomic uint32_t drops; /* changes only while no thread is managed */

static atomic_size_t reserved;

void fetch_after_fork(void) {
    atomic_store(&reserved, 0);
}

static void make_kind(void *data) {
    (void)data;
    void **free_lists = GC_new_free_list();
    audit_note_object(free_lists);
    scanned_kind = (int)GC_new_kind(free_lists, GC_DS_LENGTH, 1, 1);
}

void allocate_prepare(void) {
    access_run(this_record, make_kind, NULL);
}

void batches_drop(thread_record *r) {
    if (r->has_batches) {
        r->has_batches = false;
        memset(r->head.scanned, 0, sizeof r->head.scanned);
        memset(r->head.pointer_free, 0, sizeof r->head.pointer_free);
        memset(r->batch_caches, 0, sizeof r->batch_caches);
    }
}

static void note_unused(const batch_cache *cache, void *const *batch) {
    verify_note_batch(batch, false);
    verify_note_batch(cache->batch, false);
    for (void *const *spare = cache->spares; spare != NULL; spare = spare[1]) {
        verify_note_batch(spare, false);
    }
}

void allocate_note_unused_batches(void) {
    for (const thread_record *r = thread_list_first; r != NULL; r = r->next) {
        for (size_t class = 0; r->has_batches && class < SIZE_CLASSES; class ++) {
            bool wide = class >= FOSTER_BATCH_CLASSES;
            note_unused(&r->batch_caches[false][class], wide ? NULL : r->head.pointer_free[class]);
            note_unused(&r->batch_caches[true][class], wide ? NULL : r->head.scanned[class]);
        }
    }
}

void batches_drop_all(void) {
    drops++;
    for (thread_record *r = thread_list_first; r != NULL; r = r->next) {
        batches_drop(r);
    }
}

/* It lies in the thread's span, which roots the head of each batch, though not always its tail. */
typedef struct {
    size_t size;
    int kind;
    unsigned wanted;    /* how many batches; zero for one large object */
    bool granted;       /* there seemed to be room; bdwgc may still have found none */
    bool paced;         /* a collection that was due has had its chance */
    bool deferred;      /* for that chance */
    void *placeholder;  /* to be freed first; see allocate_huge */
    uint32_t drops;     /* as the results were fetched */
    uintptr_t declined; /* the number of a block that came instead of gaps */
    unsigned count;
    void *results[MOST_BATCHES];
} fetch_request;

static size_t cost_of(const fetch_request *request) {
    return request->wanted == 0 ? request->size : BATCH_SIZE;
}

static bool fits(size_t in_use, size_t cost, size_t limit) {
    return in_use <= limit && cost <= limit - in_use;
}

static void fetch(fetch_request *request, unsigned most) {
    if (request->wanted == 0) {
        request->results[0] = GC_generic_malloc(request->size, request->kind);
        audit_note_object(request->results[0]);
        request->count = request->results[0] != NULL;
        return;
    }
    request->drops = drops;
    for (request->count = 0; request->count < most; request->count++) {
        GC_generic_malloc_many(request->size, request->kind, &request->results[request->count]);
        audit_note_batch(request->results[request->count], request->size);
        if (request->results[request->count] == NULL) {
            break;
        }
    }
}

static size_t ceiling(void) {
    size_t limit = heap_limit();
    size_t headroom = SHARED_HEADROOM + limit / 16;
    return limit < SIZE_MAX - GAP_ALLOWANCE - headroom ? limit + headroom
                                                       : SIZE_MAX - GAP_ALLOWANCE;
}

static uintptr_t block_number(const void *object) {
    return (uintptr_t)object / BATCH_SIZE;
}

/* Blocks count as in use while they hold one live object, so a batch may be had at the limit. If
 * a new block comes instead it is declined. A stale word may keep it through the collection that
 * follows, and to take its gaps then would grow the heap by a block for each collection. */
static void fetch_from_gaps(fetch_request *request, size_t in_use) {
    if (in_use > ceiling() + GAP_ALLOWANCE) {
        return;
    }
    fetch(request, 1);
    if (request->count > 0 && block_number(request->results[0]) == request->declined) {
        fetch(request, 1);
    }
    if (heap_measure().in_use > in_use) {
        request->declined = block_number(request->results[0]);
        request->results[0] = NULL;
        request->count = 0;
    }
}

static bool take_headroom(heap_usage usage, size_t cost) {
    if (cost > this_record->headroom || !fits(usage.in_use, cost, ceiling()) ||
        !heap_can_provide(usage, cost, HEAP_SPARE / 2)) {
        return false;
    }
    this_record->headroom -= cost;
    return true;
}

static bool has_room(heap_usage usage, size_t cost) {
    return fits(usage.in_use, cost, heap_limit()) && heap_can_provide(usage, cost, HEAP_SPARE);
}

static bool had_room_after_collection(size_t cost) {
    heap_usage usage = heap_measure();
    usage.in_use = heap_in_use_after_collection() + heap_charged();
    return has_room(usage, cost);
}

static void fetch_if_room(fetch_request *request, heap_usage usage, size_t outside_heap) {
    const size_t in_use = usage.in_use;
    usage.in_use += outside_heap;
    request->granted = has_room(usage, cost_of(request));
    if (request->granted) {
        fetch(request, request->wanted);
    } else if (take_headroom(usage, cost_of(request))) {
        fetch(request, 1);
    } else if (request->wanted > 0) {
        fetch_from_gaps(request, in_use);
    }
}

/* A large object counts against the limit from before the heap is measured until it is there, so
 * that threads which ask at once are not all granted the same room. */
static void fetch_within_limit(void *data) {
    fetch_request *request = data;
    if (request->placeholder != NULL) {
        GC_free(request->placeholder);
        request->placeholder = NULL;
    }
    size_t reservation = request->wanted == 0 ? request->size : 0;
    size_t others = reservation != 0 ? atomic_fetch_add(&reserved, reservation) : 0;
    heap_usage usage = heap_measure();
    if (!request->paced && pace_collection_is_due(usage)) {
        request->deferred = true;
    } else {
        fetch_if_room(request, usage, others + heap_charged());
    }
    if (reservation != 0) {
        atomic_fetch_sub(&reserved, reservation);
    }
}

/* Other threads may take all that a collection frees before this one is served. That is no proof of
 * a full heap, so it asks again as long as the request would have fitted. */
static void fetch_or_collect(fetch_request *request) {
    thread_record *r = this_record;
    request->paced = r->inhibits > 0 || request->placeholder != NULL;
    request->deferred = false;
    access_run(r, fetch_within_limit, request);
    request->paced = true;
    if (request->deferred) {
        collector_keep_pace(r);
        access_run(r, fetch_within_limit, request);
    }
    for (bool may_fit = true; request->count == 0 && may_fit;) {
        may_fit =
            collector_collect(r, COLLECT_FOR_ROOM) && had_room_after_collection(cost_of(request));
        access_run(r, fetch_within_limit, request);
        may_fit = may_fit && !request->granted;
    }
}

/* Tells the verify mode of the results, and drops the batches that it leaves nothing of. */
static void *GC_CALLBACK vet_results(void *data) {
    fetch_request *request = data;
    unsigned kept = 0;
    for (unsigned i = 0; i < request->count; i++) {
        void **result = request->results[i];
        if (request->wanted > 0 && request->drops == drops) {
            result = verify_quarantine(result);
            verify_note_batch(result, true);
        } else {
            verify_note_object(result, true);
        }
        request->results[kept] = result;
        kept += result != NULL;
    }
    request->count = kept;
    return NULL;
}

static void fetch_outside(void *data) {
    fetch_request *request = data;
    for (fetch_or_collect(request); request->count > 0 && verify_is_on();
         fetch_or_collect(request)) {
        GC_call_with_alloc_lock(vet_results, request);
        if (request->count > 0) {
            return;
        }
    }
}

static bool fetch_from_bdwgc(thread_record *r, fetch_request *request) {
    if (request->size <= heap_limit() &&
        !record_lacks_room(r, __builtin_frame_address(0), COLLECTOR_STACK)) {
        span_outside(r, fetch_outside, request);
    }
    if (request->count == 0) {
        r->headroom = HEADROOM;
    } else if (r->stage == STAGE_BUILT) {
        atomic_fetch_or(&r->head.request, atomic_load(&the_embedder)->request_after_fetch);
    }
    return request->count > 0;
}

static bool try_charge(thread_record *r, size_t bytes) {
    const size_t in_use = heap_charge(bytes) + heap_measure().in_use;
    if (fits(in_use, bytes, heap_limit())) {
        return true;
    }
    if (bytes <= r->headroom && fits(in_use, bytes, ceiling())) {
        r->headroom -= bytes;
        return true;
    }
    foster_threads_refund(bytes);
    return false;
}

static void charge_outside(void *data) {
    fetch_request *request = data;
    request->granted = try_charge(this_record, request->size) ||
                       (collector_collect(this_record, COLLECT_FOR_ROOM) &&
                        try_charge(this_record, request->size));
}

bool foster_thread_charge(foster_thread *thread, size_t bytes) {
    thread_record *r = record_of(thread);
    fetch_request request = {.size = bytes};
    if (bytes <= heap_limit()) {
        span_outside(r, charge_outside, &request);
    }
    if (!request.granted) {
        r->headroom = HEADROOM;
    }
    return request.granted;
}

static void add_spare(batch_cache *cache, void **batch) {
    batch[1] = cache->spares;
    cache->spares = batch;
}

static void **take_spare(batch_cache *cache) {
    void **batch = cache->spares;
    cache->spares = batch[1];
    batch[1] = NULL;
    return batch;
}

/* Returns a batch, and leaves any others as spares. The more often a thread comes back between two
 * collections, the more it takes. */
static void **refill(thread_record *r, batch_cache *cache, size_t size, int kind) {
    unsigned batches_wanted = cache->batches_wanted == 0 ? 1 : 2 * cache->batches_wanted;
    fetch_request request = {.size = size,
                             .kind = kind,
                             .wanted =
                                 batches_wanted < MOST_BATCHES ? batches_wanted : MOST_BATCHES};
    if (!fetch_from_bdwgc(r, &request)) {
        return NULL;
    }
    void **first = request.results[0];
    if (drops != request.drops) {
        *first = NULL; /* a collection may have freed all but the heads */
        return first;
    }
    for (unsigned i = request.count - 1; i > 0; i--) {
        add_spare(cache, request.results[i]);
    }
    cache->batches_wanted = request.wanted;
    r->has_batches = true;
    return first;
}

static void *allocate_large(thread_record *r, size_t size, int kind, void *placeholder) {
    fetch_request request = {.size = size, .kind = kind, .placeholder = placeholder};
    return fetch_from_bdwgc(r, &request) ? request.results[0] : NULL;
}

typedef struct {
    volatile char *bytes;
    size_t size, touched;
} pages;

static void touch_pages(void *data) {
    enum { POLL_INTERVAL = 1 << 20 };
    for (pages *p = data; p->touched < p->size; p->touched += BDWGC_BLOCK_SIZE) {
        if (p->touched % POLL_INTERVAL == 0 && record_should_give_up(this_record)) {
            return;
        }
        p->bytes[p->touched] = 0;
    }
}

/* bdwgc clears a scanned object inside the door, where nothing can interrupt it, and most of that
 * time goes to page faults. So those are taken first, outside, on an object that it does not clear
 * and whose place the real one then takes. */
static void *allocate_huge(thread_record *r, size_t size) {
    void *placeholder = allocate_large(r, size, GC_I_PTRFREE, NULL);
    if (placeholder == NULL) {
        return NULL;
    }
    pages p = {placeholder, size, 0};
    span_outside(r, touch_pages, &p);
    return p.touched >= size ? allocate_large(r, size, scanned_kind, placeholder) : NULL;
}

static size_t class_of(size_t granules) {
    if (granules < FOSTER_BATCH_CLASSES) {
        return granules;
    }
    size_t wide = 0;
    while (wide_classes[wide] < granules) {
        wide++;
    }
    return FOSTER_BATCH_CLASSES + wide;
}

void *foster_allocate_slowly(foster_thread *thread, size_t size, bool scanned) {
    thread_record *r = record_of(thread);
    int kind = scanned ? scanned_kind : GC_I_PTRFREE;
    bool stressed = stress_is_on();
    if (stressed) {
        stress_before_allocation(r, __builtin_frame_address(0), __builtin_return_address(0));
    }
    if (size > (size_t)wide_classes[WIDE_CLASSES - 1] * FOSTER_GRANULE) {
        return scanned && size >= HUGE_OBJECT ? allocate_huge(r, size)
                                              : allocate_large(r, size, kind, NULL);
    }

    size_t class = class_of(size == 0 ? 1 : (size + FOSTER_GRANULE - 1) / FOSTER_GRANULE);
    bool wide = class >= FOSTER_BATCH_CLASSES;
    size_t granules = wide ? wide_classes[class - FOSTER_BATCH_CLASSES] : class;
    batch_cache *cache = &r->batch_caches[scanned][class];
    void **batch = wide || stressed ? &cache->batch
                                    : &(scanned ? thread->scanned : thread->pointer_free)[class];

    void **object = *batch;
    if (object == NULL) {
        object = cache->spares != NULL ? take_spare(cache)
                                       : refill(r, cache, granules * FOSTER_GRANULE, kind);
    }
    if (object != NULL) {
        *batch = *object;
        *object = NULL;
    }
    return object;
}

typedef struct {
    foster_thread *thread;
    uintptr_t *copy;
} span_copy;

/* It reads whole frames, red zones and all. */
__attribute__((no_sanitize("address", "thread"))) static void copy_frames(const char *low,
                                                                          void *data) {
    span_copy *c = data;
    const volatile uintptr_t *words = (const volatile void *)low;
    size_t count = ((uintptr_t)c->thread->span_base - (uintptr_t)low) / sizeof *words;
    uintptr_t *copy = foster_allocate(c->thread, count * sizeof *words);
    for (size_t i = 0; copy != NULL && i < count; i++) {
        copy[i] = words[i];
    }
    c->copy = copy;
}

void *foster_thread_copy_span(foster_thread *thread) {
    span_copy c = {thread, NULL};
    span_spill(copy_frames, &c);
    return c.copy;
}

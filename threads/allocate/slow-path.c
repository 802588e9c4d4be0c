/* Allocates when the inline path cannot: picks the size class, refills an empty batch, and serves
 * objects that are too large for batches. */
#include "threads/allocate/slow-path.h"

#include "threads/allocate/fetch.h"
#include "threads/bdwgc/access.h"
#include "threads/bdwgc/allocation-audit.h"
#include "threads/check/gc-stress.h"
#include "threads/collector/request.h"
#include "threads/heap/batches.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/span.h"

enum { HUGE_OBJECT = 32 << 20 };

/* The object sizes of the wide classes, in granules. They are the largest sizes at which a block
 * has room for 12, 10, 8, 6, 5, 4, 3 and 2 objects. */
static const uint8_t wide_classes[WIDE_CLASSES] = {21, 25, 32, 42, 51, 64, 85, 128};

/* The bdwgc object kind for scanned objects. Unlike bdwgc's normal kind, it scans an object's last
 * word too, so the objects of a batch need no padding. */
static int scanned_kind;

static void make_kind(void *data) {
    (void)data;
    void **free_lists = GC_new_free_list();
    audit_note_object(free_lists);
    scanned_kind = (int)GC_new_kind(free_lists, GC_DS_LENGTH, 1, 1);
}

void allocate_prepare(void) {
    access_run(this_record, make_kind, NULL);
}

/* Fetches batches, returns one, and keeps the others as spares. Each refill between two collections
 * asks for twice as many as the one before, up to MOST_BATCHES. */
static void **refill(thread_record *r, batch_cache *cache, size_t size, int kind) {
    unsigned wanted = cache->batches_wanted == 0 ? 1 : 2 * cache->batches_wanted;
    fetch_request request = {
        .size = size, .kind = kind, .wanted = wanted < MOST_BATCHES ? wanted : MOST_BATCHES};
    if (!fetch_from_bdwgc(r, &request)) {
        return NULL;
    }
    void **first = request.results[0];
    if (batch_drops != request.drops) {
        *first = NULL; /* a collection may have freed all but each batch's first object */
        return first;
    }
    for (unsigned i = request.count - 1; i > 0; i--) {
        batches_add_spare(cache, request.results[i]);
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

/* bdwgc zeroes a scanned object as it allocates it, within an access (bdwgc/access.h) that nothing
 * can interrupt. For a huge object most of that time goes to page faults. So this function first
 * allocates a pointer-free placeholder, which bdwgc does not zero, and touches its pages outside,
 * where the thread can give up. The placeholder is then freed, so that the real object can reuse
 * its pages. */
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

/* Under gc-stress the batches are kept where the inline path does not look, so every allocation
 * comes here. gc-stress hashes the frames from this one outward, so the runtime must call this
 * function directly. */
void *foster_allocate_slowly(foster_thread *thread, size_t size, bool scanned) {
    thread_record *r = record_of(thread);
    int kind = scanned ? scanned_kind : GC_I_PTRFREE;
    bool stressed = stress_is_on();
    if (stressed) {
        stress_before_allocation(r, __builtin_frame_address(0), __builtin_return_address(0),
                                 collector_try_from_managed);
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
        object = cache->spares != NULL ? batches_take_spare(cache)
                                       : refill(r, cache, granules * FOSTER_GRANULE, kind);
    }
    if (object != NULL) {
        *batch = *object;
        *object = NULL;
    }
    return object;
}

/* Allocates when the inline path cannot: picks the size class, refills an empty batch, and serves
 * objects that are too large for batches. */
#include "threads/allocate/fetch.h"
#include "threads/check/gc-stress.h"
#include "threads/collector/request.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/span.h"

enum { HUGE_OBJECT = 32 << 20 };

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
    void *placeholder = fetch_large_object(r, size, false, NULL);
    if (placeholder == NULL) {
        return NULL;
    }
    pages p = {placeholder, size, 0};
    span_outside(r, touch_pages, &p);
    return p.touched >= size ? fetch_large_object(r, size, true, placeholder) : NULL;
}

/* Under gc-stress the batches are kept where the inline path does not look, so every allocation
 * comes here. gc-stress hashes the frames from this one outward, so the runtime must call this
 * function directly. */
void *foster_allocate_slowly(foster_thread *thread, size_t size, bool scanned) {
    thread_record *r = record_of(thread);
    bool stressed = stress_is_on();
    if (stressed) {
        stress_before_allocation(r, __builtin_frame_address(0), __builtin_return_address(0),
                                 collector_stress);
    }
    if (size > FOSTER_LARGEST_LIGHT_OBJECT) {
        return scanned && size >= HUGE_OBJECT ? allocate_huge(r, size)
                                              : fetch_large_object(r, size, scanned, NULL);
    }

    const size_class which = size_class_for(size, scanned);
    const bool wide = which.index >= FOSTER_BATCH_CLASSES;
    void **batch = wide || stressed
                       ? &r->slow_batches[scanned][which.index]
                       : &(scanned ? thread->scanned : thread->pointer_free)[which.index];
    void **object = *batch != NULL ? *batch : fetch_batch(r, which);
    if (object != NULL) {
        *batch = *object;
        *object = NULL;
    }
    return object;
}

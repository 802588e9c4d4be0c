/* Copies a thread's span to the heap, for a runtime that is about to enter itself again. */
#include "threads/os/bdwgc.h"
#include "threads/safepoint/span.h"

typedef struct {
    foster_thread *thread;
    uintptr_t *copy;
    size_t count;
} span_copy;

/* Sanitizers are off, since the copy reads whole frames, red zones included. */
__attribute__((no_sanitize("address", "thread"))) static void copy_frames(const char *low,
                                                                          void *data) {
    span_copy *c = data;
    const volatile uintptr_t *words = (const volatile void *)low;
    size_t count = ((uintptr_t)c->thread->span_base - (uintptr_t)low) / sizeof *words;
    uintptr_t *copy = foster_allocate(c->thread, count * sizeof *words);
    for (size_t i = 0; copy != NULL && i < count; i++) {
        copy[i] = words[i];
    }
    /* A stale word may point to an object that was dead at a collection's snapshot. Unless that is
     * marked, gc-verify would take the copy for a sign of a missed barrier. */
    if (copy != NULL) {
        foster_barrier_log_range_slowly(copy, count * sizeof *words);
    }
    c->copy = copy;
    c->count = count;
}

static void *GC_CALLBACK point_to_starts_locked(void *data) {
    const span_copy *c = data;
    for (size_t i = 0; i < c->count; i++) {
        void *const start = GC_base((void *)c->copy[i]);
        c->copy[i] = start != NULL ? (uintptr_t)start : c->copy[i];
    }
    return NULL;
}

/* A C frame may point into the middle of an object. Without interior pointers, the copy may not. */
static void point_to_starts(void *data) {
    GC_call_with_alloc_lock(point_to_starts_locked, data);
}

void *foster_thread_copy_span(foster_thread *thread) {
    span_copy c = {thread, NULL, 0};
    span_spill(copy_frames, &c);
    if (c.copy != NULL && !GC_get_all_interior_pointers()) {
        span_outside(record_of(thread), point_to_starts, &c);
    }
    return c.copy;
}

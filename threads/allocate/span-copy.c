/* Copies a thread's span to the heap, for a runtime that is about to enter itself again. */
#include "threads/safepoint/span.h"

typedef struct {
    foster_thread *thread;
    uintptr_t *copy;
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
}

void *foster_thread_copy_span(foster_thread *thread) {
    span_copy c = {thread, NULL};
    span_spill(copy_frames, &c);
    return c.copy;
}

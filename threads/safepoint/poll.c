/* The safepoint poll: what a managed thread does when it finds a bit set in its request word. The
 * test itself is foster_thread_requested, inline in <foster/threads-inline.h>. */
#include "threads/safepoint/span.h"

/* Entering again makes the thread wait, now that it is not light. */
void foster_thread_end_light_slowly(foster_thread *thread) {
    span_leave_and_enter(record_of(thread));
}

uint32_t foster_thread_safepoint(foster_thread *thread) {
    const uint32_t requests = atomic_load_explicit(&thread->request, memory_order_relaxed);
    if ((requests & (REQUEST_STOP | REQUEST_REGISTER)) != 0) {
        /* Entering again serves those requests: see foster_thread_enter_slowly in handshake.c. */
        span_leave_and_enter(record_of(thread));
    }
    return atomic_fetch_and(&thread->request, ~EMBEDDER_REQUESTS) & EMBEDDER_REQUESTS;
}

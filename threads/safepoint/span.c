/* Publishes the runtime's C frames and registers, so that a thread can step outside from them. */
#include "threads/safepoint/span.h"

#include "threads/base/status.h"

/* Follows a call, so that it is no tail call and the caller's frame outlives it. */
static inline void keep_frame(void) {
    __asm__ volatile("" ::: "memory");
}

__attribute__((noinline)) static void call_from_below(void (*use)(const char *, void *),
                                                      void *data) {
    use(__builtin_frame_address(0), data);
    keep_frame();
}

/* setjmp would not do, since some C libraries scramble the registers that it saves. */
__attribute__((noinline)) void span_spill(void (*use)(const char *low, void *data), void *data) {
    __builtin_unwind_init();
    call_from_below(use, data);
    keep_frame();
}

typedef struct {
    thread_record *record;
    void (*body)(void *);
    void *data;
} outside_call;

/* The body may enter again, as when a finalizer of the host's calls in. So spans nest. */
static void step_outside(const char *low, void *data) {
    const outside_call *call = data;
    thread_record *r = call->record;
    const char *base = r->head.span_base;
    span outer = r->span;
    r->span = (span){low, base, outer.low != NULL ? &outer : NULL};
    foster_thread_leave(&r->head);
    call->body(call->data);
    foster_thread_enter(&r->head, base);
    r->span = outer;
}

void foster_thread_outside(foster_thread *thread, void (*body)(void *), void *data) {
    int cancellation = sys_cancellation_defer();
    span_spill(step_outside, &(outside_call){record_of(thread), body, data});
    sys_cancellation_restore(cancellation);
}

void span_outside(thread_record *r, void (*body)(void *), void *data) {
    saved_host_state saved = host_state_save();
    span_spill(step_outside, &(outside_call){r, body, data});
    host_state_restore(saved);
}

void span_outside_if_managed(void (*body)(void *), void *data) {
    if (record_current() != NULL && record_is_managed(this_record)) {
        span_outside(this_record, body, data);
        return;
    }
    saved_host_state saved = host_state_save();
    body(data);
    host_state_restore(saved);
}

static void do_nothing(void *data) {
    (void)data;
}

uint32_t foster_thread_safepoint(foster_thread *thread) {
    const uint32_t requests = atomic_load_explicit(&thread->request, memory_order_relaxed);
    if ((requests & (REQUEST_STOP | REQUEST_REGISTER)) != 0) {
        /* Coming back in is what waits. */
        span_spill(step_outside, &(outside_call){record_of(thread), do_nothing, NULL});
    }
    return atomic_fetch_and(&thread->request, ~EMBEDDER_REQUESTS) & EMBEDDER_REQUESTS;
}

/* Publishes a thread's span, the runtime's C frames and registers, so that the collector scans them
 * while the thread waits outside. */
#include "threads/safepoint/span.h"

#include "threads/base/host-state.h"

/* Placed after a call, it prevents a tail call, so the caller's frame stays on the stack. */
static inline void keep_frame(void) {
    __asm__ volatile("" ::: "memory");
}

__attribute__((noinline)) static void call_from_below(void (*use)(const char *, void *),
                                                      void *data) {
    use(__builtin_frame_address(0), data);
    keep_frame();
}

/* setjmp is not used to spill the registers, since some C libraries scramble the values that it
 * saves. */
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

/* Spans nest, because the body may enter the runtime again, as a finalizer of the host's can. */
static void step_outside(const char *low, void *data) {
    const outside_call *call = data;
    thread_record *r = call->record;
    const char *base = r->head.span_base;
    const bool is_light = foster_thread_is_light(&r->head);
    span outer = r->span;
    r->span = (span){low, base, outer.low != NULL ? &outer : NULL};
    foster_thread_leave(&r->head);
    call->body(call->data);
    foster_thread_enter_as(&r->head, base, is_light);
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

void span_leave_and_enter(thread_record *r) {
    span_spill(step_outside, &(outside_call){r, do_nothing, NULL});
}

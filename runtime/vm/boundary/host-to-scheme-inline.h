/* The fast paths of host_enter and host_leave, for a callback to inline. host_enter calls
 * need_floating, but host_enter_inline does not: its caller must do that when necessary. */
#ifndef RUNTIME_VM_BOUNDARY_HOST_TO_SCHEME_INLINE_H
#define RUNTIME_VM_BOUNDARY_HOST_TO_SCHEME_INLINE_H

#include "runtime/vm/run/activation-lifetime.h"

/* Call this outside, after a thread has failed to enter. If Scheme code further up the stack is
 * waiting for the refused callback's result, that code gets an error when its foreign call
 * returns. */
void report_refusal_to_caller(foster_status status, entry_kind kind) __attribute__((cold));

/* Serves the requests that need no open entry, for a thread that found a request bit set as it
 * became managed. */
void serve_requests_on_entry(vm_thread *thread, const void *span_base) __attribute__((cold));

/* Opens an entry in the cases that the fast path does not handle, such as under a foreign call, on
 * a fiber, or with an empty pool. The entry becomes the thread's current entry. A failure leaves
 * the thread outside. */
foster_status host_enter_slowly(vm_thread *thread, const void *span_base, entry_kind kind);

/* Closes an entry for which is_simple_entry is false. The thread stays managed. */
void host_leave_slowly(vm_entry *entry);

/* As host_enter, but gives the entry rather than its context. */
__attribute__((always_inline)) static inline foster_status
host_enter_inline(vm_entry **out, const void *span_base, entry_kind kind) {
    foster_thread *record = NULL;
    foster_status status = foster_thread_adopt(&record);
    if (UNLIKELY(status != FOSTER_OK || record->object == NULL)) {
        report_refusal_to_caller(status, kind);
        return status != FOSTER_OK ? status : FOSTER_NOT_RUNNING;
    }
    vm_thread *thread = record->object;
    if (UNLIKELY(foster_thread_enter_as(record, span_base, kind == ENTRY_CALLBACK))) {
        serve_requests_on_entry(thread, span_base);
    }
    world *running = atomic_load_explicit(&running_world, memory_order_acquire);
    if (LIKELY(running != NULL && thread->dormant == NULL && thread->spare_entries != NULL &&
               on_own_stack(thread, span_base) && thread->open == NULL)) {
        vm_entry *entry = take_spare_entry(thread);
        link_entry(entry, &thread->open);
        thread->entries_made++;
        start_entry(thread, entry, kind, span_base);
        entry->cx.world = running;
    } else {
        status = host_enter_slowly(thread, span_base, kind);
    }
    *out = thread->current;
    return status;
}

/* Closes the entry, and leaves its thread outside. Returns that thread, which for an entry on a
 * fiber may not be the thread that opened it. */
static inline vm_thread *host_leave_inline(vm_entry *entry) {
    vm_thread *thread = entry->thread;
    if (LIKELY(is_simple_entry(entry))) {
        close_simple_entry(entry);
    } else {
        host_leave_slowly(entry);
    }
    foster_thread_leave(thread->record);
    return thread;
}

#endif

/* The fast paths of host_enter and host_leave, for a callback to inline. Unlike host_enter, they
 * leave it to their caller to call need_floating. */
#ifndef RUNTIME_VM_BOUNDARY_HOST_TO_SCHEME_INLINE_H
#define RUNTIME_VM_BOUNDARY_HOST_TO_SCHEME_INLINE_H

#include "runtime/vm/run/open-close.h"

/* For a thread that could not enter, and is outside. If Scheme code further up the stack is waiting
 * for this callback's result, it gets an error when its foreign call returns. */
void report_refusal_to_caller(foster_status status, entry_kind kind) __attribute__((cold));

/* For a thread that found a request bit set as it became managed. */
void serve_requests_on_entry(vm_thread *thread, const void *span_base) __attribute__((cold));

/* Opens an entry in every case that the fast path leaves: under a foreign call, on a fiber, or with
 * an empty pool. The entry becomes the thread's current one. A failure leaves the thread outside.
 */
foster_status host_enter_slowly(vm_thread *thread, const void *span_base, entry_kind kind);

void host_leave_slowly(vm_entry *entry);

__attribute__((always_inline)) static inline foster_status
host_enter_inline(vm_entry **out, const void *span_base, entry_kind kind) {
    foster_thread *record = NULL;
    foster_status status = foster_thread_adopt(&record);
    if (UNLIKELY(status != FOSTER_OK || record->object == NULL)) {
        report_refusal_to_caller(status, kind);
        return status != FOSTER_OK ? status : FOSTER_NOT_RUNNING;
    }
    vm_thread *thread = record->object;
    if (UNLIKELY(foster_thread_enter(record, span_base))) {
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

/* Gives the thread that the entry ended on. On a fiber, it may have begun on another. */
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

/* The fast paths of host_enter and host_leave, for a callback to inline. host_enter calls
 * need_floating, but host_enter_inline does not: its caller must do that when necessary.
 *
 * Opening an entry leaves errno alone, even if it fails. So a caller that has to restore errno can
 * read it afterwards, through the thread's `errors`. */
#ifndef RUNTIME_VM_BOUNDARY_HOST_TO_SCHEME_INLINE_H
#define RUNTIME_VM_BOUNDARY_HOST_TO_SCHEME_INLINE_H

#include "runtime/vm/run/activation-lifetime.h"
#include "runtime/vm/run/enclosing-call.h"

/* What a slow path gives: an open entry with FOSTER_OK, or else NULL with the reason. */
typedef struct {
    vm_entry *entry;
    foster_status status;
} entry_attempt;

/* The slow path for a thread that is still outside, because can_enter_quickly is false. */
entry_attempt host_enter_from_outside(const void *span_base, entry_kind kind);

/* The slow path for a thread that has just become managed, and whose pool is empty or whose
 * enclosing call is in doubt. A failure leaves the thread outside. */
entry_attempt host_enter_slowly(vm_thread *thread, const void *span_base, entry_kind kind);

/* Serves the requests that need no open entry, for a thread that found a request bit set as it
 * became managed. False if a request is left that host_enter_slowly must serve. */
bool serve_requests_on_entry(vm_thread *thread, const void *span_base) __attribute__((cold));

/* Closes an entry for which is_simple_entry is false. The thread stays managed. */
void host_leave_slowly(vm_entry *entry);

/* Opens an entry from the pool, for a managed thread on its own stack. NULL, with nothing done,
 * unless the thread has no other entry or is plainly under the foreign call of its newest. */
__attribute__((always_inline)) static inline vm_entry *
open_simple_entry(vm_thread *thread, const void *span_base, entry_kind kind) {
    world *running = atomic_load_explicit(&running_world, memory_order_acquire);
    const vm_entry *outer = thread->open;
    if (UNLIKELY(running == NULL) || UNLIKELY(thread->dormant != NULL) ||
        UNLIKELY(thread->spare_entries == NULL) ||
        (outer != NULL &&
         UNLIKELY(outer->cx.world != running || !seems_to_enclose(outer->current, span_base)))) {
        return NULL;
    }
    vm_entry *entry = take_spare_entry(thread);
    link_entry(entry, &thread->open);
    start_entry(thread, entry, kind, span_base);
    entry->cx.world = running;
    thread->entries_made++;
    if (outer != NULL && !outer->current->state.foreign.is_event_loop) {
        attach_entry(entry, outer->current);
    }
    return entry;
}

/* As host_enter, but gives the entry rather than its context. */
__attribute__((always_inline)) static inline foster_status
host_enter_inline(vm_entry **out, const void *span_base, entry_kind kind) {
    vm_thread *thread = read_cached_vm_thread();
    entry_attempt attempt;
    if (UNLIKELY(!can_enter_quickly(thread, span_base))) {
        attempt = host_enter_from_outside(span_base, kind);
    } else if ((UNLIKELY(
                    foster_thread_enter_as(thread->record, span_base, kind == ENTRY_CALLBACK)) &&
                !serve_requests_on_entry(thread, span_base)) ||
               UNLIKELY((*out = open_simple_entry(thread, span_base, kind)) == NULL)) {
        attempt = host_enter_slowly(thread, span_base, kind);
    } else {
        return FOSTER_OK;
    }
    *out = attempt.entry;
    return attempt.status;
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

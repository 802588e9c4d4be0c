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
entry_attempt host_enter_from_outside(const void *span_base, entry_kind kind, bool is_light);

/* The slow path for a thread that has just become managed. A failure leaves it outside. */
entry_attempt host_enter_slowly(vm_thread *thread, const void *span_base, entry_kind kind);

/* Serves the requests that need no open entry, for a thread that found a request bit set as it
 * became managed. False if a request is left that host_enter_slowly must serve. */
bool serve_requests_on_entry(vm_thread *thread, const void *span_base) __attribute__((cold));

/* Closes an entry for which is_simple_entry is false. The thread stays managed. */
void host_leave_slowly(vm_entry *entry);

/* Makes the calling thread managed, if can_enter_quickly holds. False if it has a request that
 * only host_enter_slowly can serve. */
__attribute__((always_inline)) static inline bool
become_managed(vm_thread *thread, const void *span_base, bool is_light) {
    if (UNLIKELY(foster_thread_enter_as(thread->record, span_base, is_light))) {
        return serve_requests_on_entry(thread, span_base);
    }
    return true;
}

/* Whether it is plain that a call at `span_base`, on a managed thread's own stack, belongs to the
 * world `running`: the thread has no entry, or is under the foreign call of its newest. */
__attribute__((always_inline)) static inline bool
plainly_belongs_to(const world *running, const vm_thread *thread, const void *span_base) {
    const vm_entry *outer = thread->open;
    return LIKELY(running != NULL) && LIKELY(thread->dormant == NULL) &&
           (LIKELY(outer == NULL) || (LIKELY(outer->cx.world == running) &&
                                      LIKELY(seems_to_enclose(outer->current, span_base))));
}

/* Opens an entry from the pool, for a managed thread on its own stack. NULL, with nothing done, if
 * the pool is empty, the enclosing call is in doubt, or the entry would inherit a deadline or a
 * sandbox. */
__attribute__((always_inline)) static inline vm_entry *
open_simple_entry(vm_thread *thread, const void *span_base, entry_kind kind) {
    world *running = atomic_load_explicit(&running_world, memory_order_acquire);
    vm_entry *entry = thread->spare_entries;
    if (UNLIKELY(entry == NULL) || UNLIKELY(!plainly_belongs_to(running, thread, span_base))) {
        return NULL;
    }
    const vm_entry *outer = thread->open;
    if (UNLIKELY(outer != NULL)) {
        activation *caller = outer->current;
        if (LIKELY(!caller->state.foreign.is_event_loop)) {
            if (UNLIKELY(has_deadline(caller)) || UNLIKELY(caller->sandbox != NULL)) {
                return NULL;
            }
            link_to_parent(&entry->base, caller);
            inherit_handlers(&entry->base, caller, kind);
            entry->cx.parameters = outer->cx.parameters;
        }
    }
    link_entry(take_spare_entry(thread), &thread->open);
    start_entry(thread, entry, kind, span_base);
    entry->cx.world = running;
    thread->entries_made++;
    return entry;
}

/* As host_enter, but gives the entry rather than its context, and the caller says whether its code
 * is light. */
__attribute__((always_inline)) static inline foster_status
host_enter_as(vm_entry **out, const void *span_base, entry_kind kind, bool is_light) {
    vm_thread *thread = read_cached_vm_thread();
    entry_attempt attempt;
    if (UNLIKELY(!can_enter_quickly(thread, span_base))) {
        attempt = host_enter_from_outside(span_base, kind, is_light);
    } else if (!become_managed(thread, span_base, is_light) ||
               UNLIKELY((*out = open_simple_entry(thread, span_base, kind)) == NULL)) {
        attempt = host_enter_slowly(thread, span_base, kind);
    } else {
        return FOSTER_OK;
    }
    *out = attempt.entry;
    return attempt.status;
}

/* As host_enter, but gives the entry rather than its context. */
__attribute__((always_inline)) static inline foster_status
host_enter_inline(vm_entry **out, const void *span_base, entry_kind kind) {
    return host_enter_as(out, span_base, kind, kind == ENTRY_CALLBACK);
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

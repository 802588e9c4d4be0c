/* host_enter, activation_run and host_leave, inline, for the callback's fast path. Its user calls
 * need_floating itself. */
#ifndef RUNTIME_VM_BOUNDARY_HOST_TO_SCHEME_INLINE_H
#define RUNTIME_VM_BOUNDARY_HOST_TO_SCHEME_INLINE_H

#include "runtime/vm/run/interpret.h"
#include "runtime/vm/run/open-close.h"
#include "runtime/vm/world/embedder.h"

void note_refusal(foster_status status, entry_kind kind) __attribute__((cold));

/* These are for a thread that is managed by now. The second makes the new entry its current one,
 * and a failure leaves it outside. */
void serve_requests_on_entry(vm_thread *thread, const void *span_base) __attribute__((cold));
foster_status enter_slowly(vm_thread *thread, const void *span_base, entry_kind kind);

__attribute__((always_inline)) static inline foster_status
enter_inline(vm_entry **out, const void *span_base, entry_kind kind) {
    foster_thread *record = NULL;
    foster_status status = foster_thread_adopt(&record);
    if (UNLIKELY(status != FOSTER_OK || record->object == NULL)) {
        note_refusal(status, kind);
        return status != FOSTER_OK ? status : FOSTER_NOT_RUNNING;
    }
    vm_thread *thread = record->object;
    if (UNLIKELY(foster_thread_enter(record, span_base))) {
        serve_requests_on_entry(thread, span_base);
    }
    world *running = atomic_load_explicit(&running_world, memory_order_acquire);
    if (LIKELY(running != NULL && thread->dormant == NULL && thread->spare != NULL &&
               on_own_stack(thread, span_base) && thread->open == NULL)) {
        vm_entry *vm = take_spare_entry(thread);
        link_entry(vm, &thread->open);
        thread->tally += TALLY_ENTRY;
        start_entry(thread, vm, kind, span_base);
        vm->cx.world = running;
    } else {
        status = enter_slowly(thread, span_base, kind);
    }
    *out = thread->current;
    return status;
}

value run_slowly(vm_entry *vm, activation *entry, value procedure, const value *args, size_t count);

static inline value run_inline(context *cx, activation *entry, value procedure, const value *args,
                               size_t count) {
    value *fp = stack_bottom(entry);
    const code *body = is_closure(procedure) ? as_closure(procedure)->code : NULL;
    if (UNLIKELY(body == NULL || body->arity != count || fp + body->frame_size > entry->limit)) {
        return run_slowly(vm_of(cx), entry, procedure, args, count);
    }
    fp[0] = procedure;
    for (size_t i = 0; i < count; i++) {
        fp[1 + i] = slot_get(&args[i]);
    }
    return interpret_to_end(vm_of(cx), fp, body->units);
}

void clean_and_unlink(vm_entry *vm);

/* Gives the thread that it left on. */
static inline vm_thread *leave_inline(vm_entry *vm) {
    if (UNLIKELY(vm->base.dirty)) {
        clean_and_unlink(vm);
    } else {
        unlink_entry(vm);
    }
    vm_thread *thread = vm->thread;
    recycle_entry(thread, vm);
    foster_thread_leave(thread->record);
    return thread;
}

#endif

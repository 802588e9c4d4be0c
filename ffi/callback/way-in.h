/* Runs a callback's procedure through its way in from C (see runtime/native/compile/convention.h).
 *
 * A procedure's machine code has such a way in for one function type: that of the first callback to
 * call it. Each callback remembers the code object that it has found to suit. */
#ifndef FFI_CALLBACK_WAY_IN_H
#define FFI_CALLBACK_WAY_IN_H

#include "ffi/callback/callback.h"
#include "runtime/vm/run/run-procedure-inline.h"

/* For a call from an entry of machine code that takes the general path: arranges that later calls
 * need not, if that is possible. The activation must not have run anything yet. */
void prepare_way_in(const activation *self, c_callback *callback);

/* As run_procedure, in an entry's first activation. DECLINING, with nothing done, if the call needs
 * the general path. */
__attribute__((always_inline)) static inline value
run_by_way_in(vm_entry *entry, const c_callback *callback, const received_arguments *arguments) {
    activation *self = &entry->base;
    const value procedure = slot_get(callback->procedure);
    if (UNLIKELY(!is_closure(procedure))) {
        return DECLINING;
    }
    const code *body = as_closure(procedure)->code;
    const void *address = atomic_load_explicit(&body->native.way_in_from_c, memory_order_acquire);
    if (UNLIKELY(slot_get(&callback->entered_code) != tag_pointer(body, TAG_OBJECT)) ||
        UNLIKELY(address == NULL) || UNLIKELY(foster_thread_requested(entry->cx.thread))) {
        return DECLINING;
    }
    if (atomic_load_explicit(&body->native.wants_floating, memory_order_relaxed)) {
        need_floating(self); /* which would cost the machine code a detour */
    }
    value *fp = stack_bottom(self);
    fp[SLOT_PROCEDURE] = procedure;
    const value outcome = run_machine_code(self, entry->cx.thread, fp, address, (value)arguments);
    if (UNLIKELY(outcome == DECLINING)) {
        self->run.saved.fp = NULL;
        return DECLINING;
    }
    return finish_run(&entry->cx, self, outcome);
}

#endif

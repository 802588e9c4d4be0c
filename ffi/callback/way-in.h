/* Runs a callback's procedure through its way in from C (see runtime/native/compile/convention.h).
 *
 * A procedure's machine code has such a way in for one function type: that of the first callback to
 * call it. Each callback remembers the code object that it has found to suit. */
#ifndef FFI_CALLBACK_WAY_IN_H
#define FFI_CALLBACK_WAY_IN_H

#include "ffi/callback/callback.h"
#include "runtime/vm/run/machine-code.h"

/* For a call from an entry of machine code that is about to run `procedure` on the general path:
 * arranges that later calls need not, if that is possible. */
void prepare_way_in(c_callback *callback, value procedure, const value *args);

/* Runs the callback's procedure in an entry's first activation, and leaves in `*outcome` what
 * machine_enter gives. False, with nothing done, if there is no way in for this call. */
__attribute__((always_inline)) static inline bool run_by_way_in(vm_entry *entry,
                                                                const c_callback *callback,
                                                                const received_arguments *arguments,
                                                                value *outcome) {
    activation *self = &entry->base;
    const value procedure = slot_get(callback->procedure);
    const code *body = __atomic_load_n(&callback->entered_code, __ATOMIC_ACQUIRE);
    if (UNLIKELY(!is_closure(procedure)) || UNLIKELY(as_closure(procedure)->code != body)) {
        return false;
    }
    const void *address = atomic_load_explicit(&body->native.way_in_from_c, memory_order_acquire);
    if (UNLIKELY(address == NULL)) {
        return false;
    }
    if (atomic_load_explicit(&body->native.wants_floating, memory_order_relaxed)) {
        need_floating(self); /* which would cost the machine code a detour */
    }
    value *fp = stack_bottom(self);
    fp[SLOT_PROCEDURE] = procedure;
    *outcome = run_machine_code(self, entry->cx.thread, fp, address, (value)arguments);
    return true;
}

#endif

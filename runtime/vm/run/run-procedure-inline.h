/* The fast path of run_procedure, for a callback to inline. */
#ifndef RUNTIME_VM_RUN_RUN_PROCEDURE_INLINE_H
#define RUNTIME_VM_RUN_RUN_PROCEDURE_INLINE_H

#include "runtime/vm/run/interpret.h"
#include "runtime/vm/run/step.h"

/* The slow path. It is taken if code_to_enter gives NULL. */
value run_procedure_slowly(vm_entry *entry, value procedure, const value *args, size_t count);

/* As run_procedure. `self` must be the current activation, and the caller must be light. */
static inline value run_procedure_inline(context *cx, const activation *self, value procedure,
                                         const value *args, size_t count) {
    value *fp = stack_bottom(self);
    const code *body = code_to_enter(self, fp, procedure, count);
    if (UNLIKELY(body == NULL)) {
        return run_procedure_slowly(entry_of(cx), procedure, args, count);
    }
    fill_frame(fp, procedure, args, count);
    return interpret_to_end(entry_of(cx), fp, body->units);
}

#endif

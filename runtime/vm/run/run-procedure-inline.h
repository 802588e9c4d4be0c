/* The fast path of run_procedure, for a callback to inline. */
#ifndef RUNTIME_VM_RUN_RUN_PROCEDURE_INLINE_H
#define RUNTIME_VM_RUN_RUN_PROCEDURE_INLINE_H

#include "runtime/vm/run/interpret.h"
#include "runtime/vm/stack/stack.h"

/* The slow path. It is taken unless the procedure is a closure whose first clause takes exactly
 * `count` arguments, and whose frame fits on the stack. */
value run_procedure_slowly(vm_entry *entry, value procedure, const value *args, size_t count);

/* As run_procedure. `self` must be the current activation, and the caller must be light. */
static inline value run_procedure_inline(context *cx, const activation *self, value procedure,
                                         const value *args, size_t count) {
    value *fp = stack_bottom(self);
    const code *body = is_closure(procedure) ? as_closure(procedure)->code : NULL;
    if (UNLIKELY(body == NULL || body->arity != count || fp + body->frame_size > self->limit)) {
        return run_procedure_slowly(entry_of(cx), procedure, args, count);
    }
    fp[SLOT_PROCEDURE] = procedure;
    for (size_t i = 0; i < count; i++) {
        arguments_of(fp)[i] = slot_get(&args[i]);
    }
    return interpret_to_end(entry_of(cx), fp, body->units);
}

#endif

/* The fast path of run_procedure, for a callback to inline. */
#ifndef RUNTIME_VM_RUN_RUN_PROCEDURE_INLINE_H
#define RUNTIME_VM_RUN_RUN_PROCEDURE_INLINE_H

#include "runtime/bytecode/junction.h"
#include "runtime/vm/run/interpret.h"
#include "runtime/vm/run/machine-code.h"

/* The slow path. It is taken if code_to_enter gives NULL. */
value run_procedure_slowly(vm_entry *entry, value procedure, const value *args, size_t count);

/* Runs the current activation to its end, from where machine code has left with that outcome. */
value interpret_after_machine_code(vm_entry *entry, value outcome);

/* Runs the activation to its end, from where its first machine code has left with that outcome. */
__attribute__((always_inline)) static inline value finish_run(context *cx, activation *self,
                                                              value outcome) {
    if (UNLIKELY(!is_returned_value(outcome) || entry_of(cx)->current != self ||
                 !is_lowest_frame(self->run.saved.fp) || !is_last_return(self))) {
        return interpret_after_machine_code(entry_of(cx), outcome);
    }
    self->run.saved.fp = NULL;
    return outcome;
}

/* As run_procedure. `self` must be the current activation, and the caller must be light. */
static inline value run_procedure_inline(context *cx, activation *self, value procedure,
                                         const value *args, size_t count) {
    value *fp = stack_bottom(self);
    const code *body = code_to_enter(self, fp, procedure, count);
    if (UNLIKELY(body == NULL)) {
        return run_procedure_slowly(entry_of(cx), procedure, args, count);
    }
    fill_frame(fp, procedure, args, count);
    const void *address = is_junction(body->units) ? junction_address(body->units) : NULL;
    if (address == NULL || foster_thread_requested(cx->thread)) {
        return interpret_to_end(entry_of(cx), fp, body->units);
    }
    return finish_run(cx, self, run_machine_code(self, cx->thread, fp, address, NULL));
}

#endif

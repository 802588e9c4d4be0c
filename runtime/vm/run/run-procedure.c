/* Starts a run of Scheme code from C. */
#include "runtime/vm/run/run-procedure.h"

#include "runtime/value/light.h"
#include "runtime/vm/run/run-procedure-inline.h"
#include "runtime/vm/run/slow-call.h"

value run_procedure(context *cx, value procedure, const value *args, size_t count) {
    const bool was_light = begin_light(cx);
    const value result = run_procedure_inline(cx, current_activation(cx), procedure, args, count);
    restore_light(cx, was_light);
    return result;
}

static value interpret_from_step(vm_entry *entry, step next) {
    if (!take_steps(entry, next)) {
        return FAILED;
    }
    const saved_registers *saved = &entry->current->run.saved;
    return interpret_to_end(entry, saved->fp, saved->pc);
}

value run_procedure_slowly(vm_entry *entry, value procedure, const value *args, size_t count) {
    activation *self = entry->current;
    if (procedure == FAILED ||
        !stack_reserve(&entry->cx, self, stack_bottom(self), LAUNCH_FRAME_SLOTS + count)) {
        return FAILED;
    }
    return interpret_from_step(entry, call_from(self, stack_bottom(self), procedure, args, count));
}

value interpret_after_machine_code(vm_entry *entry, value outcome) {
    activation *self = entry->current;
    return interpret_from_step(entry, is_returned_value(outcome)
                                          ? return_from(self, self->run.saved.fp, outcome)
                                          : after_machine_code(entry, outcome));
}

/* Calls of every kind of procedure, the slow way, and the loop that joins the slow paths. */
#ifndef RUNTIME_VM_RUN_SLOW_CALL_H
#define RUNTIME_VM_RUN_SLOW_CALL_H

#include "runtime/value/record.h"
#include "runtime/vm/run/step.h"

/* For STEP_CALL. */
step call_window(vm_entry *vm);

/* Goes on from what the primitive in the window has returned. */
step after_primitive(vm_entry *vm, value result);

/* Goes on from a return past the lowest frame of the stack, unless that ends an entry. */
step after_underflow(vm_entry *vm, value result);

/* Takes steps until there is bytecode to run, or else the run has failed. */
bool take_steps(vm_entry *vm, step next);

/* The work of a record's procedure, or ABSENT if the arguments do not suit it. A constructor
 * allocates. */
static inline value call_record_procedure(context *cx, const record_procedure *self,
                                          const value *args, size_t count) {
    if (UNLIKELY(count != self->arity)) {
        return ABSENT;
    }
    if (self->role == RECORD_CONSTRUCTOR) {
        return construct_record(cx, self, args);
    }
    const bool suits = is_record_of(args[0], self->type);
    if (self->role == RECORD_PREDICATE) {
        return make_boolean(suits);
    }
    if (UNLIKELY(!suits)) {
        return ABSENT;
    }
    value *field = &as_record(args[0])->fields[self->indexes[0]];
    if (self->role == RECORD_ACCESSOR) {
        return slot_get(field);
    }
    slot_set(field, args[1]);
    return UNSPECIFIED;
}

#endif

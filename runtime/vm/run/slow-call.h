/* The slow paths of calls and returns, and the loop that runs the VM's slow paths in turn. */
#ifndef RUNTIME_VM_RUN_SLOW_CALL_H
#define RUNTIME_VM_RUN_SLOW_CALL_H

#include "runtime/value/record.h"
#include "runtime/vm/run/step.h"

/* Serves STEP_CALL, for any kind of procedure. */
step call_saved_window(vm_entry *entry);

/* Acts on what the primitive in the window has returned: a result, FAILED or CONTROLLING. */
step after_primitive(vm_entry *entry, value result);

/* Handles a return from the stack's lowest frame: to a captured frame, or out of a `reset`. */
step after_underflow(vm_entry *entry, value result);

/* Serves `next`, and each step that follows from it. True if they end in STEP_RUN. */
bool take_steps(vm_entry *entry, step next);

/* Calls a record's constructor, predicate, accessor or modifier. ABSENT if the arguments are wrong
 * in number or type. Only a constructor allocates, and so may give FAILED. */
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

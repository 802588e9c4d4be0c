/* Continuations: those from call/cc, and the one-shot continuations that a `reset` delimits. */
#ifndef RUNTIME_VM_RUN_CONTINUATION_H
#define RUNTIME_VM_RUN_CONTINUATION_H

#include "runtime/vm/run/step.h"

typedef struct {
    object_header header;
    resume_point point;
    value winds, handlers, parameters;
    const sandbox *sandbox; /* that it was captured in, and may be called only in; or NULL */
    uint64_t owner;         /* the serial of the activation that it was captured in */
    bool top_level; /* that activation was a top level, so a later top level may re-enter it */
    bool suspended; /* `shift` made it, so it may be called only once */
    _Atomic bool resumed;
} continuation;

static inline continuation *as_continuation(value v) {
    return object_of(v);
}

/* Whether a jump to the continuation `k` stays within the current activation. */
bool is_local_continuation(const vm_entry *entry, value k);

/* The next three functions serve CONTROL_CAPTURE, CONTROL_DELIMIT and CONTROL_SUSPEND, in that
 * order. Each takes the place of the primitive's call, which is in the saved window. */
step call_with_continuation(vm_entry *entry, value receiver);
step call_delimited(vm_entry *entry, value thunk);
step suspend(vm_entry *entry, value receiver);

/* Jumps to `k`. If a `guard` form is making the jump, `raised` is the object that it caught;
 * otherwise `raised` is ABSENT. */
step call_continuation(vm_entry *entry, value k, value result, value raised);

/* Handles a return from the stack's lowest frame: to a captured frame, or out of a `reset`. */
step after_underflow(vm_entry *entry, value result);

/* The list of handlers that a handler_mark now stands for. */
value handlers_outside(const vm_entry *entry, value mark);

#endif

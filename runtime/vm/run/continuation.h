/* Continuations: full ones, and the one-shot ones that a reset delimits. */
#ifndef RUNTIME_VM_RUN_CONTINUATION_H
#define RUNTIME_VM_RUN_CONTINUATION_H

#include "runtime/vm/run/step.h"

typedef struct {
    object_header header;
    resume_point point;
    value winds, handlers, parameters;
    uint64_t owner; /* its activation's serial */
    bool top_level;
    bool suspended; /* it is the whole rest of its activation, and may be called once */
    _Atomic bool resumed;
} continuation;

static inline continuation *as_continuation(value v) {
    return object_of(v);
}

/* Whether a jump to it stays within the current activation. */
bool is_local_continuation(const vm_entry *vm, value k);

/* Each of these does what the call in the window has asked for. */
step call_with_continuation(vm_entry *vm, value receiver);
step call_delimited(vm_entry *vm, value thunk);
step suspend(vm_entry *vm, value receiver);

/* `raised` is what a guard caught, if this is its jump; otherwise ABSENT. */
step call_continuation(vm_entry *vm, value k, value result, value raised);

/* The handlers that a handler_mark stands for now. */
value handlers_outside(const vm_entry *vm, value mark);

#endif

/* The ways into a sandbox. */
#ifndef RUNTIME_VM_SANDBOX_ENTER_H
#define RUNTIME_VM_SANDBOX_ENTER_H

#include "runtime/bytecode/code.h"
#include "runtime/vm/deadline/sandbox-call.h"

/* The slow path of enter_sandbox. */
bool begin_sandbox_call(context *cx, sandbox *box);

/* Puts the current activation, which is running no Scheme code, in the sandbox for the rest of its
 * run. False, with a condition stored, if it is full, or if the timer did not start. */
static inline bool enter_sandbox(context *cx, sandbox *box) {
    vm_entry *entry = entry_of(cx);
    return (entry->current == &entry->base && try_sandbox_call(entry, box)) ||
           begin_sandbox_call(cx, box);
}

/* Takes the current activation out of its sandbox, if it is in one, for work that is not the
 * sandbox's own. Its deadline stays. Returns what to store in its `sandbox` to go back in. */
sandbox *step_out_of_sandbox(context *cx);

/* The world's hook of that name. Each procedure of a sandbox's begins with OP_IN_SANDBOX, which
 * comes here if the caller is outside. So its code never runs without its limits. */
value cross_into_sandbox(context *cx, sandbox *box);

/* The sandbox in which the procedure was written, or NULL. */
static inline sandbox *sandbox_of_procedure(value procedure) {
    return is_closure(procedure) ? as_closure(procedure)->code->sandbox : NULL;
}

#endif

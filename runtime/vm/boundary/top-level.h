/* Inner top levels, which a REPL needs: a top level that runs inside other Scheme code. No raise or
 * exit leaves it, it can be interrupted alone, and a later top level can re-enter its
 * continuations. */
#ifndef RUNTIME_VM_BOUNDARY_TOP_LEVEL_H
#define RUNTIME_VM_BOUNDARY_TOP_LEVEL_H

#include "runtime/vm/boundary/entry-failure.h"
#include "runtime/vm/state/vm-thread.h"

/* Calls the thunk in an inner top level, with no handlers. `owner` is any object, by which
 * interrupt_top_level finds the top level. If the result is FAILED, `out` normally says why. But
 * `out` is left alone for a failure that must continue outward, such as an interrupt of the whole
 * thread. */
value call_at_top_level(context *cx, value owner, value thunk, failure *out);

/* Interrupts the owner's top levels, and all that runs under them. False if the owner has none. */
bool interrupt_top_level(context *cx, value owner);

static inline bool is_inner_top_level(const activation *self) {
    return self->run.origin.kind == ENTRY_TOP_LEVEL && self->state.c_frames.copy != NULL;
}

#endif

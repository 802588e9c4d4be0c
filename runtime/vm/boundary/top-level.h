/* A top level inside running Scheme code, as a REPL needs: no raise or exit leaves it, it can be
 * interrupted alone, and a later one can re-enter its continuations. */
#ifndef RUNTIME_VM_BOUNDARY_TOP_LEVEL_H
#define RUNTIME_VM_BOUNDARY_TOP_LEVEL_H

#include "runtime/vm/boundary/entry-failure.h"
#include "runtime/vm/state/vm-thread.h"

/* Calls the thunk with no handlers. After FAILED, `out` says why; but it is left alone if that
 * failure must go on outward, as an interrupt of the whole thread does. */
value call_at_top_level(context *cx, value owner, value thunk, failure *out);

/* Interrupts that owner's top levels, and all that runs under them. False if it has none. */
bool interrupt_top_level(context *cx, value owner);

static inline bool is_inner_top_level(const activation *self) {
    return self->run.origin.kind == ENTRY_TOP_LEVEL && self->state.c_frames.copy != NULL;
}

#endif

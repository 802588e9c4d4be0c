/* The bytecode interpreter. */
#ifndef RUNTIME_VM_RUN_INTERPRET_H
#define RUNTIME_VM_RUN_INTERPRET_H

#include "runtime/vm/state/entry.h"

/* What `interpret` returns when it has stopped early, for interpret_on_wiped_stack to resume. */
#define WIPE_AND_RESUME CONSTANT(9)

/* The dispatch loop. It may return WIPE_AND_RESUME, so call interpret_to_end instead. */
value interpret(vm_entry *entry, value *fp, const unit *pc) __attribute__((noinline));

/* Zeroes the C stack below the caller, and resumes from the saved registers.
 *
 * The collector takes every word of the interpreter's C frame for a root, and that frame lives
 * long. A stale word there that points into a stream would keep all the rest of the stream alive.
 * So a thread that allocates gets REQUEST_WIPE_STACK now and then, and `interpret` returns so that
 * its frame can be wiped. */
value interpret_on_wiped_stack(vm_entry *entry);

/* Runs the current activation, from the instruction at `pc` in the frame at `fp`, to its end. */
static inline value interpret_to_end(vm_entry *entry, value *fp, const unit *pc) {
    const value result = interpret(entry, fp, pc);
    return UNLIKELY(result == WIPE_AND_RESUME) ? interpret_on_wiped_stack(entry) : result;
}

#endif

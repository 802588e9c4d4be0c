/* The bytecode interpreter. */
#ifndef RUNTIME_VM_RUN_INTERPRET_H
#define RUNTIME_VM_RUN_INTERPRET_H

#include "runtime/vm/state/state.h"

/* Like interpret_to_end, but it gives CONTROLLING when interpret_afresh is to go on. */
value interpret(vm_entry *vm, value *fp, const unit *pc) __attribute__((noinline));

/* The collector takes every word of interpret's C frame for a root, and a value that a rare path
 * spilled there would keep all that follows it in a stream. So a thread that allocates leaves that
 * frame now and then, and this goes on in a clean one. */
value interpret_afresh(vm_entry *vm);

/* Runs the current activation, from the instruction at `pc` in the frame at `fp`, to its end. */
static inline value interpret_to_end(vm_entry *vm, value *fp, const unit *pc) {
    const value result = interpret(vm, fp, pc);
    return UNLIKELY(result == CONTROLLING) ? interpret_afresh(vm) : result;
}

/* Sets whether returns take the profiler's samples, on every thread. It changes the table of
 * instructions, so that they cost nothing more otherwise. The caller holds all other threads. */
void watch_returns(vm_entry *vm, bool wanted);

#endif

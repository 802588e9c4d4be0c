/* How machine code calls machine code.
 *
 * The caller stores its live slots and the return address, and moves the frame register to the
 * window. The closure is in register 0, and the first few arguments are in the registers after it;
 * the others are in the frame. The callee returns with its result in register 0 and the frame
 * register as it got it, to the address in the junction at its return address.
 *
 * A procedure whose frame is small does not check the stack's limit: it may use the STACK_SLACK
 * past that, but makes no call until its own frame lies below the limit. */
#ifndef RUNTIME_NATIVE_COMPILE_CONVENTION_H
#define RUNTIME_NATIVE_COMPILE_CONVENTION_H

#include "runtime/native/compile/operation.h"

/* Begins a new path at the way in to a clause of the procedure itself, whose first site is the
 * current one. `sample` is a closure of it, or NULL. */
void compile_way_in(compiler *c, const clause *which, value sample);

/* Likewise for the first clause's *way in from C*, for a callback of the type `c->c_caller_type`. C
 * code runs it with machine_enter, on an empty stack that has room for the frame, with the closure
 * in the frame's first slot.
 *
 * It leads to a second copy of the clause, which has C's arguments unboxed. Nothing else leads
 * there, not even a return, and so that copy may leave with C's own result: it then sets the saved
 * fp to NULL, and machine_enter gives the result's bits. */
void compile_way_in_from_c(compiler *c, value sample);

/* Emits the code at the labels that lead out of the procedure: `leave`, `onward` and their kin. */
void emit_ways_out(compiler *c);

/* How many slots the machine code of that procedure may use, with those that it inlines. */
slot_index slot_limit_of(const code *body);

/* Does all that may exit before a call: boxes flonums, polls, and checks the stack. False if the
 * path has ended instead, as in an inlined procedure, which cannot make a call: its inlining has
 * failed. */
bool prepare_call(compiler *c, const operation *call);

/* Emits a prepared call, whose callee and `count` arguments are in the window. The window's first
 * slot may be dead if the callee has no use for it. `slow` is NULL, or the path on which the slot
 * `callee` has something that needs the VM's routine. */
void emit_call(compiler *c, const operation *call, uint32_t count, call_target target,
               const path *slow, slot_index callee);

/* Prepares and emits a call that always goes through the VM's routine. */
void emit_call_through_c(compiler *c, const operation *call, slot_index callee);

/* Replaces the current frame's slots with the window's, as a tail call does. A dead first slot is
 * not moved. Slots past the frame are kept. */
void move_window_down(compiler *c, const operation *call, uint32_t count);

#endif

/* Emits the code that takes the slots from their present state to a given one, as a jump to a join
 * or to a loop needs, and as a call does. */
#ifndef RUNTIME_NATIVE_STATE_CONFORM_H
#define RUNTIME_NATIVE_STATE_CONFORM_H

#include "runtime/native/state/compiler.h"

/* A copy of the present state, and the way back to one. */
frame_state *copy_state(const compiler *c);
void restore_state(compiler *c, const frame_state *saved);

/* In a state that is being planned: the slot is to have a register of that class. */
enum { ANY_MACHINE_REGISTER = NO_MACHINE_REGISTER - 1 };

/* Replaces each ANY_MACHINE_REGISTER, with the register that the slot has in `model` if it can. A
 * slot for which none is left is stored. */
void assign_registers(const compiler *c, frame_state *planned, const frame_state *model);

/* Brings about `wanted`, whose live slots must all be live now. If that knows more than is known
 * now, the code checks it, and exits with a miss. */
void conform(compiler *c, const frame_state *wanted);

#endif

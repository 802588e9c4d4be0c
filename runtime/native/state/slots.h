/* Moves slots' values between the frame and registers, and allocates those registers.
 *
 * A register that one of these functions gives is *pinned*: it is not taken for anything else until
 * unpin_registers. Any function that gives a register may emit code, to spill another value, and so
 * changes what an exit would have to say. Boxing may stop for a collection. */
#ifndef RUNTIME_NATIVE_STATE_SLOTS_H
#define RUNTIME_NATIVE_STATE_SLOTS_H

#include "runtime/native/state/compiler.h"

static inline void unpin_registers(compiler *c) {
    c->pinned_general = c->pinned_floating = 0;
}

/* For a register that no slot has. */
void pin_general(compiler *c, machine_register general);

/* ---- Reading ---- */

machine_register general_of(compiler *c, slot_index slot);

/* The slot must be known to have a flonum, or must have an unboxed pointer. */
machine_register floating_of(compiler *c, slot_index slot);

/* A constant as an immediate, and anything else in a register. */
machine_operand operand_of(compiler *c, slot_index slot);

/* Boxes the slot's value if only a floating-point register has it. Then neither of the next two
 * functions needs an exit. */
void ensure_tagged(compiler *c, slot_index slot);

/* Emits a copy of the slot's value to memory, through TEMPORARY if need be. */
void copy_slot_to(compiler *c, slot_index slot, machine_place place);

/* Brings the frame up to date, for one slot or for all that are live. */
void store_slot(compiler *c, slot_index slot);
void store_all_slots(compiler *c);

/* Records that `floating` has the slot's flonum. */
void note_unboxed(compiler *c, slot_index slot, machine_register floating);

/* ---- Registers for new values ---- */

/* One that has nothing else. */
machine_register fresh_general(compiler *c);
machine_register fresh_floating(compiler *c);

/* One for the current instruction's result, which goes to `slot`. It may be that of an operand that
 * the instruction is the last to use, so write it only after all else is read. */
machine_register result_general(compiler *c, slot_index slot);
machine_register result_floating(compiler *c, slot_index slot);

/* ---- Writing; only copy_slot may emit code ---- */

void define_general(compiler *c, slot_index slot, machine_register general, knowledge known);
void define_floating(compiler *c, slot_index slot, machine_register floating);
void define_unboxed_pointer(compiler *c, slot_index slot, machine_register floating, value type);
void define_constant(compiler *c, slot_index slot, value constant);

/* For a word that is no value, such as a return address. */
void define_address(compiler *c, slot_index slot, const void *address);

/* For a value that is in the frame, and of which nothing is known. */
void define_stored(compiler *c, slot_index slot);

void copy_slot(compiler *c, slot_index to, slot_index from);

/* Adds to what is known of a slot's value, in every slot that has it. */
void learn(compiler *c, slot_index slot, knowledge known);
void learn_constant(compiler *c, slot_index slot, value constant);

/* ---- Forgetting ---- */

/* Makes the slots in [first, end) dead. */
void drop_slots(compiler *c, slot_index first, slot_index end);

/* Drops the current frame's slots that are dead at a site, and all the slots above them. */
void drop_dead_slots(compiler *c, const site *at);

/* After a call of C: every live slot is stored, and no register has anything. */
void forget_registers(compiler *c);

#endif

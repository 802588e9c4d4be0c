/* A *junction* is an instruction at which the interpreter may go over to machine code, whose
 * address is its operand. It does nothing else.
 *
 * OP_JUNCTION begins each clause and each loop. OP_RETURNED follows each call that is not a tail
 * call, so machine code returns through the junction at a frame's return address. At a junction
 * every live register is in the frame, and so either kind of code can have made that frame. */
#ifndef RUNTIME_BYTECODE_JUNCTION_H
#define RUNTIME_BYTECODE_JUNCTION_H

#include "runtime/bytecode/opcode.h"

enum { JUNCTION_UNITS = 1 + ADDRESS_UNITS };

static inline bool is_junction(const unit *instruction) {
    return opcode_at(instruction) == OP_JUNCTION || opcode_at(instruction) == OP_RETURNED;
}

/* The operand: the first aligned word after the opcode. */
static inline const void **junction_word(const unit *junction) {
    return (const void **)((uintptr_t)junction & ~(sizeof(void *) - 1)) + 1;
}

/* The machine code that takes over at the junction, or NULL. */
static inline const void *junction_address(const unit *junction) {
    return __atomic_load_n(junction_word(junction), __ATOMIC_ACQUIRE);
}

static inline void set_junction_address(const unit *junction, const void *address) {
    __atomic_store_n(junction_word(junction), address, __ATOMIC_RELEASE);
}

#endif

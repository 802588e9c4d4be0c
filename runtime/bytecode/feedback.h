/* *Feedback* is a byte in each instruction, with what has been seen there. The compiler to machine
 * code bases its guesses on it. Racing threads may lose a bit, which only costs a recompilation. */
#ifndef RUNTIME_BYTECODE_FEEDBACK_H
#define RUNTIME_BYTECODE_FEEDBACK_H

#include "runtime/bytecode/opcode.h"

enum {
    /* The kind of each operand, when one was a flonum and the other a flonum or a fixnum. */
    SEEN_FIRST_FIXNUM = 1,
    SEEN_FIRST_FLONUM = 2,
    SEEN_SECOND_FIXNUM = 4,
    SEEN_SECOND_FLONUM = 8,
    SEEN_FLONUMS = SEEN_FIRST_FLONUM | SEEN_SECOND_FLONUM,

    /* Only fixnums. The interpreter's fast path does not note this, so it is also the default. */
    SEEN_FIXNUMS = 16,
    /* Any other operand, or fixnums whose result needed the primitive. */
    SEEN_OTHER = 32,

    /* At OP_JUNCTION, which has no operands: the interpreter has been here. */
    SEEN_VISIT = 1,

    /* Machine code has guessed wrong here; and so has a version that was compiled after that. */
    SEEN_MISS = 64,
    SEEN_SECOND_MISS = 128
};

static inline unsigned feedback_at(const unit *instruction) {
    return __atomic_load_n((const uint8_t *)instruction + FEEDBACK_BYTE, __ATOMIC_RELAXED);
}

/* Writes only what is new, so that threads can share the cache line. */
static inline void note_feedback(const unit *instruction, unsigned seen) {
    const unsigned known = feedback_at(instruction);
    if (UNLIKELY((known & seen) != seen)) {
        __atomic_store_n((uint8_t *)instruction + FEEDBACK_BYTE, (uint8_t)(known | seen),
                         __ATOMIC_RELAXED);
    }
}

/* The feedback for these operands. Give a single operand twice. */
unsigned feedback_for(value first, value second);

/* The feedback for the first two operands of an instruction, or arguments of a call, that the frame
 * at `fp` is about to run. */
unsigned feedback_for_instruction(const value *fp, const unit *instruction);

#endif

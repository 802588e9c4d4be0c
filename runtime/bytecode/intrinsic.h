/* The primitives that lowering turns into instructions. An instruction handles the common case,
 * and falls back on its primitive for the rest, errors included. */
#ifndef RUNTIME_BYTECODE_INTRINSIC_H
#define RUNTIME_BYTECODE_INTRINSIC_H

#include "runtime/bytecode/code.h"
#include "runtime/optimise/shape.h"

/* How a call of the primitive is compiled. INTRINSIC_TEST and the shapes after it become
 * branches. */
typedef enum {
    INTRINSIC_VALUE,    /* one instruction, which has a result */
    INTRINSIC_FOLD,     /* an instruction for each operand after the first, from the left */
    INTRINSIC_COMMUTES, /* a fold whose first two operands may be swapped */
    INTRINSIC_EFFECT,   /* one instruction, which has no result */
    INTRINSIC_TEST,     /* a conditional jump */
    INTRINSIC_IDENTITY, /* eq? or eqv?; a plain comparison if a constant operand has_identity */
    INTRINSIC_NOT,      /* the opposite branch on its operand */
    INTRINSIC_NULL,     /* a comparison with the empty list */
    INTRINSIC_MEMBER    /* memq or memv, only as a test against a constant list, as in `case` */
} intrinsic_shape;

typedef struct {
    const char *name; /* the start of the primitive's signature, such as "(car " */
    uint32_t arity;
    intrinsic_shape shape;
    opcode op;
    opcode small_op; /* for a small fixnum as the second operand; `op` if there is none */
} intrinsic;

/* The intrinsic for a call; or NULL if the operator is not known to be one of these primitives, or
 * if the call has the wrong number of operands. */
const intrinsic *intrinsic_of(const node *call);

/* Records, in ROOT_INLINED_PRIMITIVES, the primitive that the VM calls for the cases that `op` does
 * not handle. False if the heap is full. */
bool note_inlined_primitive(context *cx, opcode op, value procedure);

#endif

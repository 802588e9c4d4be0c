/* The instructions of an abstract 64-bit machine. The compiler emits these, and a back end encodes
 * each as a few of its own. They know nothing of Scheme's values or of the VM's structs. */
#ifndef RUNTIME_NATIVE_MACHINE_INSTRUCTION_H
#define RUNTIME_NATIVE_MACHINE_INSTRUCTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A general or a floating-point register; the instruction says which. The compiler allocates those
 * below a back end's counts. A back end keeps scratch registers of its own besides. */
typedef uint8_t machine_register;

enum {
    FEWEST_REGISTERS = 9, /* that a back end offers for allocation, of each kind */
    MOST_REGISTERS = 16,
    TEMPORARY = MOST_REGISTERS, /* one more of each kind, for the compiler's short sequences */

    /* General registers that machine_enter sets, and that survive every kind of call. */
    FRAME_REGISTER,
    ACTIVATION_REGISTER,
    THREAD_REGISTER,

    /* The C stack's pointer. It may be the base of a FIELD, and the `a` of an ADD of a number. As
     * the `d` of such an ADD it moves by a multiple of 16, and LEAVE undoes that. */
    STACK_REGISTER,

    NO_MACHINE_REGISTER = UINT8_MAX
};

/* In the comments, `d`, `a` and `b` are general registers, and `fd`, `fa` and `fb` are the same
 * fields as floating-point registers. Any of them may be the same register.
 *
 *     B        the register `b`; or `number`, which may be any word, if `b` is NO_MACHINE_REGISTER
 *     PLACE    the `width` bytes at a + offset + (b << shift), where `b` may be NO_MACHINE_REGISTER
 *              and `shift` is at most 3
 *     FIELD    the `width` bytes at a + offset
 *
 * A width is 1, 2, 4 or 8, and a load extends with zeroes. A place need not be aligned, unless
 * the access is ordered. */
/* clang-format off */
#define MACHINE_OPERATIONS(X)                                                                      \
    X(LABEL)             /* `label` is here; aligned for speed if `number` is not 0 */             \
    X(DATA)              /* `label` is at a copy of the `offset` bytes at address `number`, */     \
                         /* aligned to 8; control never reaches it */                              \
    X(MOVE)              /* d = B */                                                               \
    X(LOAD)              /* d = PLACE */                                                           \
    X(LOAD_SIGNED)       /* d = PLACE, extended with its sign */                                   \
    X(LOAD_ACQUIRE)      /* d = PLACE, with acquire order; the width is 4 or 8 */                  \
    X(STORE)             /* PLACE = d */                                                           \
    X(STORE_RELEASE)     /* PLACE = d, with release order; the width is 4 or 8 */                  \
    X(STORE_NUMBER)      /* FIELD = number; the width is not 2 */                                  \
    X(THREAD_POINTER)    /* d = a word that tells this thread from the others; see c-calls.h */    \
    X(ADD)               /* d = a + B, and likewise */                                             \
    X(SUBTRACT)                                                                                    \
    X(MULTIPLY)                                                                                    \
    X(AND)                                                                                         \
    X(OR)                                                                                          \
    X(XOR)                                                                                         \
    X(SHIFT_LEFT)        /* in these four, B is from 0 to 63 */                                    \
    X(SHIFT_RIGHT)       /* with zeroes */                                                         \
    X(SHIFT_SIGNED)      /* right, with the sign */                                                \
    X(ROTATE_LEFT)       /* B is not a register */                                                 \
    X(QUOTIENT)          /* d = a / b, signed and truncated; b is not 0 or -1 */                   \
    X(REMAINDER)         /* d = a % b, likewise */                                                 \
    X(CHECKED_ADD)       /* d = a + B; on signed overflow jumps to `label` instead, with a and */  \
    X(CHECKED_SUBTRACT)  /* b as they were */                                                      \
    X(CHECKED_MULTIPLY)                                                                            \
    X(JUMP)              /* to `label` */                                                          \
    X(BRANCH)            /* to `label`, if a `relation` B */                                       \
    X(BRANCH_ON_FIELD)   /* if FIELD `relation` B; a narrow field is compared without sign, and */ \
                         /* only with a number that fits it; the width is not 2 */                 \
    X(BRANCH_ON_BITS)    /* if ((a + offset) & number) `relation` 0, which is EQUAL or UNEQUAL; */ \
                         /* `number` is from 1 to 255 */                                           \
    X(FLOAT_MOVE)        /* fd = fa */                                                             \
    X(FLOAT_LOAD)        /* fd = PLACE: a double, or a float if the width is 4 */                  \
    X(FLOAT_STORE)       /* PLACE = fd, likewise */                                                \
    X(FLOAT_WIDEN)       /* fd = the float in fa, as a double */                                   \
    X(FLOAT_NARROW)      /* fd = fa, as a float; that is the low half of the register's bits */    \
    X(FLOAT_FROM_BITS)   /* fd = the double whose bits are a */                                    \
    X(FLOAT_TO_BITS)     /* d = the bits of fa */                                                  \
    X(FLOAT_FROM_INTEGER) /* fd = a, signed */                                                     \
    X(FLOAT_TO_INTEGER)  /* d = fa, truncated; INT64_MIN, INT64_MAX or 0 if it does not fit */     \
    X(FLOAT_ADD)         /* fd = fa + fb, and likewise */                                          \
    X(FLOAT_SUBTRACT)                                                                              \
    X(FLOAT_MULTIPLY)                                                                              \
    X(FLOAT_DIVIDE)                                                                                \
    X(FLOAT_NEGATE)      /* fd = -fa, and likewise */                                              \
    X(FLOAT_ABSOLUTE)                                                                              \
    X(FLOAT_ROOT)                                                                                  \
    X(FLOAT_BRANCH_IF)   /* if fa `relation` fb: EQUAL, LESS, AT_MOST, GREATER or AT_LEAST */      \
    X(FLOAT_BRANCH_UNLESS) /* the opposite, and so it jumps for a NaN */                           \
    X(WAY_IN)            /* `label` is here, and CALL and TAIL_CALL may come to it; control */     \
                         /* never falls into it */                                                 \
    X(CALL)              /* goes to the WAY_IN whose address is in a; or to the one at `label`, */ \
                         /* if `a` is NO_MACHINE_REGISTER; see below */                            \
    X(TAIL_CALL)         /* likewise, where no RETURN will come back */                            \
    X(RETURN)            /* goes to the LABEL whose address is in a */                             \
    X(JUMP_TO)           /* likewise, where no CALL is matched */                                  \
    X(C_ENTRY)           /* `label` is here, and C may call it; see c-calls.h */                   \
    X(CALL_C)            /* register 0 = (register 0)(register 1, ...), as c-calls.h says; */      \
                         /* all other registers but the three fixed ones are lost */               \
    X(DETOUR)            /* calls the detour_handler that begins the DATA at `label` */            \
    X(LEAVE)             /* returns register 0 from machine_enter */
/* clang-format on */

/* CALL, TAIL_CALL and RETURN are jumps that keep every register and leave the C stack as it was:
 * the compiler keeps return addresses itself. They differ only in what they tell the processor's
 * branch predictor. A RETURN is expected to go to the instruction after the latest unmatched CALL,
 * but it may go to any label. */

#define MACHINE_ENUMERATOR(name) MACHINE_##name,
typedef enum { MACHINE_OPERATIONS(MACHINE_ENUMERATOR) MACHINE_OPERATION_COUNT } machine_operation;
#undef MACHINE_ENUMERATOR

/* Each relation is beside its opposite. The last four compare without sign. */
typedef enum {
    IS_EQUAL,
    IS_UNEQUAL,
    IS_LESS,
    IS_AT_LEAST,
    IS_GREATER,
    IS_AT_MOST,
    IS_BELOW,
    IS_NOT_BELOW,
    IS_ABOVE,
    IS_NOT_ABOVE
} machine_relation;

static inline machine_relation opposite_relation(machine_relation relation) {
    return (machine_relation)(relation ^ 1U);
}

/* Labels are numbered from 0. */
typedef uint32_t machine_label;

typedef struct {
    uint8_t operation; /* a machine_operation */
    uint8_t relation;  /* a machine_relation */
    machine_register d, a, b;
    uint8_t width, shift;
    int32_t offset;
    machine_label label;
    int64_t number;
} machine_instruction;

#endif

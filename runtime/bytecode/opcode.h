/* The VM's instructions. An instruction is a run of 32-bit units: its opcode, then its operands.
 *
 * A format has a letter for each operand:
 *   d  the register that is written, always after all others are read
 *   r  a register that is read
 *   n  a count or an index
 *   i  a small fixnum
 *   k  any value, in as many units as a word takes
 *   j  a jump, in units from the start of this instruction
 *   f  the index of one of the running closure's free variables
 *   b  the first register of a call's window: the callee goes there, with the return address
 *      below it and the arguments above
 *   c  a count, and then that many captures: a register, or ~index for a free variable
 *   a  the address of machine code, or NULL; see junction.h
 *
 * Every call instruction ends in "ndb": the count of arguments, the result's register and the
 * window. runtime/vm/stack/frame.h relies on that to find a caller from a return address. */
#ifndef RUNTIME_BYTECODE_OPCODE_H
#define RUNTIME_BYTECODE_OPCODE_H

#include "runtime/value/value.h"

#include <limits.h>
#include <string.h>

/* An opcode, an operand, or part of a wide operand. */
typedef uint32_t unit;

/* Each test has two adjacent opcodes: IF_ jumps if the test is true, and UNLESS_ if it is false. */
#define TEST_OPCODES(X, name, format) \
    X(IF_##name, format, GOES_ON) X(UNLESS_##name, format, GOES_ON)

/* Each opcode's name, its format, and whether control can reach the next instruction. */
/* clang-format off */
#define OPCODES(X)                              \
    X(MOVE, "dr", GOES_ON)                      \
    X(CONSTANT, "dk", GOES_ON)                  \
    X(FREE, "df", GOES_ON)                      \
    X(GLOBAL, "dk", GOES_ON)                    \
    X(SET_GLOBAL, "rk", GOES_ON)                \
    X(DEFINE, "rk", GOES_ON)                    \
    X(BOX, "dr", GOES_ON)                       \
    X(UNBOX, "drk", GOES_ON)                    \
    X(SET_BOX, "rr", GOES_ON)                   \
    X(CLOSURE, "dkc", GOES_ON)                  \
    X(PATCH, "rnr", GOES_ON)                    \
    X(CHECK_VALUES, "rn", GOES_ON)              \
    X(VALUE, "drn", GOES_ON)                    \
    X(IN_SANDBOX, "k", GOES_ON)                 \
    X(JUMP, "j", STOPS)                         \
    X(LOOP, "j", STOPS)                         \
    X(RETURN, "r", STOPS)                       \
    X(CALL, "rndb", GOES_ON)                    \
    X(CALL_GLOBAL, "kndb", GOES_ON)             \
    X(CALL_PRIMITIVE, "kndb", GOES_ON)          \
    X(TAIL_CALL, "rndb", STOPS)                 \
    X(TAIL_CALL_GLOBAL, "kndb", STOPS)          \
    X(TAIL_CALL_BUILTIN, "kndb", STOPS)         \
    X(TAIL_CALL_PRIMITIVE, "kndb", STOPS)       \
    X(JUNCTION, "a", GOES_ON)                   \
    X(RETURNED, "a", GOES_ON)                   \
    X(UNDERFLOW, "", STOPS)                     \
    X(RETRY, "", STOPS)                         \
    X(ADD, "drr", GOES_ON)                      \
    X(ADD_SMALL, "dri", GOES_ON)                \
    X(SUBTRACT, "drr", GOES_ON)                 \
    X(SUBTRACT_SMALL, "dri", GOES_ON)           \
    X(MULTIPLY, "drr", GOES_ON)                 \
    X(DIVIDE, "drr", GOES_ON)                   \
    X(QUOTIENT, "drr", GOES_ON)                 \
    X(REMAINDER, "drr", GOES_ON)                \
    X(MODULO, "drr", GOES_ON)                   \
    X(CONS, "drr", GOES_ON)                     \
    X(CAR, "dr", GOES_ON)                       \
    X(CDR, "dr", GOES_ON)                       \
    X(CADR, "dr", GOES_ON)                      \
    X(CDDR, "dr", GOES_ON)                      \
    X(CAAR, "dr", GOES_ON)                      \
    X(CDAR, "dr", GOES_ON)                      \
    X(SET_CAR, "rr", GOES_ON)                   \
    X(SET_CDR, "rr", GOES_ON)                   \
    X(VECTOR_LENGTH, "dr", GOES_ON)             \
    X(VECTOR_REF, "drr", GOES_ON)               \
    X(VECTOR_SET, "rrr", GOES_ON)               \
    X(STRING_LENGTH, "dr", GOES_ON)             \
    X(STRING_REF, "drr", GOES_ON)               \
    X(BYTE_REF, "drr", GOES_ON)                 \
    X(BYTE_SET, "rrr", GOES_ON)                 \
    X(CHARACTER_CODE, "dr", GOES_ON)            \
    TEST_OPCODES(X, TRUE, "rj")                 \
    TEST_OPCODES(X, PAIR, "rj")                 \
    TEST_OPCODES(X, SYMBOL, "rj")               \
    TEST_OPCODES(X, SAME, "rrj")                \
    TEST_OPCODES(X, CONSTANT, "rkj")            \
    TEST_OPCODES(X, EQV, "rrj")                 \
    TEST_OPCODES(X, SAME_CHARACTER, "rrj")      \
    TEST_OPCODES(X, ZERO, "rj")                 \
    TEST_OPCODES(X, EQUAL, "rrj")               \
    TEST_OPCODES(X, EQUAL_SMALL, "rij")         \
    TEST_OPCODES(X, LESS, "rrj")                \
    TEST_OPCODES(X, LESS_SMALL, "rij")          \
    TEST_OPCODES(X, GREATER, "rrj")             \
    TEST_OPCODES(X, GREATER_SMALL, "rij")       \
    TEST_OPCODES(X, AT_MOST, "rrj")             \
    TEST_OPCODES(X, AT_MOST_SMALL, "rij")       \
    TEST_OPCODES(X, AT_LEAST, "rrj")            \
    TEST_OPCODES(X, AT_LEAST_SMALL, "rij")
/* clang-format on */

#define OPCODE_ENUMERATOR(name, format, flow) OP_##name,
typedef enum { OPCODES(OPCODE_ENUMERATOR) OPCODE_COUNT } opcode;
#undef OPCODE_ENUMERATOR

typedef struct {
    const char *name;
    const char *format;
    bool goes_on; /* control can reach the next instruction */
} opcode_descriptor;

extern const opcode_descriptor opcode_descriptors[OPCODE_COUNT];

/* The registers that a caller reserves below a call's window, for the return address. */
enum { WINDOW_LINKAGE = 1 };

/* The units that a `k` operand takes. */
enum { WORD_UNITS = sizeof(value) / sizeof(unit) };

/* The units that an `a` operand takes: enough to have an aligned word among them. */
enum { ADDRESS_UNITS = 2 * WORD_UNITS - 1 };

/* An instruction's first unit has the opcode in its least significant byte, and feedback (see
 * feedback.h) in its most significant. These are their places in memory. The two bytes between
 * them have the index of its site, or LAST_NEAR_SITE for any later one. */
enum {
    OPCODE_BYTE = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 0 : sizeof(unit) - 1,
    FEEDBACK_BYTE = sizeof(unit) - 1 - OPCODE_BYTE
};
_Static_assert(OPCODE_COUNT <= UINT8_MAX, "an opcode fits a byte");

enum { LAST_NEAR_SITE = UINT16_MAX };

static inline unit first_unit(opcode op, size_t site) {
    return op | (unit)(site < LAST_NEAR_SITE ? site : LAST_NEAR_SITE) << CHAR_BIT;
}

static inline size_t near_site_at(const unit *instruction) {
    uint16_t index;
    memcpy(&index, (const uint8_t *)instruction + 1, sizeof index);
    return index;
}

static inline opcode opcode_at(const unit *instruction) {
    return (opcode)((const uint8_t *)instruction)[OPCODE_BYTE];
}

/* Whether a test's opcode is its IF_ form. */
static inline bool jumps_if_true(opcode test) {
    return (test - OP_IF_TRUE) % 2 == 0;
}

/* Reads a `k` operand, which need not be aligned for a word. */
static inline value constant_at(const unit *operand) {
    value constant;
    memcpy(&constant, operand, sizeof(value));
    return constant;
}

/* Reads an `i` operand, which is stored with its tag. */
static inline value small_at(const unit *operand) {
    return (value)(intptr_t)(int32_t)*operand;
}

/* Whether the value fits an `i` operand. */
static inline bool is_small(value v) {
    return is_fixnum(v) && (intptr_t)v == (int32_t)(intptr_t)v;
}

/* How many units an operand takes, given its letter in the format. */
static inline size_t operand_units(char letter, const unit *operand) {
    if (letter == 'c') {
        return 1 + (size_t)*operand;
    }
    return letter == 'k' ? WORD_UNITS : letter == 'a' ? ADDRESS_UNITS : 1;
}

#endif

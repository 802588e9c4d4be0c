/* The values of constant expressions, and C's operators on them. Integers wrap around. */
#ifndef FFI_PARSE_ARITHMETIC_H
#define FFI_PARSE_ARITHMETIC_H

#include "ffi/parse/token.h"

typedef enum {
    CONSTANT_INTEGER,
    CONSTANT_FLOATING,
    CONSTANT_POINTER,
    CONSTANT_STRING,
    CONSTANT_PLACE /* what C calls an lvalue, which is of use only to sizeof and & */
} c_constant_kind;

typedef struct {
    c_constant_kind kind;
    bool is_unsigned;
    bool wide;     /* an integer has 64 bits, and not 32; a floating number is no mere float */
    uint64_t bits; /* an integer, extended as its sign says; or an address */
    double real;
    value text;         /* a string's bytes, as a bytevector */
    const c_type *type; /* NULL for a number whose type follows from the rest */
} c_constant;

c_constant integer_constant(uint64_t bits, bool is_unsigned, bool wide);
c_constant floating_constant(double real, bool wide);

static inline bool is_negative_constant(c_constant number) {
    return !number.is_unsigned && (int64_t)number.bits < 0;
}

/* Each of these fails at `offset` if C has no such operation. Its result then means nothing. */

bool is_true_constant(c_reader *in, size_t offset, c_constant a);
c_constant cast_constant(c_reader *in, size_t offset, const c_type *type, c_constant a);

/* `kind` is the operator's token. */
c_constant apply_unary(c_reader *in, size_t offset, int kind, c_constant a);
c_constant apply_binary(c_reader *in, size_t offset, int kind, c_constant a, c_constant b);

/* C's usual arithmetic conversions. Anything but two numbers is left alone. */
void balance_constants(c_constant *a, c_constant *b);

/* Fails, unless C would not evaluate this operand. */
void refuse_if_used(c_reader *in, size_t offset, const char *problem);

#endif

/* Exact integers: signs, sums and products. Here and in the headers that build on this one, the
 * caller has checked the operands' types. A function that takes a context and returns a value
 * passes FAILED through; no other may be given it. */
#ifndef RUNTIME_NUMBER_INTEGER_H
#define RUNTIME_NUMBER_INTEGER_H

#include "runtime/number/bignum.h"
#include "runtime/number/number.h"

#define EXACT_ZERO make_fixnum(0)
#define EXACT_ONE make_fixnum(1)

static inline bool either_failed(value a, value b) {
    return UNLIKELY(a == FAILED || b == FAILED);
}

static inline bool both_fixnums(value a, value b) {
    return is_fixnum(a) && is_fixnum(b);
}

static inline value make_integer(context *cx, int64_t number) {
    return LIKELY(fits_fixnum(number)) ? make_fixnum((intptr_t)number)
                                       : integer_from_int64(cx, number);
}

/* The general cases of the inline functions below, which deal with fixnums themselves. */
int integer_compare_slowly(value a, value b);
value integer_add_slowly(context *cx, value a, value b, bool subtract);
value integer_multiply_slowly(context *cx, value a, value b);

/* -1, 0 or 1. */
static inline int integer_sign(value v) {
    if (is_fixnum(v)) {
        return (fixnum_of(v) > 0) - (fixnum_of(v) < 0);
    }
    return ((const bignum *)object_of(v))->negative ? -1 : 1;
}

/* The sign of a - b. */
static inline int integer_compare(value a, value b) {
    return both_fixnums(a, b) ? (fixnum_of(a) > fixnum_of(b)) - (fixnum_of(a) < fixnum_of(b))
                              : integer_compare_slowly(a, b);
}

/* Whether `v`, which may be any value, is an exact integer that is not negative. */
static inline bool is_natural(value v) {
    return is_exact_integer(v) && integer_sign(v) >= 0;
}

bool integer_is_odd(value v);

/* How many bits the magnitude has. */
intptr_t magnitude_bits(value v);

value integer_negate(context *cx, value v);
value integer_abs(context *cx, value v);

static inline value integer_add(context *cx, value a, value b) {
    return both_fixnums(a, b) ? make_integer(cx, fixnum_of(a) + fixnum_of(b))
                              : integer_add_slowly(cx, a, b, false);
}

static inline value integer_subtract(context *cx, value a, value b) {
    return both_fixnums(a, b) ? make_integer(cx, fixnum_of(a) - fixnum_of(b))
                              : integer_add_slowly(cx, a, b, true);
}

static inline value integer_multiply(context *cx, value a, value b) {
    intptr_t product;
    return both_fixnums(a, b) && !__builtin_mul_overflow(fixnum_of(a), fixnum_of(b), &product)
               ? make_integer(cx, product)
               : integer_multiply_slowly(cx, a, b);
}

#endif

/* What is found by dividing exact integers: quotients, remainders, common divisors and roots. */
#ifndef RUNTIME_NUMBER_DIVISION_H
#define RUNTIME_NUMBER_DIVISION_H

#include "runtime/number/integer.h"

/* Either both are FAILED, or neither is. */
typedef struct {
    value quotient, remainder;
} division;

#define FAILED_DIVISION ((division){FAILED, FAILED})

static inline division make_division(value quotient, value remainder) {
    return either_failed(quotient, remainder) ? FAILED_DIVISION : (division){quotient, remainder};
}

/* Stores the condition, and returns FAILED. */
value division_by_zero(context *cx) __attribute__((cold));

/* The quotient is rounded towards zero, or down. */
division divide_truncating(context *cx, value dividend, value divisor);
division divide_flooring(context *cx, value dividend, value divisor);

/* The first one's quotient alone. */

/* Truncating. Most of the common factors that ratios are divided by are 1. */
static inline value integer_quotient(context *cx, value dividend, value divisor) {
    return divisor == EXACT_ONE ? dividend : divide_truncating(cx, dividend, divisor).quotient;
}

value integer_gcd(context *cx, value a, value b);

/* The floor of the square root of `v`, which is not negative, and what that leaves of `v`. */
division integer_sqrt(context *cx, value v);

#endif

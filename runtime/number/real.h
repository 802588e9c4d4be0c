/* Real numbers: exact rationals and flonums, and what happens where they meet. */
#ifndef RUNTIME_NUMBER_REAL_H
#define RUNTIME_NUMBER_REAL_H

#include "runtime/number/double.h"

#include <math.h>

/* Whether `v` is an integer, exact or not. It may be any value. */
static inline bool is_integer(value v) {
    return is_exact_integer(v) ||
           (is_flonum(v) && isfinite(flonum_of(v)) && trunc(flonum_of(v)) == flonum_of(v));
}

/* Whether `v` is a finite real. It may be any value. */
static inline bool is_rational(value v) {
    return is_exact_rational(v) || (is_flonum(v) && isfinite(flonum_of(v)));
}

static inline bool is_nan(value v) {
    return is_flonum(v) && isnan(flonum_of(v));
}

/* Each outcome is a bit, so that a relation such as <= is a set of them. */
typedef enum {
    ORDER_FAILED = 0,
    ORDER_LESS = 1,
    ORDER_EQUAL = 2,
    ORDER_GREATER = 4,
    ORDER_NONE = 8 /* one is a NaN */
} real_order;

static inline real_order order_of_sign(int sign) {
    return sign < 0 ? ORDER_LESS : sign > 0 ? ORDER_GREATER : ORDER_EQUAL;
}

static inline real_order compare_doubles(double a, double b) {
    return isunordered(a, b) ? ORDER_NONE : order_of_sign((a > b) - (a < b));
}

real_order real_compare_slowly(context *cx, value a, value b);

/* By their exact values. */
static inline real_order real_compare(context *cx, value a, value b) {
    if (both_fixnums(a, b)) {
        return order_of_sign(integer_compare(a, b));
    }
    return is_immediate_flonum(a) && is_immediate_flonum(b)
               ? compare_doubles(immediate_flonum_of(a), immediate_flonum_of(b))
               : real_compare_slowly(cx, a, b);
}

/* How `v` compares with zero. */
real_order real_sign(value v);

typedef enum { OPERATION_ADD, OPERATION_SUBTRACT, OPERATION_MULTIPLY, OPERATION_DIVIDE } operation;

static inline value operate_on_doubles(context *cx, operation which, double a, double b) {
    switch (which) {
    case OPERATION_ADD:
        return make_flonum(cx, a + b);
    case OPERATION_SUBTRACT:
        return make_flonum(cx, a - b);
    case OPERATION_MULTIPLY:
        return make_flonum(cx, a * b);
    default:
        return make_flonum(cx, a / b);
    }
}

value real_operate_slowly(context *cx, operation which, value a, value b);

static inline value real_operate(context *cx, operation which, value a, value b) {
    return is_immediate_flonum(a) && is_double(b)
               ? operate_on_doubles(cx, which, immediate_flonum_of(a), double_of(b))
               : real_operate_slowly(cx, which, a, b);
}

value real_negate(context *cx, value v);
value real_abs(context *cx, value v);
value real_round(context *cx, value v, rounding direction);

#endif

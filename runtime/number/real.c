/* Arithmetic, comparison and rounding for reals of either exactness. */
#include "runtime/number/real.h"

real_order real_sign(value v) {
    return is_flonum(v) ? compare_doubles(flonum_of(v), 0)
                        : order_of_sign(integer_sign(numerator_of(v)));
}

static real_order compare_rationals(context *cx, value a, value b) {
    const value left = integer_multiply(cx, numerator_of(a), denominator_of(b));
    const value right = integer_multiply(cx, numerator_of(b), denominator_of(a));
    return either_failed(left, right) ? ORDER_FAILED : order_of_sign(integer_compare(left, right));
}

real_order real_compare_slowly(context *cx, value a, value b) {
    if (is_double(a) && is_double(b)) {
        return compare_doubles(double_of(a), double_of(b));
    }
    if (is_exact_integer(a) && is_exact_integer(b)) {
        return order_of_sign(integer_compare(a, b));
    }
    /* An infinity or a NaN stands to every exact number as it does to zero. */
    if (!is_rational(a)) {
        return compare_doubles(flonum_of(a), 0);
    }
    if (!is_rational(b)) {
        return compare_doubles(0, flonum_of(b));
    }
    return compare_rationals(cx, real_to_exact(cx, a), real_to_exact(cx, b));
}

static value operate_exactly(context *cx, operation which, value a, value b) {
    switch (which) {
    case OPERATION_ADD:
        return rational_add(cx, a, b);
    case OPERATION_SUBTRACT:
        return rational_subtract(cx, a, b);
    case OPERATION_MULTIPLY:
        return rational_multiply(cx, a, b);
    default:
        return rational_divide(cx, a, b);
    }
}

static double flonum_or_sign(value v) {
    return is_flonum(v) ? flonum_of(v) : integer_sign(numerator_of(v));
}

/* One operand is a flonum, and the other an exact number that would turn into an infinity or a
 * zero. The result may well be neither. */
static value operate_beyond_doubles(context *cx, operation which, value a, value b) {
    const double inexact = flonum_of(is_flonum(a) ? a : b);
    const bool scales = which == OPERATION_MULTIPLY || which == OPERATION_DIVIDE;
    if (!isfinite(inexact) || (scales && inexact == 0)) {
        return operate_on_doubles(cx, which, flonum_or_sign(a), flonum_or_sign(b));
    }
    return real_to_inexact(cx,
                           operate_exactly(cx, which, real_to_exact(cx, a), real_to_exact(cx, b)));
}

value real_operate_slowly(context *cx, operation which, value a, value b) {
    if (!is_flonum(a) && !is_flonum(b)) {
        return operate_exactly(cx, which, a, b);
    }
    if (is_double(a) && is_double(b)) {
        return operate_on_doubles(cx, which, double_of(a), double_of(b));
    }
    double x, y;
    if (!real_to_double(cx, a, &x) || !real_to_double(cx, b, &y)) {
        return FAILED;
    }
    return is_beyond_doubles(a, x) || is_beyond_doubles(b, y)
               ? operate_beyond_doubles(cx, which, a, b)
               : operate_on_doubles(cx, which, x, y);
}

value real_negate(context *cx, value v) {
    return is_flonum(v) ? make_flonum(cx, -flonum_of(v)) : rational_negate(cx, v);
}

value real_abs(context *cx, value v) {
    if (is_flonum(v)) {
        return make_flonum(cx, fabs(flonum_of(v)));
    }
    return v != FAILED && real_sign(v) == ORDER_LESS ? rational_negate(cx, v) : v;
}

/* nearbyint would follow the host's rounding mode, and MinGW's round is wrong just below a half. */
static double round_to_even(double number) {
    const double whole = trunc(number);
    const double part = fabs(number - whole);
    const bool away = part > 0.5 || (part == 0.5 && fmod(whole, 2) != 0);
    return away ? whole + copysign(1, number) : whole;
}

value real_round(context *cx, value v, rounding direction) {
    if (!is_flonum(v)) {
        return rational_round(cx, v, direction);
    }
    switch (direction) {
    case ROUND_DOWN:
        return make_flonum(cx, floor(flonum_of(v)));
    case ROUND_UP:
        return make_flonum(cx, ceil(flonum_of(v)));
    case ROUND_TOWARDS_ZERO:
        return make_flonum(cx, trunc(flonum_of(v)));
    default:
        return make_flonum(cx, round_to_even(flonum_of(v)));
    }
}

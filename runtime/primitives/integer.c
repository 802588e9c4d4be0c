/* The division of integers. Inexact ones are divided exactly, and only the result is rounded. */
#include "runtime/number/division.h"
#include "runtime/number/real.h"
#include "runtime/value/primitive.h"
#include "runtime/value/vector.h"

typedef division divider(context *cx, value dividend, value divisor);

static division divide_inexactly(context *cx, divider *divide, value dividend, value divisor) {
    if (!is_integer(dividend) || !is_integer(divisor)) {
        wrong_type(cx, "an integer", is_integer(dividend) ? divisor : dividend);
        return FAILED_DIVISION;
    }
    const division exact = divide(cx, real_to_exact(cx, dividend), real_to_exact(cx, divisor));
    return make_division(real_to_inexact(cx, exact.quotient), real_to_inexact(cx, exact.remainder));
}

static inline division divide_arguments(context *cx, divider *divide, const value *args) {
    return LIKELY(is_exact_integer(args[0]) && is_exact_integer(args[1]))
               ? divide(cx, args[0], args[1])
               : divide_inexactly(cx, divide, args[0], args[1]);
}

static value both_results(context *cx, division result) {
    return result.quotient == FAILED
               ? FAILED
               : make_values(cx, (const value[]){result.quotient, result.remainder}, 2);
}

LIGHT_PRIMITIVE(floor_divide, "(floor/ n divisor)",
                "Two values: the quotient rounded down, and the remainder.") {
    return both_results(cx, divide_arguments(cx, divide_flooring, args));
}

LIGHT_PRIMITIVE(floor_quotient, "(floor-quotient n divisor)", "The quotient, rounded down.") {
    return divide_arguments(cx, divide_flooring, args).quotient;
}

LIGHT_PRIMITIVE(floor_remainder, "(floor-remainder n divisor)",
                "The remainder that has the sign of the divisor.") {
    return divide_arguments(cx, divide_flooring, args).remainder;
}

LIGHT_PRIMITIVE(truncate_divide, "(truncate/ n divisor)",
                "Two values: the quotient rounded towards zero, and the remainder.") {
    return both_results(cx, divide_arguments(cx, divide_truncating, args));
}

LIGHT_PRIMITIVE(truncate_quotient, "(truncate-quotient n divisor)",
                "The quotient, rounded towards zero.") {
    return divide_arguments(cx, divide_truncating, args).quotient;
}

LIGHT_PRIMITIVE(truncate_remainder, "(truncate-remainder n divisor)",
                "The remainder that has the sign of n.") {
    return divide_arguments(cx, divide_truncating, args).remainder;
}

LIGHT_PRIMITIVE(quotient, "(quotient n divisor)", "The same as truncate-quotient.") {
    return call_truncate_quotient(cx, args, count);
}

LIGHT_PRIMITIVE(remainder, "(remainder n divisor)", "The same as truncate-remainder.") {
    return call_truncate_remainder(cx, args, count);
}

LIGHT_PRIMITIVE(modulo, "(modulo n divisor)", "The same as floor-remainder.") {
    return call_floor_remainder(cx, args, count);
}

static value fold_integers(context *cx, value (*combine)(context *, value, value), value result,
                           const value *args, size_t count) {
    bool inexact = false;
    for (size_t i = 0; i < count && result != FAILED; i++) {
        EXPECT(is_integer, args[i], "an integer");
        inexact = inexact || is_flonum(args[i]);
        result = safepoint(cx) ? combine(cx, result, real_to_exact(cx, args[i])) : FAILED;
    }
    return inexact ? real_to_inexact(cx, result) : result;
}

static value integer_lcm(context *cx, value a, value b) {
    if (b == EXACT_ZERO) {
        return b;
    }
    return integer_abs(cx, integer_multiply(cx, integer_quotient(cx, a, integer_gcd(cx, a, b)), b));
}

LIGHT_PRIMITIVE(gcd, "(gcd n ...)", "The greatest common divisor of the integers.") {
    return fold_integers(cx, integer_gcd, EXACT_ZERO, args, count);
}

LIGHT_PRIMITIVE(lcm, "(lcm n ...)", "The least common multiple of the integers.") {
    return fold_integers(cx, integer_lcm, EXACT_ONE, args, count);
}

LIGHT_PRIMITIVE(exact_integer_sqrt, "(exact-integer-sqrt k)",
                "Two values: the greatest s whose square is at most k, and k less that square.") {
    EXPECT(is_natural, args[0], "an exact integer that is not negative");
    return both_results(cx, integer_sqrt(cx, args[0]));
}

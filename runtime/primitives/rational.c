/* Real numbers as fractions: their terms, and the integers and simple fractions near them. */
#include "runtime/number/real.h"
#include "runtime/value/primitive.h"

static value term_of(context *cx, value (*term)(value), value v) {
    EXPECT(is_rational, v, "a rational number");
    const value exact = real_to_exact(cx, v);
    if (exact == FAILED) {
        return FAILED;
    }
    return is_flonum(v) ? real_to_inexact(cx, term(exact)) : term(exact);
}

LIGHT_PRIMITIVE(numerator, "(numerator q)", "The numerator of the number in lowest terms.") {
    return is_integer(args[0]) ? args[0] : term_of(cx, numerator_of, args[0]);
}

LIGHT_PRIMITIVE(denominator, "(denominator q)",
                "The denominator of the number in lowest terms, which is positive.") {
    return term_of(cx, denominator_of, args[0]);
}

static value round_argument(context *cx, value v, rounding direction) {
    EXPECT(is_real, v, "a real number");
    return real_round(cx, v, direction);
}

LIGHT_PRIMITIVE(floor, "(floor x)", "The greatest integer that is not above x.") {
    return round_argument(cx, args[0], ROUND_DOWN);
}

LIGHT_PRIMITIVE(ceiling, "(ceiling x)", "The least integer that is not below x.") {
    return round_argument(cx, args[0], ROUND_UP);
}

LIGHT_PRIMITIVE(truncate, "(truncate x)", "The integer part of x.") {
    return round_argument(cx, args[0], ROUND_TOWARDS_ZERO);
}

LIGHT_PRIMITIVE(round, "(round x)", "The integer nearest to x; of two as near, the even one.") {
    return round_argument(cx, args[0], ROUND_TO_EVEN);
}

LIGHT_PRIMITIVE(rationalize, "(rationalize x tolerance)",
                "The simplest rational number that differs from x by no more than the tolerance.") {
    const value x = args[0], tolerance = args[1];
    EXPECT(is_real, x, "a real number");
    EXPECT(is_real, tolerance, "a real number");
    if (!is_rational(tolerance)) {
        return make_flonum(cx, is_rational(x) && !is_nan(tolerance) ? 0.0 : NAN);
    }
    if (!is_rational(x)) {
        return x;
    }
    const value centre = real_to_exact(cx, x);
    const value reach = real_abs(cx, real_to_exact(cx, tolerance));
    const value simplest = simplest_rational(cx, rational_subtract(cx, centre, reach),
                                             rational_add(cx, centre, reach));
    return is_flonum(x) || is_flonum(tolerance) ? real_to_inexact(cx, simplest) : simplest;
}

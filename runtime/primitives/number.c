/* What sort of number a value is, and its conversion to the other exactness and to text. */
#include "runtime/number/complex.h"
#include "runtime/number/digits.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"

LIGHT_PRIMITIVE(is_number, "(number? object)", "Whether the object is a number.") {
    return make_boolean(is_number(args[0]));
}

LIGHT_PRIMITIVE(is_complex, "(complex? object)",
                "Whether the object is a complex number, as all are.") {
    return make_boolean(is_number(args[0]));
}

LIGHT_PRIMITIVE(is_real, "(real? object)",
                "Whether the object is a number whose imaginary part is an exact zero.") {
    return make_boolean(is_real(args[0]));
}

LIGHT_PRIMITIVE(is_rational, "(rational? object)", "Whether the object is a finite real number.") {
    return make_boolean(is_rational(args[0]));
}

LIGHT_PRIMITIVE(is_integer, "(integer? object)",
                "Whether the object is an integer, exact or not.") {
    return make_boolean(is_integer(args[0]));
}

LIGHT_PRIMITIVE(is_exact_integer, "(exact-integer? object)",
                "Whether the object is an exact integer.") {
    return make_boolean(is_exact_integer(args[0]));
}

LIGHT_PRIMITIVE(is_exact, "(exact? z)", "Whether the number is exact.") {
    EXPECT(is_number, args[0], "a number");
    return make_boolean(!is_inexact(args[0]));
}

LIGHT_PRIMITIVE(is_inexact, "(inexact? z)", "Whether the number is inexact.") {
    EXPECT(is_number, args[0], "a number");
    return make_boolean(is_inexact(args[0]));
}

static value either_part(context *cx, bool (*test)(value), value number) {
    EXPECT(is_number, number, "a number");
    return make_boolean(test(real_part_of(number)) || test(imaginary_part_of(number)));
}

static bool is_infinity(value v) {
    return is_flonum(v) && isinf(flonum_of(v));
}

LIGHT_PRIMITIVE(is_finite, "(finite? z)",
                "Whether neither part of the number is an infinity or a NaN.") {
    EXPECT(is_number, args[0], "a number");
    return make_boolean(is_rational(real_part_of(args[0])) &&
                        is_rational(imaginary_part_of(args[0])));
}

LIGHT_PRIMITIVE(is_infinite, "(infinite? z)", "Whether either part of the number is an infinity.") {
    return either_part(cx, is_infinity, args[0]);
}

LIGHT_PRIMITIVE(is_nan, "(nan? z)", "Whether either part of the number is a NaN.") {
    return either_part(cx, is_nan, args[0]);
}

LIGHT_PRIMITIVE(is_zero, "(zero? z)", "Whether the number is zero.") {
    EXPECT(is_number, args[0], "a number");
    return make_boolean(is_zero(args[0]));
}

static value has_sign(context *cx, real_order sign, value v) {
    EXPECT(is_real, v, "a real number");
    return make_boolean(real_sign(v) == sign);
}

LIGHT_PRIMITIVE(is_positive, "(positive? x)", "Whether the number is above zero.") {
    return has_sign(cx, ORDER_GREATER, args[0]);
}

LIGHT_PRIMITIVE(is_negative, "(negative? x)", "Whether the number is below zero.") {
    return has_sign(cx, ORDER_LESS, args[0]);
}

static value has_parity(context *cx, bool odd, value v) {
    if (LIKELY(is_fixnum(v))) {
        return make_boolean((fixnum_of(v) & 1) == odd);
    }
    EXPECT(is_integer, v, "an integer");
    return make_boolean((is_flonum(v) ? fmod(flonum_of(v), 2) != 0 : integer_is_odd(v)) == odd);
}

LIGHT_PRIMITIVE(is_odd, "(odd? n)", "Whether the integer is odd.") {
    return has_parity(cx, true, args[0]);
}

LIGHT_PRIMITIVE(is_even, "(even? n)", "Whether the integer is even.") {
    return has_parity(cx, false, args[0]);
}

LIGHT_PRIMITIVE(exact, "(exact z)", "The exact number with the same value.") {
    EXPECT(is_number, args[0], "a number");
    return number_to_exact(cx, args[0]);
}

LIGHT_PRIMITIVE(inexact, "(inexact z)", "The nearest inexact number.") {
    EXPECT(is_number, args[0], "a number");
    return number_to_inexact(cx, args[0]);
}

LIGHT_PRIMITIVE(inexact_to_exact, "(inexact->exact z)", "R5RS's name for exact.") {
    return call_exact(cx, args, count);
}

LIGHT_PRIMITIVE(exact_to_inexact, "(exact->inexact z)", "R5RS's name for inexact.") {
    return call_inexact(cx, args, count);
}

static bool is_radix(value v) {
    return is_fixnum(v) && fixnum_of(v) >= MIN_RADIX && fixnum_of(v) <= MAX_RADIX;
}

LIGHT_PRIMITIVE(number_to_string, "(number->string z [radix])",
                "The shortest text that reads back as the number, in a radix from 2 to 36.") {
    const value radix = OPTIONAL(1, make_fixnum(10));
    EXPECT(is_radix, radix, "a radix from 2 to 36");
    return number_to_string(cx, args[0], (unsigned)fixnum_of(radix));
}

LIGHT_PRIMITIVE(
    string_to_number, "(string->number string [radix])",
    "The number that the string spells, or #f. A prefix such as #x overrides the radix.") {
    const value radix = OPTIONAL(1, make_fixnum(10));
    EXPECT(is_string, args[0], "a string");
    EXPECT(is_radix, radix, "a radix from 2 to 36");
    const string *text = as_string(args[0]);
    return number_parse(cx, text->characters, text->length, (unsigned)fixnum_of(radix));
}

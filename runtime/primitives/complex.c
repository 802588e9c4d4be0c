/* (scheme complex): numbers as points of the plane. */
#include "runtime/number/elementary.h"
#include "runtime/value/primitive.h"

static value from_coordinates(context *cx, value (*make)(context *, value, value),
                              const value *args) {
    EXPECT(is_real, args[0], "a real number");
    EXPECT(is_real, args[1], "a real number");
    return make(cx, args[0], args[1]);
}

LIGHT_PRIMITIVE(make_rectangular, "(make-rectangular real imaginary)",
                "The number with those parts.") {
    return from_coordinates(cx, make_rectangular, args);
}

LIGHT_PRIMITIVE(make_polar, "(make-polar magnitude angle)",
                "The number with that magnitude, and that angle in radians.") {
    return from_coordinates(cx, make_polar, args);
}

LIGHT_PRIMITIVE(real_part, "(real-part z)", "The real part of the number.") {
    EXPECT(is_number, args[0], "a number");
    return real_part_of(args[0]);
}

LIGHT_PRIMITIVE(imag_part, "(imag-part z)", "The imaginary part of the number.") {
    EXPECT(is_number, args[0], "a number");
    return imaginary_part_of(args[0]);
}

LIGHT_PRIMITIVE(magnitude, "(magnitude z)", "The number's distance from zero.") {
    EXPECT(is_number, args[0], "a number");
    return number_magnitude(cx, args[0]);
}

LIGHT_PRIMITIVE(angle, "(angle z)", "The number's angle from the positive reals, from -pi to pi.") {
    const value z = args[0];
    EXPECT(is_number, z, "a number");
    return z == EXACT_ZERO ? z : angle_of_point(cx, real_part_of(z), imaginary_part_of(z));
}

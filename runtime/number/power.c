/* Raises any number to any power, exactly where the operands allow. */
#include "runtime/number/power.h"

#include "runtime/number/bits.h"
#include "runtime/number/division.h"
#include "runtime/number/elementary.h"

#include <complex.h>

/* `exponent` is a positive exact integer. */
static value multiply_repeatedly(context *cx, value base, value exponent) {
    value result = base;
    for (intptr_t bit = magnitude_bits(exponent) - 2; bit >= 0 && result != FAILED; bit--) {
        result = safepoint(cx) ? number_multiply(cx, result, result) : FAILED;
        if (integer_bit(exponent, bit)) {
            result = number_multiply(cx, result, base);
        }
    }
    return result;
}

/* `exponent` is a positive fixnum. Factors of two cost only a shift. */
static value integer_power(context *cx, value base, value exponent) {
    const intptr_t twos = trailing_zero_bits(base);
    const value odd = integer_shift(cx, base, -twos);
    return integer_shift(cx, odd == EXACT_ONE ? odd : multiply_repeatedly(cx, odd, exponent),
                         twos * fixnum_of(exponent));
}

static bool log2_of_magnitude(context *cx, value x, value y, double *out) {
    scaled_pair parts;
    if (!scale_to_doubles(cx, x, y, &parts)) {
        return false;
    }
    *out = log2(hypot(parts.x / 2, parts.y / 2)) + 1 + parts.exponent;
    return true;
}

/* How many bits each further factor of an exact `base` adds to the largest integer in a power. */
static bool growth_of_powers(context *cx, value base, double *out) {
    const value x = real_part_of(base), y = imaginary_part_of(base);
    double magnitude, x_denominator, y_denominator;
    if (!log2_of_magnitude(cx, x, y, &magnitude) ||
        !log2_of_magnitude(cx, denominator_of(x), EXACT_ZERO, &x_denominator) ||
        !log2_of_magnitude(cx, denominator_of(y), EXACT_ZERO, &y_denominator)) {
        return false;
    }
    *out = fmax(magnitude, 0) + fmax(x_denominator, y_denominator);
    return true;
}

/* `base` is exact and not zero, and `exponent` is a positive exact integer. */
static value exact_power(context *cx, value base, value exponent) {
    const int64_t surely_fits = MAX_INTEGER_BITS / 64;
    if (is_fixnum(base) && is_fixnum(exponent) && fixnum_of(exponent) < surely_fits) {
        return integer_power(cx, base, exponent);
    }
    double growth;
    if (!growth_of_powers(cx, base, &growth)) {
        return FAILED;
    }
    if (growth == 0) { /* the powers of 1, -1, +i and -i come round in fours */
        const value place = integer_bitwise(cx, BITWISE_AND, exponent, make_fixnum(3));
        return place == FAILED ? FAILED
                               : multiply_repeatedly(cx, base, make_fixnum(fixnum_of(place) + 4));
    }
    if (!is_fixnum(exponent) || growth * (double)fixnum_of(exponent) >= MAX_INTEGER_BITS) {
        return integer_too_large(cx);
    }
    if (is_nonreal(base)) {
        return multiply_repeatedly(cx, base, exponent);
    }
    return make_reduced(cx, integer_power(cx, numerator_of(base), exponent),
                        integer_power(cx, denominator_of(base), exponent));
}

/* The magnitude of the real `base` to the power `exponent`. */
static bool power_of_magnitude(context *cx, value base, double exponent, double *out) {
    scaled_pair parts;
    if (!scale_to_doubles(cx, base, EXACT_ZERO, &parts)) {
        return false;
    }
    *out = pow(fabs(parts.x), exponent);
    if (parts.exponent != 0) {
        /* fma recovers what the product lost, which exp2 would magnify. */
        const double twos = parts.exponent * exponent;
        *out = fabs(twos) < 2 * DBL_MAX_EXP
                   ? ldexp(*out * exp2(twos - trunc(twos) + fma(parts.exponent, exponent, -twos)),
                           (int)twos)
                   : exp2(twos);
    }
    return true;
}

/* For two reals, where the result cannot be exact. */
static value real_power(context *cx, value base, value exponent) {
    double times, magnitude;
    if (!real_to_double(cx, exponent, &times) || !power_of_magnitude(cx, base, times, &magnitude)) {
        return FAILED;
    }
    const bool negative = real_sign(base) == ORDER_LESS;
    if (negative && is_rational(exponent) && !is_integer(exponent)) {
        const double half_turns = remainder(times, 2);
        if (fabs(half_turns) == 0.5) {
            return make_inexact_complex(cx,
                                        __builtin_complex(0.0, copysign(magnitude, half_turns)));
        }
        return make_polar(cx, make_flonum(cx, magnitude), make_flonum(cx, PI * half_turns));
    }
    const bool odd =
        is_exact_integer(exponent) ? integer_is_odd(exponent) : fabs(fmod(times, 2)) == 1;
    const bool has_sign = negative || (is_flonum(base) && signbit(flonum_of(base)));
    return make_flonum(cx, odd && has_sign ? -magnitude : magnitude);
}

/* `exponent` is an exact integer but zero. */
static value whole_power(context *cx, value base, value exponent) {
    if (is_flonum(base)) {
        return real_power(cx, base, exponent);
    }
    if (integer_sign(exponent) < 0) {
        base = number_divide(cx, EXACT_ONE, base);
        exponent = integer_negate(cx, exponent);
    }
    if (either_failed(base, exponent)) {
        return FAILED;
    }
    if (base == EXACT_ZERO) {
        return base;
    }
    return is_inexact(base) ? multiply_repeatedly(cx, base, exponent)
                            : exact_power(cx, base, exponent);
}

/* For a zero `base`, where an operand is not real or both are exact. */
static value power_of_zero(context *cx, value base, value exponent) {
    if (real_sign(real_part_of(exponent)) != ORDER_GREATER) {
        return division_by_zero(cx);
    }
    return is_inexact(base) || is_inexact(exponent) ? make_flonum(cx, 0) : EXACT_ZERO;
}

static value complex_power(context *cx, value base, value exponent) {
    double _Complex logarithm;
    return number_to_complex(cx, number_multiply(cx, exponent, number_log(cx, base)), &logarithm)
               ? make_inexact_complex(cx, cexp(logarithm))
               : FAILED;
}

/* False if the power does not fit a word. */
static bool power_in_word(intptr_t base, uintptr_t exponent, intptr_t *out) {
    intptr_t result = exponent % 2 != 0 ? base : 1;
    while ((exponent /= 2) != 0) {
        if (__builtin_mul_overflow(base, base, &base) ||
            (exponent % 2 != 0 && __builtin_mul_overflow(result, base, &result))) {
            return false;
        }
    }
    *out = result;
    return true;
}

value number_expt(context *cx, value base, value exponent) {
    intptr_t power;
    if (both_fixnums(base, exponent) && fixnum_of(exponent) >= 0 &&
        power_in_word(fixnum_of(base), (uintptr_t)fixnum_of(exponent), &power)) {
        return make_integer(cx, power);
    }
    if (either_failed(base, exponent)) {
        return FAILED;
    }
    if (is_flonum(base) && is_double(exponent) && (is_fixnum(exponent) || flonum_of(base) > 0)) {
        return make_flonum(cx, pow(flonum_of(base), double_of(exponent)));
    }
    const bool exact = !is_inexact(base) && !is_inexact(exponent);
    if (is_zero(exponent) || base == EXACT_ONE) {
        return exact ? EXACT_ONE : make_flonum(cx, 1);
    }
    if (is_exact_integer(exponent)) {
        return whole_power(cx, base, exponent);
    }
    const bool real = is_real(base) && is_real(exponent);
    if (is_zero(base) && (exact || !real)) {
        return power_of_zero(cx, base, exponent);
    }
    if (exact && denominator_of(exponent) == make_fixnum(2)) {
        const value root = number_sqrt(cx, base);
        if (!is_inexact(root)) {
            return whole_power(cx, root, numerator_of(exponent));
        }
    }
    return real ? real_power(cx, base, exponent) : complex_power(cx, base, exponent);
}

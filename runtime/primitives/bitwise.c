/* The core of SRFIs 151 and 143: exact integers as strings of bits. */
#include "runtime/number/bits.h"
#include "runtime/value/primitive.h"

static inline value fold_bits(context *cx, bitwise_operation which, const value *args,
                              size_t count) {
    if (LIKELY(count == 2 && both_fixnums(args[0], args[1]))) {
        return make_fixnum(combine_words(which, fixnum_of(args[0]), fixnum_of(args[1])));
    }
    value result = make_fixnum(which == BITWISE_AND ? -1 : 0);
    for (size_t i = 0; i < count && result != FAILED; i++) {
        EXPECT(is_exact_integer, args[i], "an exact integer");
        if (!safepoint(cx)) {
            return FAILED;
        }
        result = i == 0 ? args[0] : integer_bitwise(cx, which, result, args[i]);
    }
    return result;
}

LIGHT_PRIMITIVE(is_fixnum, "(fixnum? obj)",
                "Whether obj is an exact integer from fx-least to fx-greatest.") {
    return make_boolean(is_fixnum(args[0]));
}

LIGHT_PRIMITIVE(bitwise_and, "(bitwise-and i ...)",
                "The bits that are set in all of the integers.") {
    return fold_bits(cx, BITWISE_AND, args, count);
}

LIGHT_PRIMITIVE(bitwise_ior, "(bitwise-ior i ...)",
                "The bits that are set in any of the integers.") {
    return fold_bits(cx, BITWISE_IOR, args, count);
}

LIGHT_PRIMITIVE(bitwise_xor, "(bitwise-xor i ...)",
                "The bits that are set in an odd number of the integers.") {
    return fold_bits(cx, BITWISE_XOR, args, count);
}

LIGHT_PRIMITIVE(bitwise_not, "(bitwise-not i)", "The integer with every bit inverted: -1 less i.") {
    EXPECT(is_exact_integer, args[0], "an exact integer");
    return integer_not(cx, args[0]);
}

/* A bignum reaches no further past the end of every integer than the largest fixnum does. */
static intptr_t clamp_to_fixnum(value v) {
    return is_fixnum(v) ? fixnum_of(v) : integer_sign(v) * FIXNUM_MAX;
}

LIGHT_PRIMITIVE(arithmetic_shift, "(arithmetic-shift i count)",
                "i shifted left by count bits, or right if count is negative, rounding down.") {
    EXPECT(is_exact_integer, args[0], "an exact integer");
    EXPECT(is_exact_integer, args[1], "an exact integer");
    return integer_shift(cx, args[0], clamp_to_fixnum(args[1]));
}

/* Measures the bits that differ from the sign. */
static value measure_bits(context *cx, intptr_t (*measure)(value), value v) {
    EXPECT(is_exact_integer, v, "an exact integer");
    const value natural = integer_sign(v) < 0 ? integer_not(cx, v) : v;
    return natural == FAILED ? FAILED : make_fixnum(measure(natural));
}

LIGHT_PRIMITIVE(bit_count, "(bit-count i)",
                "How many bits of i are set; or, if it is negative, clear.") {
    return measure_bits(cx, count_one_bits, args[0]);
}

LIGHT_PRIMITIVE(integer_length, "(integer-length i)",
                "How many bits i needs, apart from its sign.") {
    return measure_bits(cx, magnitude_bits, args[0]);
}

LIGHT_PRIMITIVE(is_bit_set, "(bit-set? index i)",
                "Whether that bit of i is set. The lowest is bit 0.") {
    EXPECT(is_natural, args[0], "a bit's index");
    EXPECT(is_exact_integer, args[1], "an exact integer");
    return make_boolean(integer_bit(args[1], clamp_to_fixnum(args[0])));
}

LIGHT_PRIMITIVE(first_set_bit, "(first-set-bit i)",
                "The index of the lowest set bit, or -1 for zero.") {
    EXPECT(is_exact_integer, args[0], "an exact integer");
    return make_fixnum(args[0] == EXACT_ZERO ? -1 : trailing_zero_bits(args[0]));
}

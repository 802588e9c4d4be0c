/* Writes numbers as text that reads back as the same number. */
#include "runtime/number/complex.h"
#include "runtime/number/digits.h"
#include "runtime/number/gmp-step.h"
#include "runtime/value/buffer.h"
#include "runtime/value/condition.h"
#include "runtime/value/string.h"

/* A decimal flonum has no exponent while its point is between these places, counted from the
 * left of its first digit: from 0.000001 up to, but not including, 1e21. */
enum { MIN_PLAIN_POINT = -5, MAX_PLAIN_POINT = 21 };

static const char digit_names[MAX_RADIX + 1] = "0123456789abcdefghijklmnopqrstuvwxyz";

/* ASCII text in the making. After a failure, nothing more is added. */
typedef struct {
    context *cx;
    unsigned radix;
    byte_buffer text;
    bool failed;
} numeral;

static void put_bytes(numeral *out, const char *bytes, size_t size) {
    if (!out->failed && size > 0) {
        out->failed = !buffer_append(out->cx, &out->text, bytes, size);
    }
}

static void put_text(numeral *out, const char *text) {
    put_bytes(out, text, strlen(text));
}

static void put_zeroes(numeral *out, int64_t count) {
    for (; count > 0; count--) {
        put_text(out, "0");
    }
}

typedef struct {
    char space[64];
    const char *digits;
    int count;
} spelling;

static void spell(spelling *out, uint64_t number, unsigned radix) {
    char *const end = out->space + sizeof out->space;
    char *first = end;
    do {
        /* Division by a constant is far quicker. */
        const uint64_t rest = radix == 10 ? number / 10 : number / radix;
        *--first = digit_names[number - rest * radix];
        number = rest;
    } while (number != 0);
    out->digits = first;
    out->count = (int)(end - first);
}

/* GMP destroys the operand, and the spare limb at its top. */
static void spell_limbs(gmp_step *step) {
    unsigned char *digits = step->results[0].start;
    step->length = mpn_get_str(digits, (int)step->radix, step->operands[0].start, step->limbs);
    for (size_t i = 0; i < step->length; i++) {
        digits[i] = (unsigned char)digit_names[digits[i]];
    }
}

static bool put_long_magnitude(numeral *out, const integer_view *view) {
    /* GMP wants room for the largest number of as many limbs, and for one digit more. */
    const size_t room = (size_t)((double)view->count * GMP_NUMB_BITS / log2(out->radix)) + 3;
    const bignum *magnitude = copy_magnitude(out->cx, view, view->count + 1);
    char *digits = magnitude != NULL ? allocate_bytes(out->cx, room) : NULL;
    if (digits == NULL) {
        return false;
    }
    gmp_step step = {.run = spell_limbs,
                     .operands = {limb_area(magnitude->limbs, magnitude->count)},
                     .results = {{digits, room}},
                     .limbs = view->count,
                     .passes = view->count,
                     .radix = out->radix};
    if (!run_gmp_step(out->cx, &step)) {
        return false;
    }
    size_t zeroes = 0;
    while (digits[zeroes] == '0') {
        zeroes++;
    }
    return buffer_append(out->cx, &out->text, digits + zeroes, step.length - zeroes);
}

static void put_integer(numeral *out, value v) {
    integer_view view;
    view_integer(v, &view);
    put_text(out, view.negative ? "-" : "");
    if (view.count <= LIMBS_IN_64_BITS) {
        spelling magnitude;
        spell(&magnitude, load_64_bits(view.limbs, view.count, 0), out->radix);
        put_bytes(out, magnitude.digits, (size_t)magnitude.count);
    } else if (!out->failed) {
        out->failed = !put_long_magnitude(out, &view);
    }
}

static void put_with_exponent(numeral *out, const spelling *number, int64_t point) {
    put_bytes(out, number->digits, 1);
    put_text(out, number->count > 1 ? "." : "");
    put_bytes(out, number->digits + 1, (size_t)number->count - 1);
    put_text(out, "e");
    put_integer(out, make_fixnum((intptr_t)point - 1));
}

static void put_plainly(numeral *out, const spelling *number, int64_t point) {
    if (point <= 0) {
        put_text(out, "0.");
        put_zeroes(out, -point);
        put_bytes(out, number->digits, (size_t)number->count);
    } else if (point >= number->count) {
        put_bytes(out, number->digits, (size_t)number->count);
        put_zeroes(out, point - number->count);
        put_text(out, ".0");
    } else {
        put_bytes(out, number->digits, (size_t)point);
        put_text(out, ".");
        put_bytes(out, number->digits + point, (size_t)(number->count - point));
    }
}

static void put_flonum(numeral *out, double number) {
    if (!isfinite(number)) {
        put_text(out, nonfinite_name(number));
        return;
    }
    put_text(out, signbit(number) ? "-" : "");
    const scientific shortest =
        number == 0 ? (scientific){0, 0} : shortest_digits(number, out->radix);
    spelling digits;
    spell(&digits, shortest.digits, out->radix);
    const int64_t point = digits.count + shortest.exponent;
    /* Only decimals have an exponent: in a higher radix, e is a digit. */
    if (out->radix == 10 && (point < MIN_PLAIN_POINT || point > MAX_PLAIN_POINT)) {
        put_with_exponent(out, &digits, point);
    } else {
        put_plainly(out, &digits, point);
    }
}

static void put_real(numeral *out, value v) {
    if (is_flonum(v)) {
        put_flonum(out, flonum_of(v));
        return;
    }
    put_integer(out, numerator_of(v));
    if (is_ratio(v)) {
        put_text(out, "/");
        put_integer(out, denominator_of(v));
    }
}

static bool is_written_with_sign(value v) {
    return is_flonum(v) ? signbit(flonum_of(v)) || !isfinite(flonum_of(v))
                        : real_sign(v) == ORDER_LESS;
}

static void put_complex(numeral *out, value real, value imaginary) {
    /* Where i is a digit, +i and +2i alone are integers, and 1+i is not. */
    if (real != EXACT_ZERO || memchr(digit_names, 'i', out->radix) != NULL) {
        put_real(out, real);
    }
    put_text(out, is_written_with_sign(imaginary) ? "" : "+");
    if (imaginary == make_fixnum(-1)) {
        put_text(out, "-");
    } else if (imaginary != EXACT_ONE) {
        put_real(out, imaginary);
    }
    put_text(out, "i");
}

value number_to_string(context *cx, value v, unsigned radix) {
    if (!is_number(v)) {
        return v == FAILED ? FAILED : wrong_type(cx, "a number", v);
    }
    uint8_t space[64]; /* so that a short numeral allocates only its string */
    numeral out = {.cx = cx, .radix = radix, .text = {space, 0, sizeof space}};
    if (is_nonreal(v)) {
        put_complex(&out, real_part_of(v), imaginary_part_of(v));
    } else {
        put_real(&out, v);
    }
    return out.failed ? FAILED : decode_utf8(cx, out.text.bytes, out.text.size);
}

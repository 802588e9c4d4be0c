/* Divides exact integers, and finds their greatest common divisors and square roots. */
#include "runtime/number/division.h"

#include "runtime/number/bits.h"
#include "runtime/number/gmp-step.h"
#include "runtime/value/condition.h"

value division_by_zero(context *cx) {
    return fail(cx, ERROR_DIVIDE_BY_ZERO, NIL, "division by zero");
}

static void divide_limbs(gmp_step *step) {
    const gmp_area dividend = step->operands[0], divisor = step->operands[1];
    mpn_tdiv_qr(step->results[0].start, step->results[1].start, 0, dividend.start,
                limbs_in(dividend), divisor.start, limbs_in(divisor));
}

static division divide_bignums(context *cx, value dividend, value divisor) {
    integer_view n, d;
    view_integer(dividend, &n);
    view_integer(divisor, &d);
    if (n.count < d.count) {
        return (division){EXACT_ZERO, dividend};
    }
    bignum *quotient = allocate_bignum(cx, n.count - d.count + 1);
    if (quotient == NULL) {
        return FAILED_DIVISION;
    }
    const bool negative = n.negative != d.negative;
    if (d.count == 1) {
        const value left =
            integer_from_uint64(cx, mpn_divrem_1(quotient->limbs, 0, n.limbs, n.count, d.limbs[0]));
        return make_division(finish_bignum(cx, quotient, negative),
                             n.negative ? integer_negate(cx, left) : left);
    }
    bignum *remainder = allocate_bignum(cx, d.count);
    if (remainder == NULL) {
        return FAILED_DIVISION;
    }
    gmp_step step = {.run = divide_limbs,
                     .operands = {limb_area(n.limbs, n.count), limb_area(d.limbs, d.count)},
                     .results = {limb_area(quotient->limbs, quotient->count),
                                 limb_area(remainder->limbs, d.count)},
                     .limbs = n.count + d.count,
                     .passes = quotient->count < d.count ? quotient->count : d.count};
    if (!run_gmp_step(cx, &step)) {
        return FAILED_DIVISION;
    }
    return make_division(finish_bignum(cx, quotient, negative),
                         finish_bignum(cx, remainder, n.negative));
}

division divide_truncating(context *cx, value dividend, value divisor) {
    if (either_failed(dividend, divisor)) {
        return FAILED_DIVISION;
    }
    if (divisor == EXACT_ZERO) {
        division_by_zero(cx);
        return FAILED_DIVISION;
    }
    if (divisor == EXACT_ONE) {
        return (division){dividend, EXACT_ZERO};
    }
    if (both_fixnums(dividend, divisor)) {
        const intptr_t n = fixnum_of(dividend);
        const intptr_t d = fixnum_of(divisor);
        return make_division(make_integer(cx, n / d), make_fixnum(n % d));
    }
    return divide_bignums(cx, dividend, divisor);
}

division divide_flooring(context *cx, value dividend, value divisor) {
    const division truncated = divide_truncating(cx, dividend, divisor);
    if (truncated.remainder == FAILED ||
        integer_sign(truncated.remainder) != -integer_sign(divisor)) {
        return truncated;
    }
    return make_division(integer_subtract(cx, truncated.quotient, EXACT_ONE),
                         integer_add(cx, truncated.remainder, divisor));
}

/* The operands are odd, the larger comes first, and GMP destroys them. */
static void gcd_of_limbs(gmp_step *step) {
    const gmp_area large = step->operands[0], small = step->operands[1];
    step->length = (size_t)mpn_gcd(step->results[0].start, large.start, limbs_in(large),
                                   small.start, limbs_in(small));
}

/* A new copy of the magnitude, without its factors of two. */
static bignum *odd_part(context *cx, value v) {
    const value odd = integer_shift(cx, v, -trailing_zero_bits(v));
    if (odd == FAILED) {
        return NULL;
    }
    integer_view view;
    view_integer(odd, &view);
    return copy_magnitude(cx, &view, view.count);
}

static value gcd_of_bignums(context *cx, value a, value b) {
    bignum *x = odd_part(cx, a);
    bignum *y = x != NULL ? odd_part(cx, b) : NULL;
    if (y == NULL) {
        return FAILED;
    }
    const bignum *large = x->count >= y->count ? x : y;
    const bignum *small = large == x ? y : x;
    bignum *divisor = allocate_bignum(cx, small->count);
    if (divisor == NULL) {
        return FAILED;
    }
    gmp_step step = {
        .run = gcd_of_limbs,
        .operands = {limb_area(large->limbs, large->count), limb_area(small->limbs, small->count)},
        .results = {limb_area(divisor->limbs, divisor->count)},
        .limbs = large->count + small->count,
        .passes = small->count};
    if (!run_gmp_step(cx, &step)) {
        return FAILED;
    }
    divisor->count = (int32_t)step.length;
    const intptr_t a_twos = trailing_zero_bits(a);
    const intptr_t b_twos = trailing_zero_bits(b);
    return integer_shift(cx, finish_bignum(cx, divisor, false), a_twos < b_twos ? a_twos : b_twos);
}

value integer_gcd(context *cx, value a, value b) {
    if (either_failed(a, b)) {
        return FAILED;
    }
    if (a == EXACT_ONE || b == EXACT_ONE) {
        return EXACT_ONE;
    }
    if (a == EXACT_ZERO || b == EXACT_ZERO) {
        return integer_abs(cx, a == EXACT_ZERO ? b : a);
    }
    integer_view x, y;
    view_integer(a, &x);
    view_integer(b, &y);
    if (y.count == 1) {
        return integer_from_uint64(cx, mpn_gcd_1(x.limbs, x.count, y.limbs[0]));
    }
    if (x.count == 1) {
        return integer_from_uint64(cx, mpn_gcd_1(y.limbs, y.count, x.limbs[0]));
    }
    return gcd_of_bignums(cx, a, b);
}

static void sqrt_of_limbs(gmp_step *step) {
    const gmp_area square = step->operands[0];
    step->length = (size_t)mpn_sqrtrem(step->results[0].start, step->results[1].start, square.start,
                                       limbs_in(square));
}

division integer_sqrt(context *cx, value v) {
    if (v == FAILED || v == EXACT_ZERO) {
        return (division){v, v};
    }
    integer_view square;
    view_integer(v, &square);
    if (is_fixnum(v)) {
        mp_limb_t root;
        mpn_sqrtrem(&root, NULL, square.limbs, 1);
        return (division){make_fixnum((intptr_t)root),
                          make_fixnum(fixnum_of(v) - (intptr_t)(root * root))};
    }
    bignum *root = allocate_bignum(cx, (square.count + 1) / 2);
    bignum *remainder = root != NULL ? allocate_bignum(cx, square.count) : NULL;
    if (remainder == NULL) {
        return FAILED_DIVISION;
    }
    gmp_step step = {
        .run = sqrt_of_limbs,
        .operands = {limb_area(square.limbs, square.count)},
        .results = {limb_area(root->limbs, root->count), limb_area(remainder->limbs, square.count)},
        .limbs = square.count,
        .passes = root->count};
    if (!run_gmp_step(cx, &step)) {
        return FAILED_DIVISION;
    }
    remainder->count = (int32_t)step.length;
    return make_division(finish_bignum(cx, root, false), finish_bignum(cx, remainder, false));
}

/* Adds, multiplies and compares exact integers, and converts them from and to C's. */
#include "runtime/number/integer.h"

#include "runtime/number/gmp-step.h"

static value integer_from_magnitude(context *cx, uint64_t magnitude, bool negative) {
    bignum *big = allocate_bignum(cx, LIMBS_IN_64_BITS);
    if (big == NULL) {
        return FAILED;
    }
    store_64_bits(big->limbs, magnitude);
    return finish_bignum(cx, big, negative);
}

value integer_from_int64(context *cx, int64_t number) {
    if (fits_fixnum(number)) {
        return make_fixnum((intptr_t)number);
    }
    return integer_from_magnitude(cx, number < 0 ? -(uint64_t)number : (uint64_t)number,
                                  number < 0);
}

value integer_from_uint64(context *cx, uint64_t number) {
    return number <= FIXNUM_MAX ? make_fixnum((intptr_t)number)
                                : integer_from_magnitude(cx, number, false);
}

static bool magnitude_to_uint64(value v, uint64_t *magnitude, bool *negative) {
    if (!is_exact_integer(v)) {
        return false;
    }
    integer_view view;
    view_integer(v, &view);
    *magnitude = load_64_bits(view.limbs, view.count, 0);
    *negative = view.negative;
    return view.count <= LIMBS_IN_64_BITS;
}

bool integer_to_int64(value v, int64_t *out) {
    if (is_fixnum(v)) {
        *out = fixnum_of(v);
        return true;
    }
    uint64_t magnitude;
    bool negative;
    if (!magnitude_to_uint64(v, &magnitude, &negative) ||
        magnitude > (uint64_t)INT64_MAX + negative) {
        return false;
    }
    *out = (int64_t)(negative ? -magnitude : magnitude);
    return true;
}

bool integer_to_uint64(value v, uint64_t *out) {
    uint64_t magnitude;
    bool negative;
    if (!magnitude_to_uint64(v, &magnitude, &negative) || negative) {
        return false;
    }
    *out = magnitude;
    return true;
}

static int compare_magnitudes(const integer_view *a, const integer_view *b) {
    const mp_size_t difference =
        a->count != b->count ? a->count - b->count : mpn_cmp(a->limbs, b->limbs, a->count);
    return (difference > 0) - (difference < 0);
}

int integer_compare_slowly(value a, value b) {
    integer_view x, y;
    view_integer(a, &x);
    view_integer(b, &y);
    const int order = x.negative != y.negative ? 1 : compare_magnitudes(&x, &y);
    return x.negative ? -order : order;
}

bool integer_is_odd(value v) {
    integer_view view;
    view_integer(v, &view);
    return (view.limbs[0] & 1) != 0;
}

intptr_t magnitude_bits(value v) {
    integer_view view;
    view_integer(v, &view);
    if (view.count == 0) {
        return 0;
    }
    const int top_bits = 64 - __builtin_clzll(view.limbs[view.count - 1]);
    return (intptr_t)(view.count - 1) * GMP_NUMB_BITS + top_bits;
}

value integer_negate(context *cx, value v) {
    return integer_subtract(cx, EXACT_ZERO, v);
}

value integer_abs(context *cx, value v) {
    return v == FAILED || integer_sign(v) < 0 ? integer_negate(cx, v) : v;
}

value integer_add_slowly(context *cx, value a, value b, bool subtract) {
    if (either_failed(a, b)) {
        return FAILED;
    }
    integer_view x, y;
    view_integer(a, &x);
    view_integer(b, &y);
    y.negative = y.negative != subtract;
    const bool same_sign = x.negative == y.negative;
    const bool x_leads = same_sign ? x.count >= y.count : compare_magnitudes(&x, &y) >= 0;
    const integer_view *large = x_leads ? &x : &y;
    const integer_view *small = x_leads ? &y : &x;

    bignum *sum = allocate_bignum(cx, large->count + same_sign);
    if (sum == NULL) {
        return FAILED;
    }
    if (same_sign) {
        sum->limbs[large->count] =
            mpn_add(sum->limbs, large->limbs, large->count, small->limbs, small->count);
    } else {
        mpn_sub(sum->limbs, large->limbs, large->count, small->limbs, small->count);
    }
    return finish_bignum(cx, sum, large->negative);
}

static void multiply_limbs(gmp_step *step) {
    const gmp_area large = step->operands[0], small = step->operands[1];
    mpn_mul(step->results[0].start, large.start, limbs_in(large), small.start, limbs_in(small));
}

static void square_limbs(gmp_step *step) {
    mpn_sqr(step->results[0].start, step->operands[0].start, limbs_in(step->operands[0]));
}

static bool multiply_into(context *cx, bignum *product, const integer_view *large,
                          const integer_view *small) {
    const bool squares = large->limbs == small->limbs;
    gmp_step step = {.run = squares ? square_limbs : multiply_limbs,
                     .operands = {limb_area(large->limbs, large->count),
                                  limb_area(small->limbs, squares ? 0 : small->count)},
                     .results = {limb_area(product->limbs, product->count)},
                     .limbs = product->count,
                     .passes = small->count};
    return run_gmp_step(cx, &step);
}

static value multiply_views(context *cx, const integer_view *large, const integer_view *small) {
    bignum *product = allocate_bignum(cx, large->count + small->count);
    if (product == NULL) {
        return FAILED;
    }
    if (small->count == 1) {
        product->limbs[large->count] =
            mpn_mul_1(product->limbs, large->limbs, large->count, small->limbs[0]);
    } else if (!multiply_into(cx, product, large, small)) {
        return FAILED;
    }
    return finish_bignum(cx, product, large->negative != small->negative);
}

value integer_multiply_slowly(context *cx, value a, value b) {
    if (either_failed(a, b)) {
        return FAILED;
    }
    if (a == EXACT_ZERO || b == EXACT_ONE) {
        return a;
    }
    if (b == EXACT_ZERO || a == EXACT_ONE) {
        return b;
    }
    integer_view x, y;
    view_integer(a, &x);
    view_integer(b, &y);
    return x.count >= y.count ? multiply_views(cx, &x, &y) : multiply_views(cx, &y, &x);
}

/* Hashes numbers, strings, bytevectors, the host's objects, and what is known by its identity. */
#include "runtime/primitives/hash-leaf.h"

#include "runtime/number/bignum.h"
#include "runtime/number/complex.h"
#include "runtime/primitives/equal.h"
#include "runtime/value/host-object.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"

enum { ELEMENTS_PER_STEP = 16 };

static bool add_integer(context *cx, hasher *state, value integer) {
    integer_view view;
    view_integer(integer, &view);
    add_to_hash(state, (uint64_t)view.count << 2 | (uint64_t)view.negative << 1);
    return add_bytes_to_hash(cx, state, view.limbs, (size_t)view.count * sizeof(mp_limb_t));
}

/* Every NaN is eqv? to every other. A flonum's first word is odd, and an integer's is even. */
static bool add_real(context *cx, hasher *state, value real) {
    if (!is_flonum(real)) {
        return add_integer(cx, state, numerator_of(real)) &&
               (is_exact_integer(real) || add_integer(cx, state, denominator_of(real)));
    }
    const double number = is_nan(real) ? NAN : flonum_of(real);
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    add_to_hash(state, 1);
    add_to_hash(state, bits);
    return true;
}

static bool hash_number(context *cx, value number, uint32_t *hash) {
    hasher state = begin_hash();
    const value real = real_part_of(number);
    if (!add_real(cx, &state, real) ||
        (is_nonreal(number) && !add_real(cx, &state, imaginary_part_of(number)))) {
        return false;
    }
    const object_kind kind = is_nonreal(number) ? KIND_COMPLEX : KIND_RATIO;
    *hash = (uint32_t)end_hash(state, kind, is_exact_integer(real)) & HASH_MASK;
    return true;
}

/* An immediate flonum has no twin, unless it is a NaN. */
bool hash_eqv(context *cx, value v, uint32_t *hash) {
    if (is_symbol(v)) {
        *hash = ((const symbol *)object_of(v))->hash;
    } else if (!has_numeric_twins(v) || (is_immediate_flonum(v) && !is_nan(v))) {
        *hash = hash_eq(v);
    } else {
        return hash_number(cx, v, hash);
    }
    return true;
}

static bool hash_bytevector(context *cx, const bytevector *self, uint32_t *hash) {
    hasher state = begin_hash();
    const bool hashed = add_bytes_to_hash(cx, &state, self->bytes, self->length);
    *hash = (uint32_t)end_hash(state, KIND_BYTEVECTOR, self->length) & HASH_MASK;
    return hashed;
}

bool hash_leaf(context *cx, value leaf, uint32_t *hash) {
    if (is_string(leaf)) {
        return hash_characters(cx, KIND_STRING, as_string(leaf)->characters,
                               as_string(leaf)->length, hash);
    }
    if (has_host_type(leaf)) {
        return as_host_object(leaf)->hooks->hash(cx, leaf, hash);
    }
    return is_bytevector(leaf) ? hash_bytevector(cx, as_bytevector(leaf), hash)
                               : hash_eqv(cx, leaf, hash);
}

static size_t count_elements(value leaf) {
    switch (is_object(leaf) ? kind_of(leaf) : KIND_COUNT) {
    case KIND_STRING:
        return as_string(leaf)->length;
    case KIND_BYTEVECTOR:
        return as_bytevector(leaf)->length;
    case KIND_BIGNUM:
        return (size_t)((const bignum *)object_of(leaf))->count;
    case KIND_RATIO:
        return count_elements(numerator_of(leaf)) + count_elements(denominator_of(leaf));
    case KIND_COMPLEX:
        return count_elements(real_part_of(leaf)) + count_elements(imaginary_part_of(leaf));
    default:
        return 0;
    }
}

size_t leaf_steps(value leaf) {
    return count_elements(leaf) / ELEMENTS_PER_STEP;
}

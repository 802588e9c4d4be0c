/* Saves and loads plain data: pairs, sequences, symbols, numbers, parameters and conditions. */
#include "runtime/image/kinds.h"
#include "runtime/image/reader.h"
#include "runtime/image/writer.h"
#include "runtime/number/bignum.h"
#include "runtime/number/complex.h"
#include "runtime/number/rational.h"
#include "runtime/value/c-text.h"
#include "runtime/value/pair.h"
#include "runtime/value/parameter.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"
#include "runtime/value/work.h"

#include <unistr.h>

static void save_pair(image_writer *out, value object) {
    put(out, car(object));
    put(out, cdr(object));
}

static value make_empty_pair(image_reader *in, stored_object stored __attribute__((unused))) {
    return make_pair(in->cx, NIL, NIL);
}

static value *slots_of_pair(value object) {
    return (value *)as_pair(object);
}

static void save_items(image_writer *out, value object) {
    put_all(out, as_vector(object)->items, vector_length(object));
}

static value make_items(image_reader *in, stored_object stored) {
    vector *made = allocate_object(in->cx, stored.kind->holds,
                                   array_size(sizeof(vector), stored.count, sizeof(value)));
    if (made != NULL) {
        made->length = stored.count;
    }
    return object_value(made);
}

static value *slots_of_items(value object) {
    return as_vector(object)->items;
}

static void save_string(image_writer *out, value object) {
    put_utf8(out, as_string(object)->characters, as_string(object)->length);
}

static bool count_characters(context *cx, const uint8_t *bytes, size_t size, size_t *count) {
    size_t firsts = 0;
    slices each = slices_of(size);
    while (next_slice(cx, &each)) {
        for (size_t i = each.start; i < each.end; i++) {
            firsts += (bytes[i] & 0xc0) != 0x80;
        }
    }
    *count = firsts;
    return !each.interrupted;
}

static value decode_string(image_reader *in, const uint8_t *bytes, size_t size) {
    size_t valid;
    size_t length;
    if (!measure_utf8(in->cx, bytes, size, &valid) ||
        !count_characters(in->cx, bytes, size, &length)) {
        return FAILED;
    }
    if (valid < size) {
        return damaged(in, "a text is not UTF-8");
    }
    string *made = allocate_string(in->cx, length);
    for (size_t i = 0, at = 0; made != NULL && i < length; i++) {
        if (!count_step(in->cx, i)) {
            return FAILED;
        }
        at += (size_t)u8_mbtouc(&made->characters[i], bytes + at, size - at);
    }
    return object_value(made);
}

static void save_symbol(image_writer *out, value object) {
    save_string(out, symbol_name(object));
}

static value decode_symbol(image_reader *in, const uint8_t *bytes, size_t size) {
    const value name = decode_string(in, bytes, size);
    return name != FAILED ? intern(in->cx, as_string(name)->characters, as_string(name)->length)
                          : FAILED;
}

static void save_bytevector(image_writer *out, value object) {
    put_copy(out, as_bytevector(object)->bytes, as_bytevector(object)->length);
}

static value decode_bytevector(image_reader *in, const uint8_t *bytes, size_t size) {
    return make_bytevector(in->cx, bytes, size);
}

/* A byte for the sign, and then the magnitude from its lowest byte to its highest that is set. */
static void save_integer(image_writer *out, value object) {
    integer_view view;
    view_integer(object, &view);
    const size_t size = ((size_t)magnitude_bits(object) + 7) / 8;
    uint8_t *room = put_bytes(out, 1 + size);
    if (room != NULL) {
        room[0] = view.negative;
        for (size_t i = 0; i < size; i++) {
            room[1 + i] =
                (uint8_t)(view.limbs[i / sizeof(mp_limb_t)] >> (i % sizeof(mp_limb_t) * 8));
        }
    }
}

static value decode_integer(image_reader *in, const uint8_t *bytes, size_t size) {
    if (size < 2 || bytes[0] > 1) {
        return damaged(in, "an integer lacks its sign or its digits");
    }
    const size_t limbs = (size - 1 + sizeof(mp_limb_t) - 1) / sizeof(mp_limb_t);
    bignum *big = allocate_bignum(in->cx, (mp_size_t)limbs);
    if (big == NULL) {
        return FAILED;
    }
    for (size_t i = 0, at = 1; i < limbs; i++, at += sizeof(mp_limb_t)) {
        const size_t left = size - at;
        big->limbs[i] = (mp_limb_t)load_little_endian(
            bytes + at, (unsigned)(left < sizeof(mp_limb_t) ? left : sizeof(mp_limb_t)));
    }
    return finish_bignum(in->cx, big, bytes[0] != 0);
}

static void save_ratio(image_writer *out, value object) {
    put(out, numerator_of(object));
    put(out, denominator_of(object));
}

static value make_stored_ratio(image_reader *in, stored_object stored) {
    const value *parts = stored.parts;
    return is_exact_integer(parts[0]) && is_natural(parts[1]) && parts[1] != EXACT_ZERO
               ? rational_divide(in->cx, parts[0], parts[1])
               : damaged(in, "a ratio is not of two integers");
}

static void save_complex(image_writer *out, value object) {
    put(out, real_part_of(object));
    put(out, imaginary_part_of(object));
}

static value make_stored_complex(image_reader *in, stored_object stored) {
    return is_real(stored.parts[0]) && is_real(stored.parts[1])
               ? make_rectangular(in->cx, stored.parts[0], stored.parts[1])
               : damaged(in, "a complex number is not of two reals");
}

static void save_parameter(image_writer *out, value object) {
    const parameter *self = object_of(object);
    put(out, self->global);
    put(out, self->converter);
}

static value make_empty_parameter(image_reader *in, stored_object stored __attribute__((unused))) {
    return make_parameter(in->cx, FALSE_VALUE, FALSE_VALUE);
}

static bool fill_parameter(image_reader *in __attribute__((unused)), value object,
                           stored_object stored) {
    parameter *self = object_of(object);
    self->global = stored.parts[0];
    self->converter = stored.parts[1];
    return true;
}

/* Its trace is of this process's frames, and is left behind. */
static void save_condition(image_writer *out, value object) {
    const condition *self = as_condition(object);
    put(out, string_from_c(out->cx, error_kind_name(self->kind)));
    put(out, self->message);
    put(out, self->irritants);
    put(out, self->who);
    put_position(out, self->position);
}

static value make_empty_condition(image_reader *in, stored_object stored) {
#define KIND_ITSELF(kind, name, status) kind,
    static const error_kind kinds[] = {ERROR_KINDS(KIND_ITSELF)};
    const string *name = as_string(stored.parts[0]);
    const value word = intern(in->cx, name->characters, name->length);
    error_kind kind = ERROR_GENERAL;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        kind = is_symbol_named(word, error_kind_name(kinds[i])) ? kinds[i] : kind;
    }
    return make_condition(in->cx, kind, word, NIL);
}

static bool fill_condition(image_reader *in __attribute__((unused)), value object,
                           stored_object stored) {
    condition *self = as_condition(object);
    self->message = stored.parts[1];
    self->irritants = stored.parts[2];
    self->who = stored.parts[3];
    self->position = position_from(&stored.parts[4]);
    return true;
}

const image_kind data_kinds[] = {
    {CODE_PAIR, .holds = HOLDS_PAIR, .save = save_pair, .make = make_empty_pair,
     .slots = slots_of_pair},
    {CODE_VECTOR, .holds = KIND_VECTOR, .save = save_items, .make = make_items,
     .slots = slots_of_items},
    {CODE_VALUES, .holds = KIND_VALUES, .save = save_items, .make = make_items,
     .slots = slots_of_items},
    {CODE_STRING, .holds = KIND_STRING, .save = save_string, .decode = decode_string},
    {CODE_SYMBOL, .holds = KIND_SYMBOL, .save = save_symbol, .decode = decode_symbol},
    {CODE_BYTEVECTOR, .holds = KIND_BYTEVECTOR, .save = save_bytevector,
     .decode = decode_bytevector},
    {CODE_INTEGER, .holds = KIND_BIGNUM, .save = save_integer, .decode = decode_integer},
    {CODE_RATIO, .holds = KIND_RATIO, .save = save_ratio, .shape = "..", .makers = ALL_PARTS,
     .make = make_stored_ratio},
    {CODE_COMPLEX, .holds = KIND_COMPLEX, .save = save_complex, .shape = "..", .makers = ALL_PARTS,
     .make = make_stored_complex},
    {CODE_PARAMETER, .holds = KIND_PARAMETER, .save = save_parameter, .shape = ".P",
     .make = make_empty_parameter, .fill = fill_parameter},
    {CODE_CONDITION, .holds = KIND_CONDITION, .save = save_condition, .shape = "t..STnn",
     .makers = 1, .make = make_empty_condition, .fill = fill_condition},
    {0},
};

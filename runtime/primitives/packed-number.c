/* The core of (scheme bytevector): integers and floats that are packed into bytevectors. */
#include "runtime/number/bits.h"
#include "runtime/primitives/sequence.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"

#include <limits.h>

/* The numbers are those of lisp/scheme/bytevector.sld. */
typedef enum { UNSIGNED_FORM, SIGNED_FORM, FLOATING_FORM } number_form;

/* The arguments that both primitives begin with. */
enum { WHO, FORM, SIZE, ENDIANNESS, BYTEVECTOR, INDEX, NUMBER };

typedef struct {
    uint8_t *bytes;
    size_t size;
    bool big_endian;
    number_form form;
} field;

/* is_symbol_named, for a name whose length the compiler knows. */
static inline bool has_name(value v, const uint32_t *name, size_t size) {
    const string *text = is_symbol(v) ? as_string(symbol_name(v)) : NULL;
    return text != NULL && text->length == size / sizeof *name &&
           memcmp(text->characters, name, size) == 0;
}

static const uint32_t big_name[] = {'b', 'i', 'g'}, little_name[] = {'l', 'i', 't', 't', 'l', 'e'};

/* If it fails, it leaves `out->bytes` as it was. */
static inline __attribute__((always_inline)) value find_field(context *cx, const value *args,
                                                              field *out) {
    EXPECT(is_bytevector, args[BYTEVECTOR], "a bytevector");
    EXPECT(is_exact_integer, args[INDEX], "an exact integer as the index");
    if (!is_natural(args[SIZE]) || args[SIZE] == EXACT_ZERO) {
        return wrong_type(cx, "a positive exact integer as the size", args[SIZE]);
    }
    out->big_endian = has_name(args[ENDIANNESS], big_name, sizeof big_name);
    if (!out->big_endian && !has_name(args[ENDIANNESS], little_name, sizeof little_name)) {
        return wrong_type(cx, "big or little as the endianness", args[ENDIANNESS]);
    }
    bytevector *whole = as_bytevector(args[BYTEVECTOR]);
    out->size = is_fixnum(args[SIZE]) ? (size_t)fixnum_of(args[SIZE]) : SIZE_MAX;
    if (out->size > whole->length) {
        return fail(cx, ERROR_RANGE, LIST(cx, args[SIZE]),
                    "expected a number that fits the bytevector's %zu bytes, got one of size",
                    whole->length);
    }
    size_t index;
    if (!index_argument(cx, args[INDEX], whole->length - out->size + 1, &index)) {
        return FAILED;
    }
    out->bytes = whole->bytes + index;
    out->form = (number_form)fixnum_of(args[FORM]);
    return UNSPECIFIED;
}

/* ---- Fields of at most 64 bits ---- */

/* A memcpy of a constant size is one instruction. */
static inline void copy_short(void *to, const void *from, size_t size) {
    if (size == sizeof(uint64_t)) {
        memcpy(to, from, sizeof(uint64_t));
    } else if (size == sizeof(uint32_t)) {
        memcpy(to, from, sizeof(uint32_t));
    } else if (size == sizeof(uint16_t)) {
        memcpy(to, from, sizeof(uint16_t));
    } else {
        memcpy(to, from, size);
    }
}

static inline unsigned spare_bits(field place) {
    return (unsigned)(sizeof(uint64_t) - place.size) * CHAR_BIT;
}

/* Between a word in the machine's order of bytes and one in the field's. */
static inline uint64_t reorder(field place, uint64_t word) {
    return place.big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) ? word
                                                                        : __builtin_bswap64(word);
}

/* The field is the first bytes of a word in memory, which are its highest if it is big-endian. */
static inline uint64_t load_word(field place) {
    uint64_t stored = 0;
    copy_short(&stored, place.bytes, place.size);
    return reorder(place, stored) >> (place.big_endian ? spare_bits(place) : 0);
}

static inline value store_word(field place, uint64_t word) {
    const uint64_t stored = reorder(place, word << (place.big_endian ? spare_bits(place) : 0));
    copy_short(place.bytes, &stored, place.size);
    return UNSPECIFIED;
}

/* The low bytes of the word that the field has room for, with their sign extended if it has one. */
static inline uint64_t narrow_word(field place, uint64_t word) {
    const unsigned spare = spare_bits(place);
    return place.form == SIGNED_FORM ? (uint64_t)((int64_t)(word << spare) >> spare)
                                     : word << spare >> spare;
}

static inline value load_short_integer(context *cx, field place) {
    const uint64_t word = narrow_word(place, load_word(place));
    return place.form == SIGNED_FORM || word <= INT64_MAX ? make_integer(cx, (int64_t)word)
                                                          : integer_from_uint64(cx, word);
}

static value does_not_fit(context *cx, field place, value number) {
    return fail(cx, ERROR_RANGE, LIST(cx, number), "expected %s integer that fits %zu byte%s, got",
                place.form == SIGNED_FORM ? "a signed" : "an unsigned", place.size,
                place.size == 1 ? "" : "s");
}

static inline value store_short_integer(context *cx, field place, value number) {
    uint64_t word = 0;
    const bool fits_word = place.form == SIGNED_FORM ? integer_to_int64(number, (int64_t *)&word)
                                                     : integer_to_uint64(number, &word);
    return fits_word && narrow_word(place, word) == word ? store_word(place, word)
                                                         : does_not_fit(cx, place, number);
}

typedef union {
    float number;
    uint32_t bits;
} single_bits;

typedef union {
    double number;
    uint64_t bits;
} double_bits;

static inline value load_float(context *cx, field place) {
    const uint64_t word = load_word(place);
    return make_flonum(cx, place.size == sizeof(float)
                               ? (double)(single_bits){.bits = (uint32_t)word}.number
                               : (double_bits){.bits = word}.number);
}

static inline value store_float(context *cx, field place, value real) {
    double number;
    if (!real_to_double(cx, real, &number)) {
        return FAILED;
    }
    return store_word(place, place.size == sizeof(float) ? (single_bits){(float)number}.bits
                                                         : (double_bits){number}.bits);
}

/* ---- Longer integers. A negative one's bytes are those of its complement, inverted. ---- */

/* Rank 0 is the least significant byte. */
static inline uint8_t *byte_of(field place, size_t rank) {
    return place.bytes + (place.big_endian ? place.size - 1 - rank : rank);
}

static value load_long_integer(context *cx, field place) {
    if (place.size > MAX_INTEGER_BITS / CHAR_BIT) {
        return integer_too_large(cx);
    }
    const size_t count = (place.size + sizeof(mp_limb_t) - 1) / sizeof(mp_limb_t);
    bignum *big = allocate_bignum(cx, (mp_size_t)count);
    if (big == NULL) {
        return FAILED;
    }
    const bool negative = place.form == SIGNED_FORM && *byte_of(place, place.size - 1) > INT8_MAX;
    mp_limb_t limb = 0;
    for (size_t rank = place.size; rank-- > 0;) {
        if (!count_step(cx, rank)) {
            return FAILED;
        }
        limb = limb << CHAR_BIT | (uint8_t)(*byte_of(place, rank) ^ (negative ? UINT8_MAX : 0));
        big->limbs[rank / sizeof limb] = limb;
    }
    const value natural = finish_bignum(cx, big, false);
    return negative ? integer_not(cx, natural) : natural;
}

static value store_long_integer(context *cx, field place, value number) {
    const bool negative = integer_sign(number) < 0, has_sign = place.form == SIGNED_FORM;
    const value natural = negative ? integer_not(cx, number) : number;
    if (natural == FAILED) {
        return FAILED;
    }
    const size_t bits = (size_t)magnitude_bits(natural) + has_sign;
    if ((negative && !has_sign) || (bits + CHAR_BIT - 1) / CHAR_BIT > place.size) {
        return does_not_fit(cx, place, number);
    }
    integer_view view;
    view_integer(natural, &view);
    for (size_t rank = 0; rank < place.size; rank++) {
        if (!count_step(cx, rank)) {
            return FAILED;
        }
        const size_t index = rank / sizeof(mp_limb_t);
        const mp_limb_t limb = index < (size_t)view.count ? view.limbs[index] : 0;
        *byte_of(place, rank) =
            (uint8_t)((negative ? ~limb : limb) >> (rank % sizeof limb * CHAR_BIT));
    }
    return UNSPECIFIED;
}

/* ---- The primitives ---- */

static inline value load_number(context *cx, const value *args) {
    field place = {0};
    find_field(cx, args, &place);
    if (place.bytes == NULL) {
        return FAILED;
    }
    if (place.form == FLOATING_FORM) {
        return load_float(cx, place);
    }
    return place.size <= sizeof(uint64_t) ? load_short_integer(cx, place)
                                          : load_long_integer(cx, place);
}

static inline value store_number(context *cx, const value *args) {
    field place = {0};
    if (mutable_argument(cx, args[BYTEVECTOR], KIND_BYTEVECTOR)) {
        find_field(cx, args, &place);
    }
    if (place.bytes == NULL) {
        return FAILED;
    }
    if (place.form == FLOATING_FORM) {
        return store_float(cx, place, args[NUMBER]);
    }
    EXPECT(is_exact_integer, args[NUMBER], "an exact integer");
    return place.size <= sizeof(uint64_t) ? store_short_integer(cx, place, args[NUMBER])
                                          : store_long_integer(cx, place, args[NUMBER]);
}

static inline value in_name_of(context *cx, value who, value result) {
    return UNLIKELY(result == FAILED) ? fail_in_name_of(cx, who) : result;
}

LIGHT_PRIMITIVE(packed_ref, "(%packed-ref who form size endianness bytevector index)",
                "The number of that form and size at the index.") {
    return in_name_of(cx, args[WHO], load_number(cx, args));
}

LIGHT_PRIMITIVE(packed_set, "(%packed-set! who form size endianness bytevector index number)",
                "Stores a number of that form and size at the index.") {
    return in_name_of(cx, args[WHO], store_number(cx, args));
}

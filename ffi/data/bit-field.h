/* Reads and writes the bits of a bit-field, and no others. `place` is its first byte. */
#ifndef FFI_DATA_BIT_FIELD_H
#define FFI_DATA_BIT_FIELD_H

#include "ffi/os/target.h"
#include "ffi/types/type.h"

/* One of a field's bits. */
typedef struct {
    size_t byte;
    uint8_t mask;
} bit_place;

/* `index` counts from the least significant bit of the field's value. */
static inline bit_place place_of_bit(const c_type *field, size_t index) {
    const size_t offset = field->first_bit + (IS_BIG_ENDIAN ? field->length - 1 - index : index);
    return (bit_place){offset / 8, (uint8_t)(IS_BIG_ENDIAN ? 0x80 >> offset % 8 : 1 << offset % 8)};
}

/* The value is extended to 64 bits. */
static inline uint64_t c_load_bit_field(const c_type *field, const uint8_t *place) {
    uint64_t bits = 0;
    for (size_t i = 0; i < field->length; i++) {
        const bit_place bit = place_of_bit(field, i);
        bits |= (uint64_t)((place[bit.byte] & bit.mask) != 0) << i;
    }
    return bits > field->maximum ? bits | ~field->maximum : bits;
}

static inline void c_store_bit_field(const c_type *field, uint8_t *place, uint64_t bits) {
    for (size_t i = 0; i < field->length; i++) {
        const bit_place bit = place_of_bit(field, i);
        place[bit.byte] = (uint8_t)((bits >> i & 1) != 0 ? place[bit.byte] | bit.mask
                                                         : place[bit.byte] & ~bit.mask);
    }
}

#endif

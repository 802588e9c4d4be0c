/* Public structs that begin with their own size in bytes, so that later releases can add fields.
 * The host may have been compiled against an earlier or a later header than the library. */
#ifndef COMMON_SIZED_STRUCT_H
#define COMMON_SIZED_STRUCT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* The struct's `size` field. */
static inline size_t sized_size(const void *sized) {
    return *(const size_t *)sized;
}

/* Whether the host has set `size`: it must at least cover that field itself. */
static inline bool sized_has_size(const void *sized) {
    return sized_size(sized) >= sizeof(size_t);
}

/* The offset of the first nonzero byte past the `known_size` bytes that this release understands,
 * or zero if there is none. Such a byte asks for something that only a later release can do. */
static inline size_t sized_first_unknown_byte(const void *sized, size_t known_size) {
    for (size_t i = known_size; i < sized_size(sized); i++) {
        if (((const unsigned char *)sized)[i] != 0) {
            return i;
        }
    }
    return 0;
}

/* Whether `size` is set, and the struct asks for nothing that only a later release can do. */
static inline bool sized_is_understood(const void *sized, size_t known_size) {
    return sized_has_size(sized) && sized_first_unknown_byte(sized, known_size) == 0;
}

/* Copies the fields that both structs have, and zeroes those that only `to` has. The `size` of each
 * must be set, and that of `to` is kept. */
static inline void sized_copy(void *to, const void *from) {
    const size_t room = sized_size(to);
    const size_t given = sized_size(from);
    memset(to, 0, room);
    memcpy(to, from, given < room ? given : room);
    *(size_t *)to = room;
}

#endif

/* Sets of a frame's registers.
 *
 * In a *narrow* frame, of up to 64 registers, a set is a bit mask. In a wider frame it is a
 * persistent binary tree with bit masks for leaves. An inner node is a word with two indexes into a
 * table of subsets, one for its lower half and one for its upper; index 0 is the empty set. Sets
 * share their common subtrees, so changing one register copies only the path to its leaf. */
#ifndef RUNTIME_BYTECODE_REGISTER_SET_H
#define RUNTIME_BYTECODE_REGISTER_SET_H

#include "runtime/value/buffer.h"

typedef uint64_t register_set; /* 0 is empty */

enum { NARROW_FRAME = 64, SUBSET_INDEX_BITS = 32 };

/* How many registers a set covers in a frame of that size: a power of two, and at least 64. */
static inline uint32_t set_width(uint32_t frame_size) {
    uint32_t width = NARROW_FRAME;
    while (width < frame_size) {
        width *= 2;
    }
    return width;
}

/* The index, in the table of subsets, of one half of an inner node. */
static inline uint32_t half_of(register_set set, bool upper) {
    return (uint32_t)(upper ? set >> SUBSET_INDEX_BITS : set);
}

/* Whether register `index` is in the set. `width` is the frame's set_width. */
static inline bool set_has(const register_set *subsets, uint32_t width, register_set set,
                           uint32_t index) {
    for (; width > NARROW_FRAME; width /= 2) {
        set = subsets[half_of(set, (index & width / 2) != 0)];
    }
    return (set >> index % NARROW_FRAME & 1) != 0;
}

/* Builds the sets of one frame. To start one, set `cx` and `width` and zero the rest. If the heap
 * is full or an interrupt comes, `failed` is set, and the sets that it returns are not valid. */
typedef struct {
    context *cx;
    uint32_t width;
    byte_buffer subsets; /* stays empty for a narrow frame */
    bool failed;
} set_maker;

/* `set` with register `index` added, or removed if `member` is false. If that changes nothing, the
 * result equals `set`, so callers may compare them with ==. */
register_set set_with(set_maker *maker, register_set set, uint32_t index, bool member);

/* The union of two sets. If `other` adds nothing, the result equals `set`. */
register_set set_union(set_maker *maker, register_set set, register_set other);

#endif

/* Sets of a frame's registers.
 *
 * In a frame of up to 64 registers, a set has a bit for each. In a wider one it is a tree: the word
 * holds the indexes of the set's lower and upper half in a table of subsets, whose first is empty.
 * Sets share the halves that they have in common, so a change of one register costs one path. */
#ifndef RUNTIME_CODE_REGISTER_SET_H
#define RUNTIME_CODE_REGISTER_SET_H

#include "runtime/value/buffer.h"

typedef uint64_t register_set; /* 0 is empty */

enum { NARROW_FRAME = 64, SUBSET_INDEX_BITS = 32 };

/* How many registers the sets of such a frame have room for. */
static inline uint32_t set_width(uint32_t frame_size) {
    uint32_t width = NARROW_FRAME;
    while (width < frame_size) {
        width *= 2;
    }
    return width;
}

static inline uint32_t half_of(register_set set, bool upper) {
    return (uint32_t)(upper ? set >> SUBSET_INDEX_BITS : set);
}

static inline bool set_has(const register_set *subsets, uint32_t width, register_set set,
                           uint32_t index) {
    for (; width > NARROW_FRAME; width /= 2) {
        set = subsets[half_of(set, (index & width / 2) != 0)];
    }
    return (set >> index % NARROW_FRAME & 1) != 0;
}

/* Makes the sets of one frame. It starts as all zeroes but for the first two fields. Once it has
 * failed, for want of memory or by an interrupt, its sets mean nothing. */
typedef struct {
    context *cx;
    uint32_t width;
    byte_buffer subsets; /* stays empty for a narrow frame */
    bool failed;
} set_maker;

/* Each gives `set` itself if nothing changes. */
register_set set_with(set_maker *maker, register_set set, uint32_t index, bool member);
register_set set_union(set_maker *maker, register_set set, register_set other);

#endif

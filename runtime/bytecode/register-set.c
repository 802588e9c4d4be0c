/* The operations that build register sets. None changes an existing set. */
#include "runtime/bytecode/register-set.h"

static bool poll_maker(set_maker *maker) {
    maker->failed = maker->failed || !safepoint(maker->cx);
    return !maker->failed;
}

static register_set subset_at(const set_maker *maker, uint32_t index) {
    return index != 0 ? ((const register_set *)maker->subsets.bytes)[index] : 0;
}

/* The index of `subset` in the table. If the entry at index `first` or `second` equals `subset`,
 * that index is reused. Otherwise `subset` is appended. */
static uint32_t index_for(set_maker *maker, register_set subset, uint32_t first, uint32_t second) {
    if (subset == subset_at(maker, first)) {
        return first;
    }
    if (subset == subset_at(maker, second)) {
        return second;
    }
    const register_set empty = 0;
    maker->failed = maker->failed ||
                    (maker->subsets.size == 0 &&
                     !buffer_append(maker->cx, &maker->subsets, &empty, sizeof empty)) ||
                    !buffer_append(maker->cx, &maker->subsets, &subset, sizeof subset);
    return maker->failed ? 0 : (uint32_t)(maker->subsets.size / sizeof subset - 1);
}

static register_set from_halves(const uint32_t halves[2]) {
    return halves[0] | (register_set)halves[1] << SUBSET_INDEX_BITS;
}

static register_set change(set_maker *maker, uint32_t width, register_set set, uint32_t index,
                           bool member) {
    if (width == NARROW_FRAME) {
        const register_set bit = (register_set)1 << index % NARROW_FRAME;
        return member ? set | bit : set & ~bit;
    }
    uint32_t halves[2] = {half_of(set, false), half_of(set, true)};
    uint32_t *half = &halves[(index & width / 2) != 0];
    const register_set changed = change(maker, width / 2, subset_at(maker, *half), index, member);
    *half = index_for(maker, changed, *half, 0);
    return from_halves(halves);
}

register_set set_with(set_maker *maker, register_set set, uint32_t index, bool member) {
    return poll_maker(maker) ? change(maker, maker->width, set, index, member) : 0;
}

static register_set unite(set_maker *maker, uint32_t width, register_set set, register_set other) {
    if (width == NARROW_FRAME || set == other || set == 0 || other == 0) {
        return set | other;
    }
    uint32_t halves[2];
    for (int upper = 0; upper < 2; upper++) {
        const uint32_t first = half_of(set, upper);
        const uint32_t second = half_of(other, upper);
        const register_set both =
            unite(maker, width / 2, subset_at(maker, first), subset_at(maker, second));
        halves[upper] = index_for(maker, both, first, second);
    }
    return from_halves(halves);
}

register_set set_union(set_maker *maker, register_set set, register_set other) {
    return poll_maker(maker) ? unite(maker, maker->width, set, other) : 0;
}

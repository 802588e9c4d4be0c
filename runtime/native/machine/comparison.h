/* What every encoder needs to know of the branches' operands. */
#ifndef RUNTIME_NATIVE_MACHINE_COMPARISON_H
#define RUNTIME_NATIVE_MACHINE_COMPARISON_H

#include "runtime/native/machine/instruction.h"

static inline machine_relation without_sign(machine_relation relation) {
    bool is_signed = relation >= IS_LESS && relation < IS_BELOW;
    return is_signed ? (machine_relation)(relation - IS_LESS + IS_BELOW) : relation;
}

static inline bool has_one_bit(unsigned mask) {
    return mask != 0 && (mask & (mask - 1)) == 0;
}

/* The part of a BRANCH_ON_BITS's offset that counts, since a carry only goes upward. If it is the
 * mask's only bit, then adding it just inverts that bit. */
static inline unsigned offset_under_mask(const machine_instruction *i) {
    return (unsigned)i->offset & (UINT32_MAX >> __builtin_clz((unsigned)i->number));
}

#endif

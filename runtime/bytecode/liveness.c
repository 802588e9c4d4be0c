/* Backward dataflow over the bytecode. An opcode's format says which registers it reads and writes.
 * OP_LOOP is the only backward jump, so code without one takes a single pass. */
#include "runtime/bytecode/liveness.h"

/* Adds to `live` the registers that one operand reads. A free variable is read through the closure,
 * in register 0. */
static register_set with_reads(set_maker *sets, register_set live, char letter,
                               const unit *operand) {
    switch (letter) {
    case 'r':
        return set_with(sets, live, *operand, true);
    case 'f':
        return set_with(sets, live, 0, true);
    case 'b':
        for (unit i = 1; i <= operand[-2]; i++) {
            live = set_with(sets, live, *operand + i, true);
        }
        return live;
    case 'c':
        for (unit i = 1; i <= *operand; i++) {
            live = set_with(sets, live, (int32_t)operand[i] < 0 ? 0 : operand[i], true);
        }
        return live;
    default:
        return live;
    }
}

static register_set live_before(set_maker *sets, const unit *units, const site *sites, size_t count,
                                size_t index) {
    const size_t offset = sites[index].offset;
    const opcode_descriptor *descriptor = &opcode_descriptors[opcode_at(&units[offset])];
    register_set after = descriptor->goes_on && index + 1 < count ? sites[index + 1].live : 0;
    register_set reads = 0;
    const unit *operand = &units[offset + 1];
    for (const char *letter = descriptor->format; *letter != '\0'; letter++) {
        if (*letter == 'd') {
            after = set_with(sets, after, *operand, false);
        } else if (*letter == 'j') {
            const site *target = &sites[site_index(sites, count, (unit)offset + *operand)];
            after = set_union(sets, after, target->live);
        } else {
            reads = with_reads(sets, reads, *letter, operand);
        }
        operand += operand_units(*letter, operand);
    }
    return set_union(sets, after, reads);
}

/* Recomputes a site's live set, and returns whether it grew. If it did not grow, the subsets that
 * this computation added to the table are unused, so they are discarded. */
static bool update_site(set_maker *sets, const unit *units, site *sites, size_t count,
                        size_t index) {
    const size_t size = sets->subsets.size;
    const register_set known = sites[index].live;
    sites[index].live = set_union(sets, known, live_before(sets, units, sites, count, index));
    if (sites[index].live == known) {
        sets->subsets.size = size;
    }
    return sites[index].live != known;
}

void find_live_registers(set_maker *sets, const unit *units, site *sites, size_t count) {
    bool again = true;
    while (again) {
        bool changed = false;
        bool loops = false;
        for (size_t i = count; i-- > 0 && !sets->failed;) {
            changed = update_site(sets, units, sites, count, i) || changed;
            loops = loops || opcode_at(&units[sites[i].offset]) == OP_LOOP;
        }
        again = changed && loops && !sets->failed;
    }
}

/* Concatenates the fragments, threads jumps, and drops dead code. */
#include "runtime/native/state/layout.h"

typedef struct {
    machine_instruction *items;
    size_t count;
    size_t *places; /* by label: the index of the instruction that defines it */
    bool *is_last;  /* by instruction: it ends its fragment */
    bool *is_used;  /* by label */
} sequence;

static bool defines_label(const machine_instruction *at) {
    return at->operation == MACHINE_LABEL || at->operation == MACHINE_WAY_IN ||
           at->operation == MACHINE_C_ENTRY || at->operation == MACHINE_DATA;
}

static bool is_branch(const machine_instruction *at) {
    return at->operation == MACHINE_BRANCH || at->operation == MACHINE_BRANCH_ON_FIELD ||
           at->operation == MACHINE_BRANCH_ON_BITS || at->operation == MACHINE_FLOAT_BRANCH_IF ||
           at->operation == MACHINE_FLOAT_BRANCH_UNLESS;
}

static bool uses_label(const machine_instruction *at) {
    switch (at->operation) {
    case MACHINE_JUMP:
    case MACHINE_CHECKED_ADD:
    case MACHINE_CHECKED_SUBTRACT:
    case MACHINE_CHECKED_MULTIPLY:
    case MACHINE_DETOUR:
        return true;
    case MACHINE_CALL:
    case MACHINE_TAIL_CALL:
        return at->a == NO_MACHINE_REGISTER;
    default:
        return is_branch(at);
    }
}

/* A detour that always leaves is the last of its fragment, and has a LEAVE after it for this. */
static bool goes_on(const machine_instruction *at) {
    return at->operation != MACHINE_JUMP && at->operation != MACHINE_JUMP_TO &&
           at->operation != MACHINE_RETURN && at->operation != MACHINE_TAIL_CALL &&
           at->operation != MACHINE_LEAVE && at->operation != MACHINE_DATA;
}

static void concatenate(sequence *self, const listing *in) {
    for (size_t where = 0; where < SECTION_COUNT; where++) {
        for (const fragment *part = in->first[where]; part != NULL; part = part->next) {
            for (const listed_instruction *each = part->first; each != NULL; each = each->next) {
                if (defines_label(&each->instruction)) {
                    self->places[each->instruction.label] = self->count;
                }
                self->is_last[self->count] = each->next == NULL;
                self->items[self->count++] = each->instruction;
            }
        }
    }
}

/* Every loop has a poll, so jumps never go round in a circle. */
static machine_label final_target(const sequence *self, machine_label label) {
    size_t at = self->places[label];
    while (self->items[at].operation == MACHINE_LABEL) {
        at++;
    }
    return self->items[at].operation == MACHINE_JUMP ? final_target(self, self->items[at].label)
                                                     : label;
}

/* Follows control from the public labels, threading each jump that it meets. */
static void find_used_labels(sequence *self, const listing *in, const bool *is_public,
                             bool *is_reached) {
    machine_label *pending = arena_take(in->memory, in->label_count * sizeof(machine_label));
    size_t count = 0;
    for (machine_label label = 0; label < in->label_count; label++) {
        self->is_used[label] = is_public[label];
        if (is_public[label]) {
            pending[count++] = label;
        }
    }
    while (count > 0) {
        bool more = true;
        for (size_t i = self->places[pending[--count]]; more && !is_reached[i]; i++) {
            machine_instruction *at = &self->items[i];
            is_reached[i] = true;
            if (uses_label(at)) {
                at->label = final_target(self, at->label);
                if (!self->is_used[at->label]) {
                    self->is_used[at->label] = true;
                    pending[count++] = at->label;
                }
            }
            more = goes_on(at);
            if (more && self->is_last[i]) {
                give_up(in->memory);
            }
        }
    }
}

static void invert(machine_instruction *branch) {
    if (branch->operation == MACHINE_FLOAT_BRANCH_IF) {
        branch->operation = MACHINE_FLOAT_BRANCH_UNLESS;
    } else if (branch->operation == MACHINE_FLOAT_BRANCH_UNLESS) {
        branch->operation = MACHINE_FLOAT_BRANCH_IF;
    } else {
        branch->relation = (uint8_t)opposite_relation(branch->relation);
    }
}

/* Shortens the `count` instructions that come before a label, and gives their new count. */
static size_t fall_into(machine_instruction *items, size_t count, machine_label label) {
    if (count == 0 || items[count - 1].operation != MACHINE_JUMP) {
        return count;
    }
    if (items[count - 1].label == label) {
        return count - 1;
    }
    if (count > 1 && is_branch(&items[count - 2]) && items[count - 2].label == label) {
        invert(&items[count - 2]);
        items[count - 2].label = items[count - 1].label;
        return count - 1;
    }
    return count;
}

/* A loop ends with its poll, which is a branch out of it, and then a jump back. Exchanging their
 * targets leaves the usual path with just one of the two. */
static void branch_back(machine_instruction *poll, machine_instruction *jump) {
    const machine_label out_of_loop = poll->label;
    invert(poll);
    poll->label = jump->label;
    jump->label = out_of_loop;
}

machine_program lay_out(const listing *in, const bool *is_public) {
    sequence self = {.items = arena_take(in->memory, in->count * sizeof(machine_instruction)),
                     .places = arena_take(in->memory, in->label_count * sizeof(size_t)),
                     .is_last = arena_take(in->memory, in->count * sizeof(bool)),
                     .is_used = arena_take(in->memory, in->label_count * sizeof(bool))};
    bool *is_reached = arena_take(in->memory, in->count * sizeof(bool));
    concatenate(&self, in);
    find_used_labels(&self, in, is_public, is_reached);
    size_t kept = 0;
    for (size_t i = 0; i < self.count; i++) {
        const machine_instruction each = self.items[i];
        if (is_reached[i] && (!defines_label(&each) || self.is_used[each.label])) {
            kept = each.operation == MACHINE_LABEL ? fall_into(self.items, kept, each.label) : kept;
            self.items[kept++] = each;
            if (each.operation == MACHINE_JUMP && self.places[each.label] < i &&
                is_branch(&self.items[kept - 2])) {
                branch_back(&self.items[kept - 2], &self.items[kept - 1]);
            }
        }
    }
    return (machine_program){self.items, kept, in->label_count};
}

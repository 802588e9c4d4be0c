/* Builds sets of characters, and tests for membership. */
#include "runtime/regex/set.h"

#include "runtime/text/case.h"

#include <stdlib.h>

typedef struct {
    uint32_t first, last;
} code_range;

enum { LONG_S = 0x17f, KELVIN_SIGN = 0x212a };

/* The characters that are neither the upper nor the lower case of what they fold to. */
static const struct {
    uint16_t variant, folded;
} irregular_cases[] = {{0xb5, 0x3bc},    {0x17f, 0x73},    {0x1c5, 0x1c6},  {0x1c8, 0x1c9},
                       {0x1cb, 0x1cc},   {0x1f2, 0x1f3},   {0x345, 0x3b9},  {0x3c2, 0x3c3},
                       {0x3d0, 0x3b2},   {0x3d1, 0x3b8},   {0x3d5, 0x3c6},  {0x3d6, 0x3c0},
                       {0x3f0, 0x3ba},   {0x3f1, 0x3c1},   {0x3f4, 0x3b8},  {0x3f5, 0x3b5},
                       {0x1c80, 0x432},  {0x1c81, 0x434},  {0x1c82, 0x43e}, {0x1c83, 0x441},
                       {0x1c84, 0x442},  {0x1c85, 0x442},  {0x1c86, 0x44a}, {0x1c87, 0x463},
                       {0x1c88, 0xa64b}, {0x1e9b, 0x1e61}, {0x1e9e, 0xdf},  {0x1fbe, 0x3b9},
                       {0x2126, 0x3c9},  {0x212a, 0x6b},   {0x212b, 0xe5}};

static uint64_t bit_for(uint32_t c) {
    return UINT64_C(1) << (c % 64);
}

character_set *make_character_set(context *cx, set_kind kind) {
    character_set *made = allocate(cx, sizeof *made);
    if (made != NULL) {
        made->kind = kind;
        made->ascii[0] = made->ascii[1] = kind == SET_INTERSECTION ? UINT64_MAX : 0;
    }
    return made;
}

bool add_to_leaf(context *cx, character_set *leaf, uint32_t first, uint32_t last) {
    for (uint32_t word = first / 64; word < COUNT_OF(leaf->ascii) && word <= last / 64; word++) {
        const uint64_t from_first = word == first / 64 ? ~(bit_for(first) - 1) : UINT64_MAX;
        const uint64_t up_to_last = word == last / 64 ? bit_for(last) * 2 - 1 : UINT64_MAX;
        leaf->ascii[word] |= from_first & up_to_last;
    }
    const code_range added = {first, last};
    return last < ASCII_COUNT || buffer_append(cx, &leaf->ranges, &added, sizeof added);
}

void add_class_to_leaf(character_set *leaf, const character_class *members) {
    leaf->members = *members;
    for (uint32_t c = 0; c < ASCII_COUNT; c++) {
        leaf->ascii[c / 64] |= class_has(members, c) ? bit_for(c) : 0;
    }
}

static int compare_ranges(const void *a, const void *b) {
    return (int)((const code_range *)a)->first - (int)((const code_range *)b)->first;
}

/* Sorts the ranges, and joins those that overlap. */
static void order_ranges(byte_buffer *buffer) {
    code_range *ranges = (void *)buffer->bytes;
    const size_t count = buffer->size / sizeof *ranges;
    if (count < 2) {
        return;
    }
    qsort(ranges, count, sizeof *ranges, compare_ranges);
    size_t kept = 0;
    for (size_t i = 1; i < count; i++) {
        if (ranges[i].first > ranges[kept].last) {
            ranges[++kept] = ranges[i];
        } else if (ranges[i].last > ranges[kept].last) {
            ranges[kept].last = ranges[i].last;
        }
    }
    buffer->size = (kept + 1) * sizeof *ranges;
}

static bool leaf_has_exactly(const character_set *leaf, uint32_t c) {
    if (c < ASCII_COUNT) {
        return set_has(leaf, c);
    }
    const code_range *ranges = (const void *)leaf->ranges.bytes;
    for (size_t low = 0, high = leaf->ranges.size / sizeof *ranges; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (c < ranges[middle].first) {
            high = middle;
        } else if (c > ranges[middle].last) {
            low = middle + 1;
        } else {
            return true;
        }
    }
    return class_has(&leaf->members, c);
}

void finish_leaf(character_set *leaf, case_rule rule) {
    order_ranges(&leaf->ranges);
    leaf->ignores_case = rule == IGNORE_CASE;
    if (leaf->ignores_case) {
        /* Only these two fold into ASCII. */
        leaf->ascii[1] |= (leaf_has_exactly(leaf, LONG_S) ? bit_for('S') : 0) |
                          (leaf_has_exactly(leaf, KELVIN_SIGN) ? bit_for('K') : 0);
    }
    if (rule != MATCH_CASE) {
        const uint64_t capitals = bit_for('Z') * 2 - bit_for('A');
        const uint64_t letters = (leaf->ascii[1] | leaf->ascii[1] >> ('a' - 'A')) & capitals;
        leaf->ascii[1] |= letters | letters << ('a' - 'A');
    }
}

void add_set_operand(character_set *self, character_set *operand) {
    operand->parent = self;
    operand->next_operand = self->first_operand;
    self->first_operand = operand;
    for (size_t i = 0; i < COUNT_OF(self->ascii); i++) {
        self->ascii[i] = self->kind == SET_UNION          ? self->ascii[i] | operand->ascii[i]
                         : self->kind == SET_INTERSECTION ? self->ascii[i] & operand->ascii[i]
                                                          : ~operand->ascii[i];
    }
}

static bool leaf_has_any_case(const character_set *leaf, uint32_t c) {
    const uint32_t folded = character_in_case(c, CASE_FOLDED);
    const uint32_t cases[] = {c, folded, character_in_case(folded, CASE_UPPER),
                              character_in_case(folded, CASE_LOWER)};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (leaf_has_exactly(leaf, cases[i]) && are_same_characters(c, cases[i], IGNORE_CASE)) {
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(irregular_cases); i++) {
        if (irregular_cases[i].folded == folded &&
            leaf_has_exactly(leaf, irregular_cases[i].variant)) {
            return true;
        }
    }
    return false;
}

/* It walks the formula by its links, since a matcher may run with little C stack. */
bool set_has_wide(const character_set *self, uint32_t c) {
    for (const character_set *part = self;; part = part->next_operand) {
        while (part->first_operand != NULL) {
            part = part->first_operand;
        }
        bool has = part->ignores_case ? leaf_has_any_case(part, c)
                                      : part->kind == SET_INTERSECTION || leaf_has_exactly(part, c);
        /* Climb for as long as this operand settles its parent's answer. */
        while (part != self &&
               (part->next_operand == NULL || has == (part->parent->kind == SET_UNION))) {
            part = part->parent;
            has = has != (part->kind == SET_COMPLEMENT);
        }
        if (part == self) {
            return has;
        }
    }
}

bool are_same_characters(uint32_t a, uint32_t b, case_rule rule) {
    const bool folds = rule == IGNORE_CASE || (rule == IGNORE_ASCII_CASE && (a | b) < ASCII_COUNT);
    return a == b ||
           (folds && character_in_case(a, CASE_FOLDED) == character_in_case(b, CASE_FOLDED));
}

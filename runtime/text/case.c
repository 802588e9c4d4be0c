/* Case mappings, through libunistring. */
#include "runtime/text/case.h"

#include "runtime/value/buffer.h"
#include "runtime/value/work.h"

#include <stdlib.h>
#include <unicase.h>
#include <unictype.h>

enum {
    LONGEST_MAPPING = 3,
    RUN_LENGTH = 128, /* the characters that libunistring is given at once */
    MAPPED_RUN_LENGTH = RUN_LENGTH * LONGEST_MAPPING + 1,
    CAPITAL_I_WITH_DOT = 0x130,
    CAPITAL_SIGMA = 0x3a3,
    FINAL_SIGMA = 0x3c2,
    SMALL_SIGMA = 0x3c3
};

static uint32_t fold_character(uint32_t c) {
    uint32_t full[LONGEST_MAPPING + 1];
    size_t length = COUNT_OF(full);
    if (u32_casefold(&c, 1, NULL, NULL, full, &length) == full && length == 1) {
        return full[0];
    }
    /* Where the full folding is longer, the simple one is the lower case, but for one letter. */
    return c == CAPITAL_I_WITH_DOT ? c : uc_tolower(c);
}

uint32_t character_in_case(uint32_t c, letter_case wanted) {
    if (LIKELY(c < 0x80)) {
        const uint32_t first_changed = wanted == CASE_UPPER ? 'a' : 'A';
        return c - first_changed <= 'z' - 'a' ? c ^ ('a' ^ 'A') : c;
    }
    if (wanted == CASE_UPPER) {
        return uc_toupper(c);
    }
    return wanted == CASE_LOWER ? uc_tolower(c) : fold_character(c);
}

/* A string on its way into another case. Another thread may change it meanwhile. */
typedef struct {
    context *cx;
    const uint32_t *characters;
    size_t length;
    letter_case wanted;
} mapping;

/* Whether the next character on one side of `index` that is not case-ignorable is cased: #t, #f or
 * FAILED. A sigma is not case-ignorable, so a string's searches pass each character twice at most.
 */
static value has_cased_neighbour(const mapping *self, size_t index, bool after) {
    const size_t count = after ? self->length - 1 - index : index;
    for (size_t distance = 1; distance <= count; distance++) {
        const uint32_t c = self->characters[after ? index + distance : index - distance];
        if (!uc_is_property_case_ignorable(c)) {
            return make_boolean(uc_is_property_cased(c));
        }
        if (!safepoint(self->cx)) {
            return FAILED;
        }
    }
    return FALSE_VALUE;
}

/* By Unicode's Final_Sigma rule, the only one that looks at other characters whatever the language.
 * libunistring's own form of it does not look past an apostrophe. */
static bool lower_sigma(const mapping *self, size_t index, uint32_t *out) {
    const value before = has_cased_neighbour(self, index, false);
    const value after = before == TRUE_VALUE ? has_cased_neighbour(self, index, true) : before;
    *out = before == TRUE_VALUE && after == FALSE_VALUE ? FINAL_SIGMA : SMALL_SIGMA;
    return after != FAILED;
}

/* Maps up to RUN_LENGTH characters from `start`, and gives how many they became; zero on failure.
 */
static size_t map_run(const mapping *self, size_t start, size_t count,
                      uint32_t out[MAPPED_RUN_LENGTH]) {
    uint32_t run[RUN_LENGTH];
    for (size_t i = 0; i < count; i++) {
        run[i] = self->characters[start + i];
        if (run[i] == CAPITAL_SIGMA && self->wanted == CASE_LOWER &&
            !lower_sigma(self, start + i, &run[i])) {
            return 0;
        }
    }
    size_t mapped_count = MAPPED_RUN_LENGTH;
    uint32_t *mapped =
        (self->wanted == CASE_UPPER   ? u32_toupper
         : self->wanted == CASE_LOWER ? u32_tolower
                                      : u32_casefold)(run, count, NULL, NULL, out, &mapped_count);
    if (mapped != out) {
        free(mapped);
        out_of_memory(self->cx);
        return 0;
    }
    return mapped_count;
}

static value map_fully(const mapping *self) {
    byte_buffer text = {0};
    for (size_t start = 0; start < self->length; start += RUN_LENGTH) {
        const size_t left = self->length - start;
        uint32_t mapped[MAPPED_RUN_LENGTH];
        const size_t count = map_run(self, start, left < RUN_LENGTH ? left : RUN_LENGTH, mapped);
        if (count == 0) {
            return FAILED;
        }
        if (self->length <= RUN_LENGTH) {
            return make_string(self->cx, mapped, count);
        }
        if (!safepoint(self->cx) ||
            !buffer_append(self->cx, &text, mapped, count * sizeof *mapped)) {
            return FAILED;
        }
    }
    return make_string(self->cx, (const void *)text.bytes, text.size / sizeof(uint32_t));
}

/* #t, #f or FAILED. */
static value is_ascii(const mapping *self) {
    uint32_t all = 0;
    slices each = slices_of(self->length);
    while (all < 0x80 && next_slice(self->cx, &each)) {
        for (size_t i = each.start; i < each.end; i++) {
            all |= self->characters[i];
        }
    }
    return each.interrupted ? FAILED : make_boolean(all < 0x80);
}

static value map_ascii(const mapping *self) {
    const uint32_t first = self->wanted == CASE_UPPER ? 'a' : 'A';
    string *mapped = allocate_string(self->cx, self->length);
    slices each = slices_of(mapped != NULL ? self->length : 0);
    while (next_slice(self->cx, &each)) {
        for (size_t i = each.start; i < each.end; i++) {
            const uint32_t c = self->characters[i];
            mapped->characters[i] = c - first < 26 ? c ^ ('a' - 'A') : c;
        }
    }
    return each.interrupted ? FAILED : object_value(mapped);
}

value string_in_case(context *cx, const uint32_t *characters, size_t length, letter_case wanted) {
    const mapping work = {cx, characters, length, wanted};
    const value ascii = is_ascii(&work);
    return ascii == TRUE_VALUE ? map_ascii(&work) : ascii == FAILED ? FAILED : map_fully(&work);
}

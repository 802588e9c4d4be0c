/* Finds one string in another, in linear time: SRFI 152's prefixes, suffixes and substrings. */
#include "runtime/primitives/string-part.h"

typedef enum { FROM_LEFT = 1, FROM_RIGHT = -1 } direction;

/* Part of a string, as seen from one of its ends. */
typedef struct {
    const uint32_t *characters;
    range part;
    direction from;
} view;

static uint32_t view_ref(const view *self, size_t index) {
    return self->characters[self->from == FROM_LEFT ? self->part.start + index
                                                    : self->part.end - 1 - index];
}

/* Reads `string1 string2 [start1 end1 start2 end2]`. */
static bool two_views(context *cx, const value *args, size_t count, direction from, view views[2]) {
    for (size_t i = 0; i < 2; i++) {
        if (!string_part(cx, args + i, count - i, 2 + i, &views[i].part)) {
            return false;
        }
        views[i].characters = as_string(args[i])->characters;
        views[i].from = from;
    }
    return true;
}

/* A fixnum, or FAILED. */
static value common_length(context *cx, const view views[2]) {
    size_t length = 0;
    for (; length < range_size(views[0].part) && length < range_size(views[1].part) &&
           view_ref(&views[0], length) == view_ref(&views[1], length);
         length++) {
        if (!count_step(cx, length)) {
            return FAILED;
        }
    }
    return make_fixnum((intptr_t)length);
}

static value affix_length(context *cx, const value *args, size_t count, direction from) {
    view views[2];
    return two_views(cx, args, count, from, views) ? common_length(cx, views) : FAILED;
}

static value is_affix(context *cx, const value *args, size_t count, direction from) {
    view views[2];
    const value length =
        two_views(cx, args, count, from, views) ? common_length(cx, views) : FAILED;
    return length != FAILED ? make_boolean((size_t)fixnum_of(length) == range_size(views[0].part))
                            : FAILED;
}

LIGHT_PRIMITIVE(string_prefix_length,
                "(string-prefix-length string1 string2 [start1 end1 start2 end2])",
                "The length of the longest prefix that the two share.") {
    return affix_length(cx, args, count, FROM_LEFT);
}

LIGHT_PRIMITIVE(string_suffix_length,
                "(string-suffix-length string1 string2 [start1 end1 start2 end2])",
                "The length of the longest suffix that the two share.") {
    return affix_length(cx, args, count, FROM_RIGHT);
}

LIGHT_PRIMITIVE(is_string_prefix, "(string-prefix? prefix string [start1 end1 start2 end2])",
                "Whether the string begins with the prefix.") {
    return is_affix(cx, args, count, FROM_LEFT);
}

LIGHT_PRIMITIVE(is_string_suffix, "(string-suffix? suffix string [start1 end1 start2 end2])",
                "Whether the string ends with the suffix.") {
    return is_affix(cx, args, count, FROM_RIGHT);
}

/* A step of Knuth, Morris and Pratt's search: updates how much of the pattern is matched, after
 * `c`. borders[i] is the most that is still matched when a match of i + 1 characters fails. It is
 * never more than i, whatever a racing thread does to the pattern. One step may go back through all
 * of them. False means an interrupt. */
static inline bool extend_match(context *cx, const view *pattern, const size_t *borders,
                                size_t *matched, uint32_t c) {
    while (safepoint(cx)) {
        const bool extends = view_ref(pattern, *matched) == c;
        if (extends || *matched == 0) {
            *matched += extends;
            return true;
        }
        *matched = borders[*matched - 1];
    }
    return false;
}

static value search(context *cx, const value *args, size_t count, direction from) {
    view views[2];
    if (!two_views(cx, args, count, from, views)) {
        return FAILED;
    }
    const view *text = &views[0];
    const view *pattern = &views[1];
    const size_t length = range_size(pattern->part);
    if (length > range_size(text->part)) {
        return FALSE_VALUE;
    }
    size_t *borders = allocate_bytes(cx, array_size(sizeof *borders, length, sizeof *borders));
    if (borders == NULL) {
        return FAILED;
    }
    borders[0] = 0;
    for (size_t i = 1; i < length; i++) {
        borders[i] = borders[i - 1];
        if (!extend_match(cx, pattern, borders, &borders[i], view_ref(pattern, i))) {
            return FAILED;
        }
    }
    size_t seen = 0;
    for (size_t matched = 0; matched < length; seen++) {
        if (seen == range_size(text->part)) {
            return FALSE_VALUE;
        }
        if (!extend_match(cx, pattern, borders, &matched, view_ref(text, seen))) {
            return FAILED;
        }
    }
    return make_fixnum(
        (intptr_t)(from == FROM_LEFT ? text->part.start + seen - length : text->part.end - seen));
}

LIGHT_PRIMITIVE(string_contains, "(string-contains string pattern [start1 end1 start2 end2])",
                "The index of the first place where the pattern occurs in the string, or #f.") {
    return search(cx, args, count, FROM_LEFT);
}

LIGHT_PRIMITIVE(string_contains_right,
                "(string-contains-right string pattern [start1 end1 start2 end2])",
                "The index of the last place where the pattern occurs in the string, or #f.") {
    return search(cx, args, count, FROM_RIGHT);
}

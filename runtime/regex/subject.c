/* Finds the boundaries of lines, words and grapheme clusters. */
#include "runtime/regex/subject.h"

#include <unictype.h>
#include <unigbrk.h>
#include <unistring/version.h>

/* ---- Grapheme clusters, by the rules of Unicode's annex 29 ---- */

static bool is_pictograph(uint32_t c) {
#if _LIBUNISTRING_VERSION >= 0x010000
    return uc_is_property_extended_pictographic(c);
#else
    return uc_is_general_category_withtable(c, UC_CATEGORY_MASK_So);
#endif
}

static int grapheme_property(uint32_t c) {
    return c == NO_CHARACTER ? GBP_CONTROL : uc_graphemeclusterbreak_property(c);
}

static int property_before(const subject *text, text_index at) {
    return grapheme_property(character_beside(text, at, true));
}

static bool follows_pictograph(subject *text, text_index at) {
    while (property_before(text, at) == GBP_EXTEND && may_go_on(text)) {
        at--;
    }
    return at > 0 && is_pictograph(character_beside(text, at, true));
}

/* Regional indicators pair off into flags from the start of their run. The run is remembered, or a
 * long one would be read again at each of its places. */
static bool follows_half_a_flag(subject *text, text_index at) {
    text_span *known = &text->indicators;
    text_index start = at;
    for (text_index read = 1; property_before(text, start) == GBP_RI && may_go_on(text); read++) {
        text->look_back = read > text->look_back ? read : text->look_back;
        start = known->start < start && start <= known->end ? known->start : start - 1;
    }
    if (start != known->start || at > known->end) {
        *known = (text_span){start, at};
    }
    return (at - start) % 2 != 0;
}

static bool is_control(int property) {
    return property == GBP_CR || property == GBP_LF || property == GBP_CONTROL;
}

static bool continues_syllable(int before, int after) {
    if (before == GBP_L) {
        return after == GBP_L || after == GBP_V || after == GBP_LV || after == GBP_LVT;
    }
    if (before == GBP_LV || before == GBP_V) {
        return after == GBP_V || after == GBP_T;
    }
    return (before == GBP_LVT || before == GBP_T) && after == GBP_T;
}

static bool is_within_grapheme(subject *text, text_index at) {
    const uint32_t next = character_beside(text, at, false);
    const int before = property_before(text, at), after = grapheme_property(next);
    if (is_control(before) || is_control(after)) {
        return before == GBP_CR && after == GBP_LF;
    }
    return after == GBP_EXTEND || after == GBP_ZWJ || after == GBP_SPACINGMARK ||
           before == GBP_PREPEND || continues_syllable(before, after) ||
           (before == GBP_ZWJ && is_pictograph(next) && follows_pictograph(text, at - 1)) ||
           (before == GBP_RI && after == GBP_RI && follows_half_a_flag(text, at));
}

/* ---- All boundaries ---- */

static bool is_word_character(uint32_t c) {
    if (c < 0x80 || c == NO_CHARACTER) {
        return is_ascii_word_character(c);
    }
    return uc_is_property_alphabetic(c) || uc_is_general_category_withtable(c, UC_CATEGORY_MASK_Nd);
}

static boundaries word_boundary(bool word_before, bool word_after) {
    return word_before == word_after ? NO_WORD_BOUNDARY : word_after ? WORD_START : WORD_END;
}

static bool ends_line(uint32_t c) {
    return c == '\n' || c == '\r' || c == NO_CHARACTER;
}

static boundaries classify(uint32_t before, uint32_t after, bool within_grapheme,
                           boundaries wanted) {
    boundaries found = (before == NO_CHARACTER ? TEXT_START : GRAPHEME_END) |
                       (after == NO_CHARACTER ? TEXT_END : GRAPHEME_START);
    if (within_grapheme) {
        found = WITHIN_GRAPHEME;
    }
    if (before != '\r' || after != '\n') {
        found |= (ends_line(before) ? LINE_START : 0) | (ends_line(after) ? LINE_END : 0);
    }
    if ((wanted & WORD_BOUNDARIES) != 0) {
        found |= word_boundary(is_word_character(before), is_word_character(after));
    }
    found |= word_boundary(is_ascii_word_character(before), is_ascii_word_character(after))
             << ASCII_WORD_SHIFT;
    return found & wanted;
}

boundaries boundaries_at(subject *text, text_index at, boundaries wanted) {
    if (wanted == 0) {
        return 0;
    }
    return classify(character_beside(text, at, true), character_beside(text, at, false),
                    (wanted & GRAPHEME_BOUNDARIES) != 0 && is_within_grapheme(text, at), wanted);
}

boundaries boundaries_between(neighbour before, neighbour after, boundaries wanted) {
    static const uint32_t examples[NEIGHBOUR_COUNT] = {[BESIDE_OTHER] = ' ',
                                                       [BESIDE_WORD] = 'a',
                                                       [BESIDE_NEWLINE] = '\n',
                                                       [BESIDE_RETURN] = '\r',
                                                       [BESIDE_NOTHING] = NO_CHARACTER};
    return classify(examples[before], examples[after],
                    before == BESIDE_RETURN && after == BESIDE_NEWLINE, wanted);
}

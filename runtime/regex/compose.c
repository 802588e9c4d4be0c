/* Builds the trees for words, graphemes and the like out of simpler nodes. */
#include "runtime/regex/compose.h"

sre_node *sre_around(sre_parser *self, sre_kind kind, uint32_t variant, sre_node *child) {
    return child != NULL ? add_sre_child(make_sre_node(self->cx, kind, 0, variant), child) : NULL;
}

sre_node *sre_sequence(sre_parser *self, sre_node *first, sre_node *second) {
    return second != NULL ? add_sre_child(sre_around(self, SRE_SEQUENCE, 0, first), second) : NULL;
}

sre_node *sre_complement(sre_parser *self, sre_node *set) {
    return combine_sets(self->cx, SET_COMPLEMENT, sre_around(self, SRE_SEQUENCE, 0, set));
}

sre_node *sre_within(sre_parser *self, const named_set *bound, sre_node *set) {
    return set != NULL ? combine_sets(self->cx, SET_INTERSECTION,
                                      sre_sequence(self, set, parse_named_set(self, bound)))
                       : NULL;
}

sre_node *sre_boundary(sre_parser *self, boundaries which) {
    const bool is_ascii = (self->options & WITH_ASCII) != 0;
    if (is_ascii && (which & GRAPHEME_BOUNDARIES) != 0) {
        return make_sre_node(self->cx, SRE_SEQUENCE, 0, 0);
    }
    const int shift = is_ascii && (which & WORD_BOUNDARIES) != 0 ? ASCII_WORD_SHIFT : 0;
    return make_sre_node(self->cx, SRE_BOUNDARY, which << shift, 0);
}

sre_node *sre_as_word(sre_parser *self, sre_node *body) {
    sre_node *begun =
        body != NULL ? sre_sequence(self, sre_boundary(self, WORD_START), body) : NULL;
    return begun != NULL ? add_sre_child(begun, sre_boundary(self, WORD_END)) : NULL;
}

sre_node *sre_word_of(sre_parser *self, sre_node *set) {
    return sre_as_word(self, make_repeat_node(self->cx, set, 1, UNBOUNDED, 0));
}

/* (: (* any within-grapheme) any eog) */
sre_node *sre_grapheme(sre_parser *self) {
    sre_node *last = parse_named_set(self, &any_character);
    if (last == NULL || (self->options & WITH_ASCII) != 0) {
        return last;
    }
    sre_node *inner = sre_around(self, SRE_SEQUENCE, 0, make_set_node(self->cx, last->set));
    inner = inner != NULL ? add_sre_child(inner, sre_boundary(self, WITHIN_GRAPHEME)) : NULL;
    sre_node *all = sre_sequence(self, make_repeat_node(self->cx, inner, 0, UNBOUNDED, 0), last);
    return all != NULL ? add_sre_child(all, sre_boundary(self, GRAPHEME_END)) : NULL;
}

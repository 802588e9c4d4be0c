/* Parses the leaves of an SRE: characters, strings and sets. */
#include "runtime/regex/parser.h"

#include "runtime/value/condition.h"
#include "runtime/value/pair.h"
#include "runtime/value/record.h"
#include "runtime/value/string.h"

sre_node *refuse_sre(sre_parser *self, const char *wanted, value got) {
    wrong_type(self->cx, wanted, got);
    return NULL;
}

bool read_sre_part(sre_parser *self) {
    if (++self->parts_read > LARGEST_SRE) {
        fail(self->cx, ERROR_LIMIT, NIL, "the SRE has more than %d parts", LARGEST_SRE);
        return false;
    }
    return safepoint(self->cx);
}

case_rule case_rule_in_force(const sre_parser *self) {
    if ((self->options & WITH_NO_CASE) == 0) {
        return MATCH_CASE;
    }
    return (self->options & WITH_ASCII) != 0 ? IGNORE_ASCII_CASE : IGNORE_CASE;
}

/* These two pass on a failure, which is a NULL leaf. */
static character_set *with_range(sre_parser *self, character_set *leaf, uint32_t first,
                                 uint32_t last) {
    return leaf != NULL && add_to_leaf(self->cx, leaf, first, last) ? leaf : NULL;
}

static sre_node *leaf_node(sre_parser *self, character_set *leaf) {
    if (leaf != NULL) {
        finish_leaf(leaf, case_rule_in_force(self));
    }
    return make_set_node(self->cx, leaf);
}

sre_node *parse_character(sre_parser *self, uint32_t c) {
    if (case_rule_in_force(self) == MATCH_CASE) {
        return make_sre_node(self->cx, SRE_CHARACTER, c, 0);
    }
    return leaf_node(self, with_range(self, make_character_set(self->cx, SET_LEAF), c, c));
}

sre_node *parse_literal(sre_parser *self, value text) {
    const string *literal = as_string(text);
    if (literal->length == 1) {
        return parse_character(self, literal->characters[0]);
    }
    sre_node *sequence = make_sre_node(self->cx, SRE_SEQUENCE, 0, 0);
    for (size_t i = 0; sequence != NULL && i < literal->length; i++) {
        sequence = read_sre_part(self)
                       ? add_sre_child(sequence, parse_character(self, literal->characters[i]))
                       : NULL;
    }
    return sequence;
}

sre_node *parse_named_set(sre_parser *self, const named_set *which) {
    return make_set_node(self->cx,
                         make_named_set(self->cx, which, (self->options & WITH_ASCII) != 0,
                                        (self->options & WITH_NO_CASE) != 0));
}

sre_node *parse_listed_set(sre_parser *self, value text) {
    if (!is_string(text)) {
        return refuse_sre(self, "a string of a set's characters", text);
    }
    character_set *leaf = make_character_set(self->cx, SET_LEAF);
    for (size_t i = 0; leaf != NULL && i < as_string(text)->length; i++) {
        const uint32_t c = as_string(text)->characters[i];
        leaf = read_sre_part(self) ? with_range(self, leaf, c, c) : NULL;
    }
    return leaf_node(self, leaf);
}

sre_node *parse_ranges(sre_parser *self, value form, const value *ends, size_t count) {
    character_set *leaf = make_character_set(self->cx, SET_LEAF);
    uint32_t first = NO_CHARACTER; /* of a range whose last is still to come */
    for (size_t i = 0; leaf != NULL && i < count; i++) {
        if (!read_sre_part(self)) {
            return NULL;
        }
        if (!is_character(ends[i]) && !is_string(ends[i])) {
            return refuse_sre(self, "a character or a string in a range", ends[i]);
        }
        const size_t length = is_string(ends[i]) ? as_string(ends[i])->length : 1;
        for (size_t j = 0; leaf != NULL && j < length; j++) {
            const uint32_t c =
                is_string(ends[i]) ? as_string(ends[i])->characters[j] : character_of(ends[i]);
            if (first == NO_CHARACTER) {
                first = c;
            } else if (first > c) {
                return refuse_sre(self, "ranges that go from low to high", form);
            } else {
                leaf = read_sre_part(self) ? with_range(self, leaf, first, c) : NULL;
                first = NO_CHARACTER;
            }
        }
    }
    return leaf != NULL && first != NO_CHARACTER
               ? refuse_sre(self, "an even number of characters in ranges", form)
               : leaf_node(self, leaf);
}

static bool are_bounds(value first, value end) {
    return is_fixnum(first) && is_fixnum(end) && 0 <= fixnum_of(first) &&
           fixnum_of(first) < fixnum_of(end) && fixnum_of(end) <= LAST_CODE + 1;
}

/* lisp/srfi/14.sld says what the record holds. One from a damaged image may hold anything. */
sre_node *parse_char_set(sre_parser *self, value set) {
    const value bounds = slot_get(&as_record(set)->fields[0]);
    const character_class *members = standard_class(bounds);
    if (members == NULL && (!is_vector(bounds) || vector_length(bounds) % 2 != 0)) {
        return refuse_sre(self, "an undamaged set of characters", set);
    }
    character_set *leaf = make_character_set(self->cx, SET_LEAF);
    if (leaf != NULL && members != NULL) {
        add_class_to_leaf(leaf, members);
    }
    for (size_t i = 0; leaf != NULL && members == NULL && i < vector_length(bounds); i += 2) {
        const value first = vector_ref(bounds, i), end = vector_ref(bounds, i + 1);
        if (!are_bounds(first, end)) {
            return refuse_sre(self, "an undamaged set of characters", set);
        }
        leaf = read_sre_part(self) ? with_range(self, leaf, (uint32_t)fixnum_of(first),
                                                (uint32_t)fixnum_of(end) - 1)
                                   : NULL;
    }
    return leaf_node(self, leaf);
}

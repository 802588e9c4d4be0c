/* Parses each form of SRE into a tree. */
#include "runtime/regex/forms.h"

#include "runtime/regex/compose.h"
#include "runtime/value/condition.h"
#include "runtime/value/pair.h"
#include "runtime/value/record.h"
#include "runtime/value/recursion.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"

typedef struct form_syntax form_syntax;

/* A list that begins with a keyword, and a copy of the rest. */
typedef struct {
    value whole;
    const form_syntax *syntax;
    const value *operands;
    size_t count;
} sre_form;

struct form_syntax {
    sre_names names;
    sre_node *(*parse)(sre_parser *self, const sre_form *form);
    size_t required; /* operands */
    uint32_t variant;
    uint32_t least, most; /* of a repetition whose operands do not say */
};

/* ---- Operands ---- */

/* A node of that kind, whose children are the operands from `first` on. */
static sre_node *parse_children(sre_parser *self, sre_kind kind, const sre_form *form,
                                size_t first) {
    sre_node *parent = make_sre_node(self->cx, kind, 0, 0);
    for (size_t i = first; parent != NULL && i < form->count; i++) {
        parent = add_sre_child(parent, parse_sre(self, form->operands[i]));
    }
    return parent;
}

/* The operands from `first` on, one after another. */
static sre_node *parse_body(sre_parser *self, const sre_form *form, size_t first) {
    return form->count == first + 1 ? parse_sre(self, form->operands[first])
                                    : parse_children(self, SRE_SEQUENCE, form, first);
}

/* The union or the intersection of the operands from `first` up to `end`. */
static sre_node *parse_sets(sre_parser *self, set_kind kind, const sre_form *form, size_t first,
                            size_t end) {
    sre_node *sets = make_sre_node(self->cx, SRE_SEQUENCE, 0, 0);
    for (size_t i = first; sets != NULL && i < end; i++) {
        sre_node *set = parse_sre(self, form->operands[i]);
        if (set != NULL && !is_one_character(set)) {
            return refuse_sre(self, "an SRE for a set of characters", form->operands[i]);
        }
        sets = add_sre_child(sets, set);
    }
    return combine_sets(self->cx, kind, sets);
}

/* ---- Forms ---- */

static sre_node *parse_sequence(sre_parser *self, const sre_form *form) {
    return parse_body(self, form, 0);
}

static sre_node *parse_choice(sre_parser *self, const sre_form *form) {
    sre_node *choice = parse_children(self, SRE_CHOICE, form, 0);
    for (const sre_node *each = choice != NULL ? choice->first : NULL; each != NULL;
         each = each->next) {
        if (!is_one_character(each)) {
            return choice;
        }
    }
    return combine_sets(self->cx, SET_UNION, choice);
}

static bool parse_count(sre_parser *self, value count, uint32_t *out) {
    if (!is_fixnum(count) || fixnum_of(count) < 0) {
        refuse_sre(self, "a count of repetitions", count);
        return false;
    }
    /* One past the limit stands for any larger count, and is refused by the size that it gives. */
    *out = fixnum_of(count) > LARGEST_SRE ? LARGEST_SRE + 1 : (uint32_t)fixnum_of(count);
    return true;
}

static sre_node *parse_repeat(sre_parser *self, const sre_form *form) {
    const size_t counts = form->syntax->required;
    uint32_t least = form->syntax->least, most = form->syntax->most;
    if ((counts > 0 && !parse_count(self, form->operands[0], &least)) ||
        (counts > 1 && is_true(form->operands[1]) &&
         !parse_count(self, form->operands[1], &most))) {
        return NULL;
    }
    if (counts == 1 && most != UNBOUNDED) {
        most = least;
    }
    return least > most ? refuse_sre(self, "counts that go from low to high", form->whole)
                        : make_repeat_node(self->cx, parse_body(self, form, counts), least, most,
                                           form->syntax->variant);
}

static sre_node *parse_submatch(sre_parser *self, const sre_form *form) {
    const size_t names = form->syntax->required;
    if (names > 0 && !is_symbol(form->operands[0])) {
        return refuse_sre(self, "a symbol to name a submatch", form->operands[0]);
    }
    if ((self->options & WITH_NO_CAPTURE) != 0) {
        return parse_body(self, form, names);
    }
    const uint32_t number = (uint32_t)self->is_ended.size + 1;
    if (names > 0) {
        const value entry = cons(self->cx, form->operands[0], make_fixnum((intptr_t)number));
        self->names = cons(self->cx, entry, self->names);
    }
    if (self->names == FAILED || !buffer_append(self->cx, &self->is_ended, &(uint8_t){false}, 1)) {
        return NULL;
    }
    sre_node *submatch = sre_around(self, SRE_SUBMATCH, 0, parse_body(self, form, names));
    if (submatch != NULL) {
        submatch->operand = number;
        self->is_ended.bytes[number - 1] = true;
    }
    return submatch;
}

static bool is_ended_submatch(const sre_parser *self, value number) {
    return is_fixnum(number) && (size_t)fixnum_of(number) - 1 < self->is_ended.size &&
           self->is_ended.bytes[fixnum_of(number) - 1];
}

static sre_node *backref_to(sre_parser *self, value number) {
    return make_sre_node(self->cx, SRE_BACKREF, (uint32_t)fixnum_of(number),
                         case_rule_in_force(self));
}

static sre_node *parse_backref(sre_parser *self, const sre_form *form) {
    const value field = form->operands[0];
    if (form->count == 1 && is_ended_submatch(self, field)) {
        return backref_to(self, field);
    }
    sre_node *choice = make_sre_node(self->cx, SRE_CHOICE, 0, 0);
    for (value rest = self->names; choice != NULL && is_pair(rest); rest = cdr(rest)) {
        if (!read_sre_part(self)) {
            return NULL;
        }
        if (car(car(rest)) == field && is_ended_submatch(self, cdr(car(rest)))) {
            choice = add_sre_child(choice, backref_to(self, cdr(car(rest))));
        }
    }
    return choice != NULL && (choice->first == NULL || form->count != 1)
               ? refuse_sre(self, "a back reference to one earlier submatch", form->whole)
               : choice;
}

static sre_node *parse_look(sre_parser *self, const sre_form *form) {
    return sre_around(self, SRE_LOOK, form->syntax->variant, parse_body(self, form, 0));
}

static sre_node *parse_with_options(sre_parser *self, const sre_form *form, uint32_t options) {
    const uint32_t outer = self->options;
    self->options = options;
    sre_node *body = parse_body(self, form, 0);
    self->options = outer;
    return body;
}

static sre_node *parse_option_on(sre_parser *self, const sre_form *form) {
    return parse_with_options(self, form, self->options | form->syntax->variant);
}

static sre_node *parse_option_off(sre_parser *self, const sre_form *form) {
    return parse_with_options(self, form, self->options & ~form->syntax->variant);
}

static sre_node *parse_word(sre_parser *self, const sre_form *form) {
    return sre_as_word(self, parse_body(self, form, 0));
}

static sre_node *parse_word_of(sre_parser *self, const sre_form *form) {
    sre_node *allowed = parse_sets(self, SET_UNION, form, 0, form->count);
    return sre_word_of(self, sre_within(self, &word_character, allowed));
}

static sre_node *parse_set_of(sre_parser *self, const sre_form *form) {
    return form->count == 1 ? parse_listed_set(self, form->operands[0])
                            : refuse_sre(self, "one string of a set's characters", form->whole);
}

static sre_node *parse_range_form(sre_parser *self, const sre_form *form) {
    return parse_ranges(self, form->whole, form->operands, form->count);
}

static sre_node *parse_intersection(sre_parser *self, const sre_form *form) {
    return parse_sets(self, SET_INTERSECTION, form, 0, form->count);
}

static sre_node *parse_complement(sre_parser *self, const sre_form *form) {
    sre_node *excluded = parse_sets(self, SET_UNION, form, 0, form->count);
    return sre_within(self, &any_character, sre_complement(self, excluded));
}

static sre_node *parse_difference(sre_parser *self, const sre_form *form) {
    sre_node *base = parse_sets(self, SET_UNION, form, 0, 1);
    sre_node *excluded = base != NULL ? parse_sets(self, SET_UNION, form, 1, form->count) : NULL;
    return combine_sets(self->cx, SET_INTERSECTION,
                        sre_sequence(self, base, sre_complement(self, excluded)));
}

static const form_syntax forms[] = {
    {{":", "seq"}, .parse = parse_sequence},
    {{"or", "|"}, .parse = parse_choice},
    {{"$", "submatch"}, .parse = parse_submatch},
    {{"->", "=>", "submatch-named"}, parse_submatch, .required = 1},
    {{"*", "zero-or-more"}, parse_repeat, .most = UNBOUNDED},
    {{"+", "one-or-more"}, parse_repeat, .least = 1, .most = UNBOUNDED},
    {{"?", "optional"}, parse_repeat, .most = 1},
    {{"=", "exactly"}, parse_repeat, .required = 1},
    {{">=", "at-least"}, parse_repeat, .required = 1, .most = UNBOUNDED},
    {{"**", "repeated"}, parse_repeat, .required = 2, .most = UNBOUNDED},
    {{"/", "char-range"}, .parse = parse_range_form},
    {{"~", "complement"}, .parse = parse_complement},
    {{"-", "difference"}, parse_difference, .required = 1},
    {{"&", "and"}, .parse = parse_intersection},
    {{"char-set"}, .parse = parse_set_of},
    {{"??", "non-greedy-optional"}, parse_repeat, 0, REPEAT_NON_GREEDY, .most = 1},
    {{"*?", "non-greedy-zero-or-more"}, parse_repeat, 0, REPEAT_NON_GREEDY, .most = UNBOUNDED},
    {{"**?", "non-greedy-repeated"}, parse_repeat, 2, REPEAT_NON_GREEDY, .most = UNBOUNDED},
    {{"w/nocase"}, parse_option_on, .variant = WITH_NO_CASE},
    {{"w/case"}, parse_option_off, .variant = WITH_NO_CASE},
    {{"w/ascii"}, parse_option_on, .variant = WITH_ASCII},
    {{"w/unicode"}, parse_option_off, .variant = WITH_ASCII},
    {{"w/nocapture"}, parse_option_on, .variant = WITH_NO_CAPTURE},
    {{"word"}, .parse = parse_word},
    {{"word+"}, .parse = parse_word_of},
    {{"look-ahead"}, .parse = parse_look},
    {{"look-behind"}, parse_look, .variant = LOOK_BEHIND},
    {{"neg-look-ahead"}, parse_look, .variant = LOOK_NEGATED},
    {{"neg-look-behind"}, parse_look, .variant = LOOK_BEHIND | LOOK_NEGATED},
    {{"backref"}, parse_backref, .required = 1}};

static const form_syntax *find_form(value keyword) {
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (is_among_names(keyword, &forms[i].names)) {
            return &forms[i];
        }
    }
    return NULL;
}

static sre_node *parse_list(sre_parser *self, value list) {
    const value keyword = car(list);
    if (is_string(keyword) && cdr(list) == NIL) {
        return parse_listed_set(self, keyword);
    }
    const form_syntax *syntax = find_form(keyword);
    if (syntax == NULL) {
        return refuse_sre(self, "an SRE", list);
    }
    const value operands = vector_from_list(self->cx, cdr(list));
    if (operands == FAILED) {
        return is_error_of_kind(self->cx->condition, ERROR_TYPE)
                   ? refuse_sre(self, "an SRE that is a proper list", list)
                   : NULL;
    }
    const sre_form form = {list, syntax, as_vector(operands)->items, vector_length(operands)};
    return form.count >= syntax->required ? syntax->parse(self, &form)
                                          : refuse_sre(self, "an SRE with more operands", list);
}

static const struct {
    const char *name;
    boundaries which;
} assertions[] = {{"bos", TEXT_START},       {"eos", TEXT_END},       {"bol", LINE_START},
                  {"eol", LINE_END},         {"bow", WORD_START},     {"eow", WORD_END},
                  {"nwb", NO_WORD_BOUNDARY}, {"bog", GRAPHEME_START}, {"eog", GRAPHEME_END}};

static sre_node *parse_symbol(sre_parser *self, value name) {
    const named_set *set = find_named_set(name);
    if (set != NULL) {
        return parse_named_set(self, set);
    }
    for (size_t i = 0; i < COUNT_OF(assertions); i++) {
        if (is_symbol_named(name, assertions[i].name)) {
            return sre_boundary(self, assertions[i].which);
        }
    }
    if (is_symbol_named(name, "word")) {
        return sre_word_of(self, parse_named_set(self, &word_character));
    }
    return is_symbol_named(name, "grapheme") ? sre_grapheme(self)
                                             : refuse_sre(self, "an SRE", name);
}

static sre_node *parse_nested(sre_parser *self, value list) {
    if (self->depth == DEEPEST_SRE) {
        fail(self->cx, ERROR_LIMIT, NIL, "the SRE is circular, or nested more than %d deep",
             DEEPEST_SRE);
        return NULL;
    }
    self->depth++;
    sre_node *parsed = room_to_recurse(self->cx) ? parse_list(self, list) : NULL;
    self->depth--;
    if (parsed != NULL && parsed->size > LARGEST_SRE) {
        fail(self->cx, ERROR_LIMIT, LIST(self->cx, list),
             "expected at most %d parts once repetitions are written out, got", LARGEST_SRE);
        return NULL;
    }
    return parsed;
}

sre_node *parse_sre(sre_parser *self, value sre) {
    if (!read_sre_part(self)) {
        return NULL;
    }
    return is_pair(sre)                             ? parse_nested(self, sre)
           : is_string(sre)                         ? parse_literal(self, sre)
           : is_character(sre)                      ? parse_character(self, character_of(sre))
           : is_symbol(sre)                         ? parse_symbol(self, sre)
           : is_record_of(sre, self->char_set_type) ? parse_char_set(self, sre)
                                                    : refuse_sre(self, "an SRE", sre);
}

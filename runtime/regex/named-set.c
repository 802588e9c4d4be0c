/* What each named set of characters holds, in ASCII and in Unicode. */
#include "runtime/regex/named-set.h"

#include "runtime/value/symbol.h"

struct named_set {
    sre_names names;
    const char *ascii;       /* the first and the last character of each range; or NULL */
    character_class members; /* beyond ASCII, in a Unicode context */
    char also_in_unicode;    /* an ASCII character that only a Unicode context counts */
    bool is_one_case;
};

#define GRAPHIC_CATEGORIES (UC_CATEGORY_MASK_Nd | UC_CATEGORY_MASK_P | UC_CATEGORY_MASK_S)

static bool is_anything(ucs4_t c __attribute__((unused))) {
    return true;
}

static bool is_letter_or_space(ucs4_t c) {
    return uc_is_property_alphabetic(c) || uc_is_property_white_space(c);
}

const named_set any_character = {{"any"}, "\0\x7f", .members = {is_anything, 0}};

const named_set word_character = {.ascii = "09AZ__az",
                                  .members = {uc_is_property_alphabetic, UC_CATEGORY_MASK_Nd}};

static const named_set cased_character = {.ascii = "AZaz", .members = {uc_is_property_cased, 0}};

static const named_set named_sets[] = {
    {{"alphabetic", "alpha"}, "AZaz", .members = {uc_is_property_alphabetic, 0}},
    {{"numeric", "num", "digit"}, "09", .members = {NULL, UC_CATEGORY_MASK_Nd}},
    {{"alphanumeric", "alphanum", "alnum"},
     "09AZaz",
     .members = {uc_is_property_alphabetic, UC_CATEGORY_MASK_Nd}},
    {{"whitespace", "white", "space"},
     "\t\n\f\r  ",
     {uc_is_property_white_space, 0},
     .also_in_unicode = '\v'},
    {{"lower-case", "lower"}, "az", {uc_is_property_lowercase, 0}, .is_one_case = true},
    {{"upper-case", "upper"}, "AZ", {uc_is_property_uppercase, 0}, .is_one_case = true},
    {{"title-case", "title"}, NULL, {NULL, UC_CATEGORY_MASK_Lt}, .is_one_case = true},
    {{"punctuation", "punct"}, "!#%*,/:;?@[]__{{}}", .members = {NULL, UC_CATEGORY_MASK_P}},
    {{"symbol"}, "$$++<>^^``||~~", .members = {NULL, UC_CATEGORY_MASK_S}},
    {{"graphic", "graph"}, "!~", .members = {uc_is_property_alphabetic, GRAPHIC_CATEGORIES}},
    {{"printing", "print"},
     "\t\n\f\r ~",
     {is_letter_or_space, GRAPHIC_CATEGORIES},
     .also_in_unicode = '\v'},
    {{"control", "cntrl"}, "\0\x1f", {NULL, UC_CATEGORY_MASK_C}, .also_in_unicode = '\x7f'},
    {{"hex-digit", "xdigit"}, .ascii = "09AFaf"},
    {{"ascii"}, .ascii = "\0\x7f"},
    {{"nonl"}, "\0\t\v\f\x0e\x7f", .members = {is_anything, 0}}};

bool is_among_names(value v, const sre_names *names) {
    for (size_t i = 0; i < COUNT_OF(*names) && (*names)[i] != NULL; i++) {
        if (is_symbol_named(v, (*names)[i])) {
            return true;
        }
    }
    return false;
}

const named_set *find_named_set(value name) {
    for (size_t i = 0; i < COUNT_OF(named_sets); i++) {
        if (is_among_names(name, &named_sets[i].names)) {
            return &named_sets[i];
        }
    }
    return is_among_names(name, &any_character.names) ? &any_character : NULL;
}

character_set *make_named_set(context *cx, const named_set *which, bool is_ascii,
                              bool ignores_case) {
    const named_set *self = ignores_case && which->is_one_case ? &cased_character : which;
    character_set *leaf = make_character_set(cx, SET_LEAF);
    if (leaf == NULL) {
        return NULL;
    }
    /* Only the first range may begin with NUL. To add an ASCII range cannot fail. */
    for (const char *ends = self->ascii; ends != NULL; ends = ends[2] != '\0' ? ends + 2 : NULL) {
        add_to_leaf(cx, leaf, (uint8_t)ends[0], (uint8_t)ends[1]);
    }
    if (!is_ascii) {
        const uint8_t also = (uint8_t)self->also_in_unicode;
        leaf->members = self->members;
        if (also != 0) {
            add_to_leaf(cx, leaf, also, also);
        }
    }
    return leaf;
}

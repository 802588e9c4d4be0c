/* The classes of characters that SRFI 14's standard sets stand for. */
#include "runtime/text/character-class.h"

#include "runtime/value/symbol.h"

enum {
    GRAPHIC_CATEGORIES = UC_CATEGORY_MASK_L | UC_CATEGORY_MASK_M | UC_CATEGORY_MASK_N |
                         UC_CATEGORY_MASK_P | UC_CATEGORY_MASK_S
};

static bool is_tab(ucs4_t c) {
    return c == '\t';
}

static const struct {
    const char *name;
    character_class members;
} classes[] = {{"lower-case", {uc_is_property_lowercase, 0}},
               {"upper-case", {uc_is_property_uppercase, 0}},
               {"title-case", {NULL, UC_CATEGORY_MASK_Lt}},
               {"letter", {uc_is_property_alphabetic, 0}},
               {"digit", {NULL, UC_CATEGORY_MASK_Nd}},
               {"letter+digit", {uc_is_property_alphabetic, UC_CATEGORY_MASK_Nd}},
               {"graphic", {NULL, GRAPHIC_CATEGORIES}},
               {"printing", {uc_is_property_white_space, GRAPHIC_CATEGORIES}},
               {"whitespace", {uc_is_property_white_space, 0}},
               {"punctuation", {NULL, UC_CATEGORY_MASK_P}},
               {"symbol", {NULL, UC_CATEGORY_MASK_S}},
               {"blank", {is_tab, UC_CATEGORY_MASK_Zs}}};

const character_class *standard_class(value name) {
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (is_symbol_named(name, classes[i].name)) {
            return &classes[i].members;
        }
    }
    return NULL;
}

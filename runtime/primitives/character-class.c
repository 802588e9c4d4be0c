/* Unicode's classes of characters, as the ranges that SRFI 14's standard sets are made of. */
#include "runtime/value/buffer.h"
#include "runtime/value/primitive.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"

#include <unictype.h>

enum {
    CODE_COUNT = 0x110000,
    GRAPHIC_CATEGORIES = UC_CATEGORY_MASK_L | UC_CATEGORY_MASK_M | UC_CATEGORY_MASK_N |
                         UC_CATEGORY_MASK_P | UC_CATEGORY_MASK_S
};

/* The characters that have the property, and those of the general categories. */
typedef struct {
    const char *name;
    bool (*property)(ucs4_t c);
    uint32_t categories;
} character_class;

static bool is_tab(ucs4_t c) {
    return c == '\t';
}

static const character_class classes[] = {
    {"lower-case", uc_is_property_lowercase, 0},
    {"upper-case", uc_is_property_uppercase, 0},
    {"title-case", NULL, UC_CATEGORY_MASK_Lt},
    {"letter", uc_is_property_alphabetic, 0},
    {"digit", NULL, UC_CATEGORY_MASK_Nd},
    {"letter+digit", uc_is_property_alphabetic, UC_CATEGORY_MASK_Nd},
    {"graphic", NULL, GRAPHIC_CATEGORIES},
    {"printing", uc_is_property_white_space, GRAPHIC_CATEGORIES},
    {"whitespace", uc_is_property_white_space, 0},
    {"punctuation", NULL, UC_CATEGORY_MASK_P},
    {"symbol", NULL, UC_CATEGORY_MASK_S},
    {"blank", is_tab, UC_CATEGORY_MASK_Zs}};

static bool is_member(const character_class *self, ucs4_t c) {
    return (self->property != NULL && self->property(c)) ||
           (self->categories != 0 && uc_is_general_category_withtable(c, self->categories));
}

/* The last code is in no class, so each range ends. */
static value bounds_of(context *cx, const character_class *self) {
    value_buffer bounds = {0};
    for (ucs4_t c = 0; c < CODE_COUNT; c++) {
        const bool changes = is_member(self, c) != (bounds.count % 2 != 0);
        if (!safepoint(cx) || (changes && !buffer_push(cx, &bounds, make_fixnum((intptr_t)c)))) {
            return FAILED;
        }
    }
    return vector_from_array(cx, bounds.items, bounds.count);
}

LIGHT_PRIMITIVE(character_class_bounds, "(%character-class-bounds name)",
                "A vector of the codes at which the class's ranges begin and end, in turn.") {
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (is_symbol_named(args[0], classes[i].name)) {
            return bounds_of(cx, &classes[i]);
        }
    }
    return wrong_type(cx, "the name of a class of characters", args[0]);
}

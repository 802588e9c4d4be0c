/* Unicode's classes of characters, such as letters and digits. */
#ifndef RUNTIME_TEXT_CHARACTER_CLASS_H
#define RUNTIME_TEXT_CHARACTER_CLASS_H

#include "runtime/value/value.h"

#include <unictype.h>

/* The characters that have the property, and those of the general categories. */
typedef struct {
    bool (*property)(ucs4_t c);
    uint32_t categories;
} character_class;

static inline bool class_has(const character_class *self, ucs4_t c) {
    return (self->property != NULL && self->property(c)) ||
           (self->categories != 0 && uc_is_general_category_withtable(c, self->categories));
}

/* The class of one of SRFI 14's standard sets, by a symbol such as `letter`; or NULL. */
const character_class *standard_class(value name);

#endif

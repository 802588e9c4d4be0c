/* Unicode's classes of characters, as the ranges that SRFI 14's standard sets are made of. */
#include "runtime/text/character-class.h"
#include "runtime/value/buffer.h"
#include "runtime/value/primitive.h"
#include "runtime/value/vector.h"

enum { CODE_COUNT = 0x110000 };

/* The last code is in no class, so each range ends. */
static value bounds_of(context *cx, const character_class *self) {
    value_buffer bounds = {0};
    for (ucs4_t c = 0; c < CODE_COUNT; c++) {
        const bool changes = class_has(self, c) != (bounds.count % 2 != 0);
        if (!safepoint(cx) || (changes && !buffer_push(cx, &bounds, make_fixnum((intptr_t)c)))) {
            return FAILED;
        }
    }
    return vector_from_array(cx, bounds.items, bounds.count);
}

LIGHT_PRIMITIVE(character_class_bounds, "(%character-class-bounds name)",
                "A vector of the codes at which the class's ranges begin and end, in turn.") {
    const character_class *members = standard_class(args[0]);
    return members != NULL ? bounds_of(cx, members)
                           : wrong_type(cx, "the name of a class of characters", args[0]);
}

/* Copies and compares declarations, and makes the phrases in their messages. */
#include "ffi/types/declaration.h"

#include "runtime/number/number.h"
#include "runtime/value/c-text.h"
#include "runtime/value/pair.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

c_declaration *copy_declaration(context *cx, const c_declaration *model) {
    c_declaration *copy = allocate(cx, sizeof(c_declaration));
    if (copy != NULL) {
        *copy = *model;
        copy->header = header_for(KIND_INTERNAL);
    }
    return copy;
}

bool constants_agree(value a, value b) {
    if (is_string(a) && is_string(b)) {
        return strings_equal(a, b);
    }
    if (is_bytevector(a) && is_bytevector(b)) {
        return as_bytevector(a)->length == as_bytevector(b)->length &&
               memcmp(as_bytevector(a)->bytes, as_bytevector(b)->bytes, as_bytevector(a)->length) ==
                   0;
    }
    if (is_c_pointer(a) && is_c_pointer(b)) {
        return as_c_pointer(a)->address == as_c_pointer(b)->address;
    }
    return a == b || (is_number(a) && is_number(b) && numbers_eqv(a, b));
}

bool declarations_agree(const c_declaration *a, const c_declaration *b) {
    if (a->kind != b->kind || (a->type == NULL) != (b->type == NULL)) {
        return false;
    }
    if (a->type == NULL) {
        return true;
    }
    return a->kind == DECLARED_CONSTANT ? constants_agree(a->meaning, b->meaning)
                                        : c_types_alike(a->type, b->type);
}

const char *c_phrase(context *cx, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = allocate_bytes(cx, size);
    if (text != NULL) {
        va_start(arguments, format);
        (void)vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

const char *c_name_text(context *cx, value name) {
    const char *text = string_to_c(cx, symbol_name(name));
    return text != NULL ? text : "a name";
}

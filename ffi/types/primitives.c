/* The procedures of (foster ffi) that declare types and ask about them. */
#include "ffi/types/layout.h"
#include "ffi/types/parse.h"
#include "runtime/value/map.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"

static value describe_name(context *cx, value name) {
    static const char *const kinds[] = {[DECLARED_CONSTANT] = "constant",
                                        [DECLARED_FUNCTION] = "function",
                                        [DECLARED_VARIABLE] = "variable"};
    c_declaration found;
    return scope_find(cx, name, &found) ? cons(cx, name, intern_c(cx, kinds[found.kind])) : FAILED;
}

PRIMITIVE(c_declare, "(c-declare text)",
          "Reads C declarations. Returns a list of (name . kind) for each constant, function and "
          "variable among them.") {
    value names = parse_c_declarations(cx, args[0]);
    if (names == FAILED) {
        return FAILED;
    }
    list_builder described = EMPTY_LIST_BUILDER;
    map seen = {0};
    for (; names != NIL; names = cdr(names)) {
        const value name = car(names);
        if (map_get(&seen, name) == ABSENT &&
            (!safepoint(cx) || !map_set(cx, &seen, name, TRUE_VALUE) ||
             !list_add(cx, &described, describe_name(cx, name)))) {
            return FAILED;
        }
    }
    return described.head;
}

LIGHT_PRIMITIVE(c_constant, "(c-constant name)", "The value of a declared enumerator or #define.") {
    EXPECT(is_string, args[0], "a constant's name, as a string");
    const value name = intern(cx, as_string(args[0])->characters, as_string(args[0])->length);
    c_declaration found;
    if (name == FAILED || !scope_find(cx, name, &found)) {
        return FAILED;
    }
    return found.kind == DECLARED_CONSTANT
               ? found.number
               : fail(cx, ERROR_FOREIGN, LIST(cx, name), "no constant is declared with the name");
}

LIGHT_PRIMITIVE(c_type, "(c-type text)", "The C type that the text spells.") {
    return object_value(c_type_argument(cx, args[0]));
}

LIGHT_PRIMITIVE(is_c_type, "(c-type? object)", "Whether the object is a C type.") {
    return make_boolean(is_c_type(args[0]));
}

LIGHT_PRIMITIVE(c_type_to_string, "(c-type->string type)",
                "The type as C text, with its typedefs written out.") {
    const c_type *type = c_type_argument(cx, args[0]);
    return type != NULL ? type->text : FAILED;
}

static const c_type *sized_argument(context *cx, value argument) {
    const c_type *type = c_type_argument(cx, argument);
    return type != NULL && c_require_size(cx, type) ? type : NULL;
}

LIGHT_PRIMITIVE(c_sizeof, "(c-sizeof type)", "The size of a C type, in bytes.") {
    const c_type *type = sized_argument(cx, args[0]);
    return type != NULL ? make_fixnum((intptr_t)c_size(type)) : FAILED;
}

LIGHT_PRIMITIVE(c_alignof, "(c-alignof type)", "The alignment of a C type, in bytes.") {
    const c_type *type = sized_argument(cx, args[0]);
    return type != NULL ? make_fixnum((intptr_t)c_alignment(type)) : FAILED;
}

LIGHT_PRIMITIVE(c_offsetof, "(c-offsetof type member more ...)",
                "The offset in bytes of a member, or of a member of that member, and so on.") {
    c_member member = {.type = c_type_argument(cx, args[0])};
    size_t offset = 0;
    for (size_t i = 1; i < count; i++) {
        if (member.type == NULL || !safepoint(cx) ||
            !c_find_member(cx, member.type, args[i], &member)) {
            return FAILED;
        }
        offset += member.offset;
    }
    return make_fixnum((intptr_t)offset);
}

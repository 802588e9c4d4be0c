/* The procedures of (foster ffi) that declare types and ask about them. */
#include "ffi/parse/parse.h"
#include "ffi/types/lookup.h"
#include "ffi/types/member.h"
#include "ffi/types/scoped-primitive.h"
#include "runtime/compile/environment.h"
#include "runtime/value/light.h"
#include "runtime/value/pair.h"
#include "runtime/value/symbol.h"

/* Those that cannot be bound are left out. */
static value with_kinds(context *cx, const c_scope *scope, value names) {
    static const char *const kinds[] = {[DECLARED_CONSTANT] = "constant",
                                        [DECLARED_FUNCTION] = "function",
                                        [DECLARED_VARIABLE] = "variable"};
    list_builder described = EMPTY_LIST_BUILDER;
    for (; is_pair(names); names = cdr(names)) {
        const c_declaration *found = scope_find_own(scope, car(names));
        if (!safepoint(cx) ||
            (found->problem == NULL &&
             !list_add(cx, &described, cons(cx, found->name, intern_c(cx, kinds[found->kind]))))) {
            return FAILED;
        }
    }
    return names != FAILED ? described.head : FAILED;
}

SCOPED_PRIMITIVE(
    c_declare, "(c-declare text)",
    "Reads C declarations. Returns a list of (name . kind) for each constant, function and "
    "variable among them.") {
    const bool was_light = end_light(cx);
    const value described = with_kinds(cx, scope, parse_c_declarations(cx, scope, args[0]));
    restore_light(cx, was_light);
    return described;
}

PRIMITIVE(c_declarer, "(%c-declarer environment)",
          "c-declare, as code in that environment has it.") {
    EXPECT(is_environment, args[0], "an environment");
    const value general = make_primitive(cx, &primitive_c_declare);
    return general != FAILED ? specialise_c_declare(cx, general, args[0]) : FAILED;
}

SCOPED_PRIMITIVE(c_type, "(c-type text)", "The C type that the text spells.") {
    return object_value(c_type_argument(cx, scope, args[0]));
}

LIGHT_PRIMITIVE(is_c_type, "(c-type? object)", "Whether the object is a C type.") {
    return make_boolean(is_c_type(args[0]));
}

SCOPED_PRIMITIVE(c_type_to_string, "(c-type->string type)",
                 "The type as C text, with its typedefs written out.") {
    const c_type *type = c_type_argument(cx, scope, args[0]);
    return type != NULL ? type->text : FAILED;
}

static const c_type *sized_argument(context *cx, c_scope *scope, value argument) {
    const c_type *type = c_type_argument(cx, scope, argument);
    return type != NULL && (c_layout_of(type) != NULL || c_require_size(cx, type)) ? type : NULL;
}

SCOPED_PRIMITIVE(c_sizeof, "(c-sizeof type)", "The size of a C type, in bytes.") {
    const c_type *type = sized_argument(cx, scope, args[0]);
    return type != NULL ? make_fixnum((intptr_t)c_size(type)) : FAILED;
}

SCOPED_PRIMITIVE(c_alignof, "(c-alignof type)", "The alignment of a C type, in bytes.") {
    const c_type *type = sized_argument(cx, scope, args[0]);
    return type != NULL ? make_fixnum((intptr_t)c_alignment(type)) : FAILED;
}

SCOPED_PRIMITIVE(c_offsetof, "(c-offsetof type member more ...)",
                 "The offset in bytes of a member, or of a member of that member, and so on.") {
    c_member member = {.type = c_type_argument(cx, scope, args[0])};
    size_t offset = 0;
    for (size_t i = 1; i < count; i++) {
        if (member.type == NULL || !safepoint(cx) ||
            !c_find_member(cx, member.type, args[i], &member) ||
            !c_require_address(cx, member.type)) {
            return FAILED;
        }
        offset += member.offset;
    }
    return make_fixnum((intptr_t)offset);
}

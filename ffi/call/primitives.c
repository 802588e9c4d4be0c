/* The procedures of (foster ffi) that find C's functions, variables and constants. */
#include "ffi/call/foreign-function.h"
#include "ffi/call/library.h"
#include "ffi/call/named-value.h"
#include "ffi/callback/callback.h"
#include "ffi/data/convert.h"
#include "ffi/parse/parse.h"
#include "ffi/parse/source.h"
#include "ffi/types/lookup.h"
#include "ffi/types/scoped-primitive.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"

/* A function or a variable that has been found. */
typedef struct {
    const c_declaration *declared;
    value library;
    void *address;
    size_t used; /* of the arguments */
} found_symbol;

static bool names_libraries(value v) {
    return is_c_library(v) || v == FALSE_VALUE || v == NIL || is_pair(v);
}

/* Reads the arguments `[library] declaration`, and looks up the declared symbol. */
static bool find_declared(context *cx, c_scope *scope, const value *args, size_t count,
                          c_declaration_kind kind, found_symbol *out) {
    const size_t used = count > 1 && names_libraries(args[0]) ? 2 : 1;
    const c_declaration *declared = parse_c_symbol(cx, scope, args[used - 1]);
    if (declared == NULL) {
        return false;
    }
    if (declared->name == FALSE_VALUE || declared->kind != kind) {
        wrong_type(cx,
                   kind == DECLARED_FUNCTION ? "a function's name or prototype"
                                             : "a variable's name or declaration",
                   args[used - 1]);
        return false;
    }
    if (declared->problem != NULL) {
        refuse_declaration(cx, declared);
        return false;
    }
    const value library = used == 2 ? c_library_with(cx, args[0], declared->meaning) : FALSE_VALUE;
    void *address = library != FAILED ? c_symbol_find(cx, library, declared->meaning) : NULL;
    *out = (found_symbol){declared, library, address, used};
    return address != NULL;
}

static bool read_event_loop(context *cx, const value *options, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!is_symbol_named(options[i], "event-loop")) {
            return wrong_type(cx, "the option event-loop", options[i]) != FAILED;
        }
    }
    return true;
}

static value function_at(context *cx, value pointer, bool event_loop) {
    if (!is_callback(pointer) &&
        !(is_c_pointer(pointer) && c_is_function_pointer(as_c_pointer(pointer)->type))) {
        return wrong_type(cx, "a pointer to a function", pointer);
    }
    const c_type *type = is_callback(pointer) ? ((const callback_head *)object_of(pointer))->type
                                              : as_c_pointer(pointer)->type->target;
    const c_type *wanted = c_pointer_to(cx, type, false);
    void *address;
    return wanted != NULL && c_address(cx, wanted, pointer, KEPT_BY_NOTHING, &address)
               ? make_foreign_function(cx, ABSENT, intern_c(cx, "c-function"), type, address,
                                       event_loop)
               : FAILED;
}

SCOPED_PRIMITIVE(
    c_function, "(c-function library-or-function more ...)",
    "(c-function [library] prototype ['event-loop])\n(c-function pointer ['event-loop])\n"
    "That C function, as a procedure. A declared name may stand for the prototype, and a callback "
    "for the pointer. Of a list of libraries, the first that has the function is used.") {
    if (is_c_pointer(args[0]) || is_callback(args[0]) || (count == 1 && args[0] == FALSE_VALUE)) {
        return read_event_loop(cx, args + 1, count - 1) ? function_at(cx, args[0], count > 1)
                                                        : FAILED;
    }
    found_symbol found;
    return find_declared(cx, scope, args, count, DECLARED_FUNCTION, &found) &&
                   read_event_loop(cx, args + found.used, count - found.used)
               ? make_foreign_function(cx, found.library, found.declared->meaning,
                                       found.declared->type, found.address, found.used < count)
               : FAILED;
}

SCOPED_PRIMITIVE(
    c_variable, "(c-variable library-or-variable [variable])",
    "(c-variable [library] \"declaration or declared name\") is a pointer to that C variable, or "
    "to its first element if it is an array.") {
    if (count == 2) {
        EXPECT(names_libraries, args[0], "a library");
    }
    found_symbol found;
    return find_declared(cx, scope, args, count, DECLARED_VARIABLE, &found)
               ? c_variable_pointer(cx, found.declared, found.address)
               : FAILED;
}

SCOPED_PRIMITIVE(c_constant, "(c-constant name)",
                 "The value of a declared enumerator or #define.") {
    EXPECT(is_string, args[0], "a constant's name, as a string");
    const value name = intern(cx, as_string(args[0])->characters, as_string(args[0])->length);
    const c_declaration *found;
    if (name == FAILED || !scope_find(cx, scope, name, &found)) {
        return FAILED;
    }
    return found != NULL && found->kind == DECLARED_CONSTANT
               ? c_named_value(cx, (c_origin){found, NIL, false})
               : fail(cx, ERROR_FOREIGN, LIST(cx, name), "no constant is declared with the name");
}

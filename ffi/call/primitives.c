/* The procedures of (foster ffi) that find C's functions and variables. */
#include "ffi/call/foreign-function.h"
#include "ffi/call/library.h"
#include "ffi/data/convert.h"
#include "ffi/types/parse.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"

/* Reads the arguments `[library] declaration`, and looks up the declared symbol. Returns how many
 * arguments it used, or zero on failure. */
static size_t find_declared(context *cx, const value *args, size_t count, bool function,
                            c_declaration *declared, void **address) {
    const size_t used = count > 1 && (is_c_library(args[0]) || args[0] == FALSE_VALUE) ? 2 : 1;
    if (!parse_c_declarator(cx, args[used - 1], declared)) {
        return 0;
    }
    if (declared->name == FALSE_VALUE || (declared->type->form == C_FUNCTION) != function) {
        wrong_type(cx,
                   function ? "a function's name or prototype" : "a variable's name or declaration",
                   args[used - 1]);
        return 0;
    }
    *address = c_symbol_find(cx, used == 2 ? args[0] : FALSE_VALUE, declared->name);
    return *address != NULL ? used : 0;
}

static bool describe_pointee(context *cx, value pointer, c_declaration *declared, void **address) {
    if (!is_c_pointer(pointer) || !c_is_function_pointer(as_c_pointer(pointer)->type)) {
        wrong_type(cx, "a pointer to a function", pointer);
        return false;
    }
    *declared = (c_declaration){.name = intern_c(cx, "c-function"),
                                .type = as_c_pointer(pointer)->type->target};
    *address = as_c_pointer(pointer)->address;
    return true;
}

LIGHT_PRIMITIVE(
    c_function, "(c-function library-or-function more ...)",
    "(c-function [library] prototype ['event-loop])\n(c-function pointer ['event-loop])\n"
    "That C function, as a procedure. A declared name may stand for the prototype.") {
    c_declaration declared;
    void *address;
    const bool by_pointer = is_c_pointer(args[0]) || (count == 1 && args[0] == FALSE_VALUE);
    const size_t used = by_pointer ? describe_pointee(cx, args[0], &declared, &address)
                                   : find_declared(cx, args, count, true, &declared, &address);
    if (used == 0) {
        return FAILED;
    }
    for (size_t i = used; i < count; i++) {
        if (!is_symbol_named(args[i], "event-loop")) {
            return wrong_type(cx, "the option event-loop", args[i]);
        }
    }
    const value library = by_pointer ? ABSENT : used == 2 ? args[0] : FALSE_VALUE;
    return make_foreign_function(cx, library, declared.name, declared.type, address, used < count);
}

LIGHT_PRIMITIVE(
    c_variable, "(c-variable library-or-variable [variable])",
    "(c-variable [library] \"declaration or declared name\") is a pointer to that C variable, or "
    "to its first element if it is an array.") {
    c_declaration declared;
    void *address;
    if (count == 2 && args[0] != FALSE_VALUE) {
        EXPECT(is_c_library, args[0], "a library");
    }
    if (find_declared(cx, args, count, false, &declared, &address) == 0) {
        return FAILED;
    }
    const c_type *type = declared.type;
    const c_extent whole = {address, (char *)address + c_size(type), MEMORY_FOREIGN};
    return make_c_pointer(
        cx, c_pointer_to(cx, type->form == C_ARRAY ? type->target : type, declared.is_const),
        address, c_size(type) != 0 ? whole : UNKNOWN_EXTENT);
}

/* Saves and loads one binding of an environment or a library. */
#include "runtime/image/bindings.h"

#include "runtime/compile/environment.h"
#include "runtime/compile/library.h"
#include "runtime/compile/macro.h"
#include "runtime/image/names.h"
#include "runtime/value/pair.h"

void put_binding(image_writer *out, value identifier, value binding) {
    put(out, identifier);
    for (;;) {
        const builtin_name *name = builtin_name_of(&out->names, binding);
        if (name != NULL && !name->is_private) {
            put(out, name->library);
            put(out, name->name);
            return;
        }
        if (!is_pair(binding)) {
            put(out, FALSE_VALUE);
            put(out, binding);
            return;
        }
        if (is_public_builtin(car(binding))) {
            put(out, car(binding));
            put(out, cdr(binding));
            return;
        }
        binding = builtin_binding(car(binding), cdr(binding), false);
        if (binding == ABSENT) {
            refuse_private(out, identifier);
            return;
        }
    }
}

value binding_from(image_reader *in, const value *parts) {
    const value source = parts[1];
    const value thing = parts[2];
    if (source == FALSE_VALUE && (is_cell(thing) || is_macro(thing))) {
        return thing;
    }
    return is_kind(source, KIND_LIBRARY) && is_builtin_library(source) &&
                   is_kind(thing, KIND_SYMBOL)
               ? cons(in->cx, source, thing)
               : damaged(in, "a name is bound to neither a variable nor a macro");
}

void put_scope(image_writer *out, value scope) {
    if (sandbox_of_home(scope) != NULL) {
        refuse_private(out, scope); /* an identifier that a sandbox's macro has renamed */
        return;
    }
    put(out, is_environment(scope) ? latest_environment(scope) : scope);
}

/* Makes the values of declared names, and remembers where the pointers among them came from. */
#include "ffi/call/named-value.h"

#include "ffi/call/foreign-function.h"
#include "ffi/call/library.h"
#include "ffi/data/pointer.h"
#include "ffi/parse/source.h"
#include "ffi/types/scope.h"
#include "runtime/value/pair.h"
#include "runtime/value/root-table.h"

typedef struct {
    object_header header;
    c_origin origin;
} pointer_origin;

static value with_origin(context *cx, value pointer, c_origin origin) {
    if (!is_c_pointer(pointer) || root_table_get(cx, ROOT_C_NAMED_POINTERS, pointer) != ABSENT) {
        return pointer;
    }
    const value table = root_weak_table(cx, ROOT_C_NAMED_POINTERS, WEAK_KEYS);
    pointer_origin *note =
        table != FAILED ? allocate_object(cx, KIND_INTERNAL, sizeof(pointer_origin)) : NULL;
    if (note == NULL) {
        return FAILED;
    }
    note->origin = origin;
    return table_set(cx, table, pointer, object_value(note)) ? pointer : FAILED;
}

bool find_origin(const context *cx, value v, c_origin *out) {
    if (is_foreign_function(v)) {
        const foreign_function *function = object_of(v);
        *out = (c_origin){function->declaration, function->library, function->event_loop};
        return function->declaration != NULL;
    }
    const value note = is_c_pointer(v) ? root_table_get(cx, ROOT_C_NAMED_POINTERS, v) : ABSENT;
    if (note != ABSENT) {
        *out = ((const pointer_origin *)object_of(note))->origin;
    }
    return note != ABSENT;
}

value c_variable_pointer(context *cx, const c_declaration *variable, void *address) {
    const c_type *type = variable->type;
    const c_extent whole = {address, (char *)address + c_size(type), MEMORY_FOREIGN};
    return make_c_pointer(
        cx, c_pointer_to(cx, type->form == C_ARRAY ? type->target : type, variable->is_const),
        address, c_size(type) != 0 ? whole : UNKNOWN_EXTENT);
}

value c_named_value(context *cx, c_origin origin) {
    const c_declaration *declared = origin.declaration;
    if (declared->kind == DECLARED_CONSTANT) {
        return declared->problem == NULL ? with_origin(cx, declared->meaning, origin)
                                         : refuse_declaration(cx, declared);
    }
    if (declared->kind == DECLARED_VARIABLE && declared->problem == NULL) {
        void *address = c_symbol_find(cx, origin.libraries, declared->meaning);
        if (address != NULL) {
            return with_origin(cx, c_variable_pointer(cx, declared, address), origin);
        }
        if (!has_foreign_error(cx)) {
            return FAILED;
        }
    }
    return make_declared_function(cx, declared, origin.libraries, origin.event_loop);
}

value c_value_named_by(context *cx, const value *args, size_t count) {
    EXPECT(is_c_scope, args[0], "a header");
    const c_declaration *declared = scope_find_own(object_of(args[0]), args[1]);
    if (declared == NULL || !has_scheme_value(declared)) {
        return wrong_type(cx, "the name of a constant, a function or a variable", args[1]);
    }
    for (size_t i = 3; i < count; i++) {
        EXPECT(is_c_library, args[i], "a library");
    }
    const value libraries = list_from_array(cx, args + 3, count - 3);
    return libraries != FAILED
               ? c_named_value(cx, (c_origin){declared, libraries, is_true(args[2])})
               : FAILED;
}

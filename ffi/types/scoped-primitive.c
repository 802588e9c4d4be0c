/* Makes each scope's one version of a scoped primitive. */
#include "ffi/types/scoped-primitive.h"

#include "runtime/value/table.h"

static value call_in_scope(context *cx, const native *callee, const value *args, size_t count) {
    const scoped_procedure *self = (const scoped_procedure *)callee;
    const primitive *general = as_primitive(self->primitive);
    return LIKELY(primitive_accepts(self->primitive, count))
               ? self->function(cx, self->scope, args, count)
               : wrong_count(cx, general->minimum, general->maximum, count);
}

bool is_scoped_procedure(value v) {
    return is_kind(v, KIND_NATIVE) && ((const native *)object_of(v))->call == call_in_scope;
}

value scoped_procedure_for(context *cx, value general, value owner, scoped_function *function) {
    c_scope *scope = is_c_scope(owner) ? object_of(owner) : c_scope_of(cx, owner);
    const value known = scope != NULL ? table_get(scope->tables.procedures, general) : FAILED;
    if (known != ABSENT) {
        return known;
    }
    scoped_procedure *made = allocate(cx, sizeof(scoped_procedure));
    if (made != NULL) {
        const native head = {header_for(KIND_NATIVE), as_primitive(general)->name, call_in_scope,
                             .is_light = true};
        *made = (scoped_procedure){head, general, scope, function};
    }
    return table_add(cx, scope->tables.procedures, general, object_value(made));
}

/* Explicit-renaming macros: calls a transformer with the rename and compare of one use. */
#include "runtime/compile/renaming.h"

#include "runtime/value/primitive.h"
#include "runtime/value/table.h"

typedef struct {
    native base;
    value scope;      /* the macro's for rename, and the use's for compare */
    value aliases;    /* rename's, a table: the transformer may hand it to other threads */
    value home, file; /* compare's: the environment and the source file of the use, or #f */
} use_procedure;

static value rename_identifier(context *cx, const native *base, const value *args, size_t count) {
    const use_procedure *self = (const use_procedure *)base;
    if (count != 1) {
        return wrong_count(cx, 1, 1, count);
    }
    EXPECT(is_identifier, args[0], "an identifier");
    const value known = table_get(self->aliases, args[0]);
    return known != ABSENT
               ? known
               : table_add(cx, self->aliases, args[0], make_alias(cx, args[0], self->scope));
}

static value compare_identifiers(context *cx, const native *base, const value *args, size_t count) {
    const value scope = ((const use_procedure *)base)->scope;
    if (count != 2) {
        return wrong_count(cx, 2, 2, count);
    }
    if (!is_identifier(args[0]) || !is_identifier(args[1])) {
        return make_boolean(args[0] == args[1]);
    }
    return same_meaning(cx, args[0], scope, args[1], scope);
}

static value make_use_procedure(context *cx, use_procedure model) {
    use_procedure *made = model.base.name == FAILED || model.aliases == FAILED
                              ? NULL
                              : allocate(cx, sizeof(use_procedure));
    if (made != NULL) {
        *made = model;
    }
    return object_value(made);
}

value apply_renaming(expander *x, const macro *self, value form, value scope) {
    context *cx = x->cx;
    const object_header header = header_for(KIND_NATIVE);
    const native renamer = {header, intern_c(cx, "rename"), .call = rename_identifier};
    const native comparer = {header, intern_c(cx, "compare"), .call = compare_identifiers};
    const value args[] = {
        form,
        make_use_procedure(cx, (use_procedure){renamer, self->scope, .aliases = make_table(cx)}),
        make_use_procedure(cx,
                           (use_procedure){comparer, scope, FALSE_VALUE, x->home, x->where.file}),
    };
    if (args[1] == FAILED || args[2] == FAILED) {
        return FAILED;
    }
    return cons(cx, call_from_expander(x, self->transformer, args, COUNT_OF(args)), NIL);
}

static bool is_comparer(value v) {
    return is_kind(v, KIND_NATIVE) && ((const native *)object_of(v))->call == compare_identifiers;
}

PRIMITIVE(
    place_of_use, "(%place-of-use compare)",
    "The pair of the environment and the file, or #f, of the macro's use that compare serves.") {
    EXPECT(is_comparer, args[0], "a transformer's compare");
    const use_procedure *self = object_of(args[0]);
    return cons(cx, self->home, self->file);
}

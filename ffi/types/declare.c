/* The rules for declaring a name again, and for defining a struct. */
#include "ffi/types/declare.h"

#include "ffi/types/lookup.h"
#include "ffi/types/scalar.h"
#include "runtime/number/number.h"
#include "runtime/value/c-text.h"
#include "runtime/value/root-table.h"

#include <string.h>

static const c_declaration *conflict(context *cx, const c_declaration *earlier) {
    static const char *const meanings[] = {
        [DECLARED_NOTHING] = "something else",       [DECLARED_TYPE] = "the type ",
        [DECLARED_CONSTANT] = "the constant ",       [DECLARED_FUNCTION] = "a function of type ",
        [DECLARED_VARIABLE] = "a variable of type ", [DECLARED_BLANK] = "an empty macro",
        [DECLARED_MEMBER] = "a macro for a member"};
    const bool is_macro = earlier->kind == DECLARED_FUNCTION && earlier->type == NULL;
    const char *detail = earlier->type != NULL ? earlier->type->spelling : "";
    if (earlier->kind == DECLARED_CONSTANT && is_number(earlier->meaning)) {
        const value text = number_to_string(cx, earlier->meaning, 10);
        detail = text != FAILED ? string_to_c(cx, text) : NULL;
    }
    if (detail != NULL) {
        fail(cx, ERROR_FOREIGN, NIL, "%s is already declared as %s%s",
             c_name_text(cx, earlier->name), is_macro ? "a macro" : meanings[earlier->kind],
             detail);
    }
    return NULL;
}

/* As in C, a later declaration keeps an earlier one's being static. It may differ in const, which
 * decides whether a char * is read as a string. */
static const c_declaration *redeclare(context *cx, const c_declaration *earlier,
                                      c_declaration *later) {
    const bool agree = declarations_agree(earlier, later);
    if (!agree && !later->scope->is_header) {
        return conflict(cx, earlier);
    }
    if (agree && !has_symbol(later)) {
        return earlier;
    }
    if (has_symbol(earlier) && has_symbol(later) && later->problem == NULL) {
        later->problem = earlier->problem;
    }
    return table_set(cx, later->scope->tables.names, later->name, object_value(later)) ? later
                                                                                       : NULL;
}

/* A header may give a built-in name another type, as _FILE_OFFSET_BITS does off_t. */
static bool check_built_in(context *cx, c_declaration *fresh) {
    const value scalar = c_find_scalar(cx, fresh->name);
    if (!is_c_type(scalar)) {
        return scalar != FAILED;
    }
    const c_declaration built_in = {
        .kind = DECLARED_TYPE, .name = fresh->name, .type = object_of(scalar)};
    if (declarations_agree(&built_in, fresh)) {
        fresh->type = built_in.type;
        return true;
    }
    return fresh->scope->is_header || conflict(cx, &built_in) != NULL;
}

const c_declaration *scope_declare(context *cx, c_scope *scope, const c_declaration *declaration) {
    c_declaration *fresh = copy_declaration(cx, declaration);
    if (fresh == NULL) {
        return NULL;
    }
    fresh->scope = scope;
    const value standing = check_built_in(cx, fresh) ? table_add(cx, scope->tables.names,
                                                                 fresh->name, object_value(fresh))
                                                     : FAILED;
    if (standing != object_value(fresh)) {
        return standing != FAILED ? redeclare(cx, object_of(standing), fresh) : NULL;
    }
    if (scope->is_header) {
        return fresh; /* it is shared when it is included */
    }
    const bool shared = share_declaration(cx, scope, fresh);
    cx->world->c_scope_changes++;
    return shared ? fresh : NULL;
}

bool scope_retype_constant(context *cx, c_scope *scope, value name, const c_type *type) {
    c_declaration *copy = copy_declaration(cx, scope_find_own(scope, name));
    if (copy != NULL) {
        copy->type = type;
    }
    return table_set(cx, scope->tables.names, name, object_value(copy));
}

const c_type *scope_tagged_type(context *cx, c_scope *scope, c_form form, value tag,
                                const char *spelling) {
    const c_declaration *defined = scope_find_own(scope, tag);
    if (defined != NULL && defined->type != NULL) {
        return defined->type;
    }
    value type = table_get(scope->tables.mentioned, tag);
    if (type == ABSENT) {
        c_type *fresh = make_named_c_type(cx, form, "", spelling);
        if (fresh != NULL) {
            fresh->name = tag;
            fresh->scope = scope;
        }
        type = table_add(cx, scope->tables.mentioned, tag, object_value(fresh));
    }
    return type != FAILED ? object_of(type) : NULL;
}

/* Whether a member of the struct `own` has the very type that its like in `other` has. */
static bool is_identical(const c_type *a, const c_type *b, const c_type *own, const c_type *other) {
    if (a == b || a->scope != NULL || b->scope != NULL) {
        return a == b || (a == own && b == other);
    }
    bool same =
        a->form == b->form && a->length == b->length && strcmp(a->spelling, b->spelling) == 0;
    for (size_t i = 0; same && a->form == C_FUNCTION && i < a->length; i++) {
        same = is_identical(a->parameters[i], b->parameters[i], own, other);
    }
    for (size_t i = 0; same && a->anonymous && i < a->layout->count; i++) {
        same = is_identical(a->layout->members[i].type, b->layout->members[i].type, own, other);
    }
    return same && (a->target == NULL || is_identical(a->target, b->target, own, other));
}

/* Machine code is specialised to one type of pointer, so scopes that can share a type do. */
static const c_type *identical_type(const context *cx, const c_type *type) {
    const c_declaration *shared = first_shared_declaration(cx, type->name);
    const c_type *other = shared != NULL ? shared->type : NULL;
    bool same = other != NULL && c_types_alike(type, other) && c_layout_of(other) != NULL;
    for (size_t i = 0; same && i < c_layout_of(type)->count; i++) {
        same = is_identical(c_layout_of(type)->members[i].type, c_layout_of(other)->members[i].type,
                            type, other);
    }
    return same ? other : type;
}

const c_type *scope_define_members(context *cx, c_scope *scope, const c_type *type,
                                   const c_layout *layout, c_excerpt source) {
    const c_layout *earlier = NULL;
    if (!__atomic_compare_exchange_n(&((c_type *)type)->layout, &earlier, layout, false,
                                     __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE) &&
        !c_layouts_alike(earlier, layout)) {
        fail(cx, ERROR_FOREIGN, NIL, "%s %s", type->spelling,
             scope_find_own(scope, type->name) != NULL
                 ? "is already defined with other members"
                 : "has already been used here with the members that something else gave it");
        return NULL;
    }
    const c_declaration *standing = scope_declare(cx, scope,
                                                  &(c_declaration){.kind = DECLARED_TYPE,
                                                                   .name = type->name,
                                                                   .type = identical_type(cx, type),
                                                                   .source = source});
    return standing != NULL ? standing->type : NULL;
}

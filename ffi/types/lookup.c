/* The table of shared names, and the choice among scopes that disagree. */
#include "ffi/types/lookup.h"

#include "ffi/types/scalar.h"
#include "runtime/compile/environment.h"
#include "runtime/compile/library.h"
#include "runtime/compile/macro.h"
#include "runtime/value/root-table.h"
#include "runtime/value/weak.h"

typedef struct {
    object_header header;
    const c_declaration *_Atomic first;
    value library;             /* the key of the library that declared that, or #f */
    _Atomic bool is_repeated;  /* something else than that library has declared the name too */
    _Atomic bool is_contested; /* and has given it another meaning */
} shared_name;

/* ---- Sharing ---- */

/* The scope of the library's current version, or NULL. */
static const c_scope *scope_of_library(const context *cx, value key) {
    const value which = is_true(key) ? loaded_user_library(cx, key) : FALSE_VALUE;
    return is_true(which) ? existing_c_scope(slot_get(&as_library(which)->environment)) : NULL;
}

/* A reload may have changed the first declaration. */
static const c_declaration *current_meaning(const context *cx, const shared_name *shared) {
    const c_declaration *first = shared->first;
    const c_scope *reloaded = scope_of_library(cx, shared->library);
    const c_declaration *latest =
        reloaded != NULL ? scope_find_included(reloaded, first->name) : NULL;
    return latest != NULL ? latest : first;
}

static void note_repeat(const context *cx, shared_name *shared, const c_scope *owner,
                        const c_declaration *declaration) {
    const bool same_library = is_true(owner->library) && owner->library == shared->library;
    if (same_library && !shared->is_repeated) {
        if (scope_of_library(cx, owner->library) == NULL) {
            shared->first = declaration; /* the earlier one is of a load that failed */
        }
    } else if (shared->first->scope != declaration->scope) {
        shared->is_repeated = true;
        if (!declarations_agree(current_meaning(cx, shared), declaration)) {
            shared->is_contested = true;
        }
    }
}

bool share_declaration(context *cx, const c_scope *owner, const c_declaration *declaration) {
    const value table = root_table(cx, ROOT_C_SHARED_NAMES);
    shared_name *fresh =
        table != FAILED ? allocate_object(cx, KIND_INTERNAL, sizeof(shared_name)) : NULL;
    if (fresh == NULL) {
        return false;
    }
    fresh->first = declaration;
    fresh->library = owner->library;
    const value standing = table_add(cx, table, declaration->name, object_value(fresh));
    if (standing == FAILED) {
        return false;
    }
    if (standing != object_value(fresh)) {
        note_repeat(cx, object_of(standing), owner, declaration);
    }
    if (declaration->kind == DECLARED_TYPE && declaration->problem == NULL) {
        c_resolve_unknown(cx, declaration->name, declaration->type);
    }
    return true;
}

/* A header's empty macros are not shared, since they would hide words from the text of others. */
static bool share_header(context *cx, const c_scope *scope, const c_scope *header) {
    entry_walk each = walk_entries(header->tables.names);
    while (next_entry(cx, &each)) {
        const c_declaration *declaration = object_of(each.item);
        if (declaration->kind != DECLARED_BLANK && !share_declaration(cx, scope, declaration)) {
            return false;
        }
    }
    return !each.interrupted;
}

bool scope_include(context *cx, c_scope *scope, const c_scope *header, value prefix) {
    value rest = slot_get(&scope->includes);
    while (rest != NIL && car(car(rest)) != object_value(header)) {
        rest = cdr(rest);
    }
    return (rest != NIL || share_header(cx, scope, header)) &&
           scope_note_include(cx, scope, header, prefix);
}

/* ---- Choosing ---- */

static const shared_name *shared_as(const context *cx, value name) {
    const value found = root_table_get(cx, ROOT_C_SHARED_NAMES, name);
    return found != ABSENT ? object_of(found) : NULL;
}

const c_declaration *first_shared_declaration(const context *cx, value name) {
    const shared_name *shared = shared_as(cx, name);
    return shared != NULL ? current_meaning(cx, shared) : NULL;
}

/* Two typedefs of a struct agree while it is undefined, so its definitions count as well. */
static bool is_contested(const context *cx, const shared_name *shared) {
    const c_type *base = shared->first->type;
    while (base != NULL && base->scope == NULL) {
        base = base->form != C_UNKNOWN ? base->target : NULL;
    }
    const shared_name *tag = base != NULL && shared->is_repeated ? shared_as(cx, base->name) : NULL;
    return shared->is_contested || (tag != NULL && tag->is_contested);
}

static const c_scope *scope_of_binding(value binding) {
    const value home = is_cell(binding)    ? slot_get(&resolve_cell(binding)->home)
                       : is_macro(binding) ? slot_get(&as_macro(binding)->scope)
                                           : FALSE_VALUE;
    return is_environment(home) ? existing_c_scope(latest_environment(home)) : NULL;
}

typedef struct {
    const c_declaration *found;
    bool is_ambiguous;
} candidates;

static bool search_imports(context *cx, const c_scope *scope, value name, candidates *out) {
    const value reference = slot_get(&scope->environment);
    const value environment = is_true(reference) ? weak_target(reference) : ABSENT;
    if (environment == ABSENT) {
        return true;
    }
    entry_walk each = walk_entries(as_environment(environment)->bindings);
    while (next_entry(cx, &each)) {
        const c_scope *imported = scope_of_binding(each.item);
        const c_declaration *other = imported != NULL ? scope_find_included(imported, name) : NULL;
        if (other != NULL && other != out->found) {
            out->is_ambiguous |= out->found != NULL && !declarations_agree(out->found, other);
            out->found = other;
        }
    }
    return !each.interrupted;
}

static const c_declaration *ambiguity(context *cx, const c_declaration *one) {
    return copy_declaration(
        cx,
        &(c_declaration){.kind = one->kind == DECLARED_BLANK ? DECLARED_NOTHING : one->kind,
                         .name = one->name,
                         .problem = "is declared differently in several libraries or "
                                    "environments; declare it here, or use a type from c-type"});
}

static bool choose(context *cx, const c_scope *scope, const shared_name *shared,
                   const c_declaration **out) {
    const value name = shared->first->name;
    candidates imported = {NULL, false};
    if (!search_imports(cx, scope, name, &imported)) {
        return false;
    }
    const c_scope *global = existing_c_scope(root_get(cx, ROOT_INTERACTION_ENVIRONMENT));
    *out = imported.found != NULL || global == NULL ? imported.found
                                                    : scope_find_included(global, name);
    if (*out == NULL || imported.is_ambiguous) {
        *out = ambiguity(cx, shared->first);
    }
    return *out != NULL;
}

static bool borrow(context *cx, c_scope *scope, value name, const c_declaration **out) {
    const value lender = scope->is_replaying ? table_get(scope->tables.lenders, name) : ABSENT;
    *out = lender != ABSENT ? scope_find_own(object_of(lender), name) : NULL;
    const shared_name *shared = shared_as(cx, name);
    if (*out != NULL || shared == NULL) {
        return true;
    }
    if (!is_contested(cx, shared)) {
        *out = current_meaning(cx, shared);
    } else if (!choose(cx, scope, shared, out)) {
        return false;
    }
    return (*out)->scope == NULL ||
           table_set(cx, scope->tables.lenders, name, object_value((*out)->scope));
}

bool scope_find(context *cx, c_scope *scope, value name, const c_declaration **out) {
    *out = scope_find_included(scope, name);
    const value scalar = *out == NULL ? c_find_scalar(cx, name) : ABSENT;
    if (is_c_type(scalar)) {
        *out = copy_declaration(
            cx, &(c_declaration){.kind = DECLARED_TYPE, .name = name, .type = object_of(scalar)});
        return *out != NULL;
    }
    return scalar != FAILED && (*out != NULL || scope->is_header || borrow(cx, scope, name, out));
}

/* ---- Undefined structs ---- */

static bool borrow_members(context *cx, const c_type *type) {
    const c_declaration *definition = scope_find_included(type->scope, type->name);
    if (definition == NULL && !borrow(cx, type->scope, type->name, &definition)) {
        return false;
    }
    if (definition == NULL || definition->problem != NULL) {
        fail(cx, ERROR_FOREIGN, NIL, "%s %s", type->spelling,
             definition != NULL ? definition->problem : "is not defined, so its size is unknown");
        return false;
    }
    const c_layout *none = NULL;
    __atomic_compare_exchange_n(&((c_type *)type)->layout, &none, c_layout_of(definition->type),
                                false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return true;
}

bool c_require_size_slowly(context *cx, const c_type *type) {
    if (c_has_members(type) && c_layout_of(type) == NULL && !borrow_members(cx, type)) {
        return false;
    }
    if (c_size(type) == 0) {
        fail(cx, ERROR_FOREIGN, NIL, "%s %s", type->spelling,
             type->form == C_UNKNOWN ? "is not defined, so its size is unknown" : "has no size");
    }
    return c_size(type) != 0;
}

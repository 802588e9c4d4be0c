/* Searches layouts, through anonymous members and the macros that name nested ones. */
#include "ffi/types/member.h"

#include "ffi/types/layout.h"
#include "ffi/types/lookup.h"
#include "runtime/value/pair.h"
#include "runtime/value/symbol.h"

static bool search(const c_layout *layout, value name, c_member *out) {
    for (size_t i = 0; i < layout->count; i++) {
        const c_member *member = &layout->members[i];
        if (member->name == name) {
            *out = *member;
            return true;
        }
        if (member->name == FALSE_VALUE && search(c_layout_of(member->type), name, out)) {
            out->offset += member->offset;
            return true;
        }
    }
    return false;
}

static bool search_path(const c_type *type, value names, c_member *out) {
    *out = (c_member){.type = type};
    for (; names != NIL; names = cdr(names)) {
        const size_t outer = out->offset;
        if (c_layout_of(out->type) == NULL || !search(c_layout_of(out->type), car(names), out)) {
            return false;
        }
        out->offset += outer;
    }
    return true;
}

bool c_has_member(const c_type *type, value name, c_member *out) {
    if (!c_has_members(type)) {
        return false;
    }
    if (search(c_layout_of(type), name, out)) {
        return true;
    }
    const c_scope *scope = c_layout_of(type)->body->scope;
    const c_declaration *macro = scope != NULL ? scope_find_own(scope, name) : NULL;
    return macro != NULL && macro->kind == DECLARED_MEMBER &&
           search_path(type, macro->meaning, out);
}

bool c_find_member(context *cx, const c_type *type, value name, c_member *out) {
    if (!c_require_size(cx, type)) {
        return false;
    }
    if (is_symbol(name) && c_has_member(type, name, out)) {
        return true;
    }
    fail(cx, ERROR_FOREIGN, LIST(cx, name), "%s has no member named", type->spelling);
    return false;
}

bool c_require_address(context *cx, const c_type *type) {
    if (type->form == C_BIT_FIELD) {
        fail(cx, ERROR_FOREIGN, NIL, "a bit-field has no address");
    }
    return type->form != C_BIT_FIELD;
}

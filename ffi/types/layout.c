/* Lays out structs and unions as the C compiler does, and finds their members. */
#include "ffi/types/layout.h"

#include "runtime/value/buffer.h"
#include "runtime/value/c-text.h"
#include "runtime/value/map.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"

#include <string.h>

static bool claim_names(context *cx, map *taken, const c_member *member) {
    if (member->name == FALSE_VALUE) {
        const c_layout *inner = c_layout_of(member->type);
        bool claimed = true;
        for (size_t i = 0; claimed && i < inner->count; i++) {
            claimed = claim_names(cx, taken, &inner->members[i]);
        }
        return claimed;
    }
    if (map_get(taken, member->name) != ABSENT) {
        const char *name = string_to_c(cx, symbol_name(member->name));
        if (name != NULL) {
            fail(cx, ERROR_FOREIGN, NIL, "there are two members named %s", name);
        }
        return false;
    }
    return map_set(cx, taken, member->name, TRUE_VALUE);
}

static bool place_member(context *cx, c_form form, c_layout *layout, size_t index) {
    c_member *member = &layout->members[index];
    const c_type *type = member->type;
    const bool flexible =
        form == C_STRUCT && c_is_open_array(type) && index != 0 && index == layout->count - 1;
    if (!flexible && !c_require_size(cx, type)) {
        return false;
    }
    member->offset = form == C_STRUCT ? align_up(layout->size, c_alignment(type)) : 0;
    const size_t end = member->offset + c_size(type);
    if (end > C_MAX_SIZE) {
        fail(cx, ERROR_FOREIGN, NIL, "the struct is too large");
        return false;
    }
    layout->size = end > layout->size ? end : layout->size;
    layout->alignment =
        c_alignment(type) > layout->alignment ? c_alignment(type) : layout->alignment;
    layout->depth = c_depth(type) >= layout->depth ? c_depth(type) + 1 : layout->depth;
    layout->contains_floats |= c_contains_floats(type);
    layout->contains_pointers |= c_contains_pointers(type);
    return c_require_depth(cx, layout->depth);
}

const c_layout *c_lay_out(context *cx, c_form form, value members) {
    if (members == NIL) {
        fail(cx, ERROR_FOREIGN, NIL, "a struct or union without members is not supported");
        return NULL;
    }
    const size_t count = (size_t)list_length(cx, members);
    c_layout *layout = allocate(cx, array_size(sizeof(c_layout), count, sizeof(c_member)));
    if (layout == NULL) {
        return NULL;
    }
    layout->count = count;
    map taken = {0};
    for (size_t i = 0; i < count; i++, members = cdr(members)) {
        layout->members[i] = (c_member){car(car(members)), object_of(cdr(car(members))), 0};
        if (!safepoint(cx) || !place_member(cx, form, layout, i) ||
            !claim_names(cx, &taken, &layout->members[i])) {
            return NULL;
        }
    }
    layout->size = align_up(layout->size, layout->alignment);
    return layout;
}

bool c_define_members(context *cx, const c_type *type, const c_layout *layout) {
    const c_layout *earlier = NULL;
    if (__atomic_compare_exchange_n(&((c_type *)type)->layout, &earlier, layout, false,
                                    __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE) ||
        c_layouts_alike(earlier, layout)) {
        return true;
    }
    fail(cx, ERROR_FOREIGN, NIL, "%s is already defined with other members", type->spelling);
    return false;
}

static bool spell_member(context *cx, byte_buffer *text, const c_member *member) {
    const c_type *type = member->type;
    const char *name =
        member->name != FALSE_VALUE ? string_to_c(cx, symbol_name(member->name)) : "";
    const char *rest = type->spelling + type->hole;
    const bool spaced = member->name != FALSE_VALUE && rest[-1] != '*';
    return name != NULL && buffer_append(cx, text, type->spelling, type->hole) &&
           buffer_append(cx, text, " ", spaced ? 1 : 0) &&
           buffer_append(cx, text, name, strlen(name)) &&
           buffer_append(cx, text, rest, strlen(rest)) && buffer_append(cx, text, "; ", 2);
}

const c_type *make_anonymous_c_type(context *cx, c_form form, const c_layout *layout) {
    byte_buffer text = {0};
    for (size_t i = 0; i < layout->count && text.size <= C_MAX_SPELLING; i++) {
        if (!spell_member(cx, &text, &layout->members[i])) {
            return NULL;
        }
    }
    if (!buffer_append(cx, &text, "}", sizeof "}")) {
        return NULL;
    }
    c_type *type = make_named_c_type(cx, form, form == C_STRUCT ? "struct { " : "union { ",
                                     (const char *)text.bytes);
    if (type != NULL) {
        type->anonymous = true;
        type->layout = layout;
        type->depth = layout->depth;
    }
    return type;
}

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

bool c_has_member(const c_type *type, value name, c_member *out) {
    return c_has_members(type) && search(c_layout_of(type), name, out);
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

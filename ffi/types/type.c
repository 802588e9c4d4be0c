/* Derives C types from one another, spells them, and compares them. */
#include "ffi/types/type.h"

#include "runtime/value/buffer.h"
#include "runtime/value/c-text.h"
#include "runtime/value/string.h"

#include <stdio.h>
#include <string.h>

bool c_require_size(context *cx, const c_type *type) {
    if (LIKELY(c_size(type) != 0)) {
        return true;
    }
    const bool undefined = c_has_members(type) || type->form == C_UNKNOWN;
    fail(cx, ERROR_FOREIGN, NIL, "%s %s", type->spelling,
         undefined ? "is not defined, so its size is unknown" : "has no size");
    return false;
}

bool c_require_depth(context *cx, unsigned depth) {
    if (depth > C_MAX_DEPTH) {
        fail(cx, ERROR_FOREIGN, NIL, "the nesting is more than %d deep", C_MAX_DEPTH);
        return false;
    }
    return true;
}

/* A type spelled prefix, the base up to its hole, before, the new hole, after, and the rest. */
typedef struct {
    const char *prefix, *before, *after;
} affixes;

static c_type *spell(context *cx, c_form form, const char *base, size_t hole, affixes around) {
    const size_t new_hole = strlen(around.prefix) + hole + strlen(around.before);
    const size_t length = new_hole + strlen(around.after) + strlen(base + hole);
    if (length > C_MAX_SPELLING) {
        fail(cx, ERROR_FOREIGN, NIL, "the type takes more than %d characters to write out",
             C_MAX_SPELLING);
        return NULL;
    }
    char *spelling = allocate_bytes(cx, length + 1);
    c_type *type = allocate_object(cx, KIND_C_TYPE, sizeof(c_type));
    if (spelling == NULL || type == NULL) {
        return NULL;
    }
    (void)snprintf(spelling, length + 1, "%s%.*s%s%s%s", around.prefix, (int)hole, base,
                   around.before, around.after, base + hole);
    type->text = string_from_utf8(cx, spelling, length);
    if (type->text == FAILED) {
        return NULL;
    }
    freeze(type->text);
    type->form = form;
    type->spelling = spelling;
    type->hole = new_hole;
    return type;
}

c_type *make_named_c_type(context *cx, c_form form, const char *prefix, const char *name) {
    return spell(cx, form, name, strlen(name), (affixes){prefix, "", ""});
}

static c_type *derive(context *cx, c_form form, const c_type *target, unsigned depth,
                      affixes around) {
    if (!c_require_depth(cx, depth + 1)) {
        return NULL;
    }
    c_type *type = spell(cx, form, target->spelling, target->hole, around);
    if (type != NULL) {
        type->target = target;
        type->depth = depth + 1;
    }
    return type;
}

static const c_type *make_pointer_type(context *cx, const c_type *target, bool to_const) {
    const bool after_star = target->spelling[target->hole - 1] == '*';
    const bool bracketed = target->form == C_ARRAY || target->form == C_FUNCTION;
    const char *gap = after_star ? (to_const ? "const " : "") : " ";
    char before[sizeof "const (*"];
    (void)snprintf(before, sizeof before, "%s%s", gap, bracketed ? "(*" : "*");
    const affixes around = {to_const && !after_star ? "const " : "", before, bracketed ? ")" : ""};
    /* Nothing recurses through a pointer into a named struct, so its members add no depth. */
    c_type *type = derive(cx, C_POINTER, target, target->depth, around);
    if (type != NULL) {
        type->to_const = to_const;
        type->size = sizeof(void *);
        type->alignment = _Alignof(void *);
    }
    return type;
}

const c_type *c_pointer_to(context *cx, const c_type *target, bool to_const) {
    to_const = to_const && target->form != C_FUNCTION;
    const c_type **known = &((c_type *)target)->pointers[to_const];
    const c_type *type = __atomic_load_n(known, __ATOMIC_ACQUIRE);
    if (type == NULL) {
        type = make_pointer_type(cx, target, to_const);
        const c_type *none = NULL;
        __atomic_compare_exchange_n(known, &none, type, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
    }
    return type;
}

const c_type *c_array_of(context *cx, const c_type *element, size_t length) {
    if (!c_require_size(cx, element)) {
        return NULL;
    }
    const bool open = length == C_OPEN_LENGTH;
    if (!open && length > C_MAX_SIZE / c_size(element)) {
        fail(cx, ERROR_FOREIGN, NIL, "an array of %zu %s is too large", length, element->spelling);
        return NULL;
    }
    char brackets[sizeof "[18446744073709551615]"] = "[]";
    if (!open) {
        (void)snprintf(brackets, sizeof brackets, "[%zu]", length);
    }
    c_type *type = derive(cx, C_ARRAY, element, c_depth(element), (affixes){"", "", brackets});
    if (type != NULL) {
        type->length = length;
        type->size = open ? 0 : length * c_size(element);
        type->alignment = c_alignment(element);
    }
    return type;
}

static bool append(context *cx, byte_buffer *text, const char *more) {
    return buffer_append(cx, text, more, strlen(more));
}

const c_type *c_function_of(context *cx, const c_type *result, const c_type *const *parameters,
                            size_t count, bool variadic) {
    if (result->form == C_ARRAY || result->form == C_FUNCTION) {
        fail(cx, ERROR_FOREIGN, NIL, "a function cannot return %s", result->spelling);
        return NULL;
    }
    byte_buffer list = {0};
    unsigned depth = result->depth;
    bool spelled = true;
    for (size_t i = 0; spelled && i < count && list.size <= C_MAX_SPELLING; i++) {
        depth = parameters[i]->depth > depth ? parameters[i]->depth : depth;
        spelled =
            append(cx, &list, i == 0 ? "(" : ", ") && append(cx, &list, parameters[i]->spelling);
    }
    static const char *const endings[2][2] = {{"(void)", "(...)"}, {")", ", ...)"}};
    const char *ending = endings[count != 0][variadic];
    if (!spelled || !buffer_append(cx, &list, ending, strlen(ending) + 1)) {
        return NULL;
    }
    c_type *type =
        derive(cx, C_FUNCTION, result, depth, (affixes){"", "", (const char *)list.bytes});
    if (type != NULL) {
        type->parameters = parameters;
        type->length = count;
        type->variadic = variadic;
    }
    return type;
}

static bool functions_match(const c_type *a, const c_type *b,
                            bool (*match)(const c_type *, const c_type *)) {
    bool same = a->length == b->length && a->variadic == b->variadic && match(a->target, b->target);
    for (size_t i = 0; same && i < a->length; i++) {
        same = match(a->parameters[i], b->parameters[i]);
    }
    return same;
}

static bool passed_alike(const c_type *a, const c_type *b) {
    return (a->form == C_POINTER && b->form == C_POINTER) || c_types_alike(a, b);
}

bool c_functions_agree(const c_type *a, const c_type *b) {
    return a == b || functions_match(a, b, passed_alike);
}

bool c_layouts_alike(const c_layout *a, const c_layout *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        same = a->members[i].name == b->members[i].name &&
               c_types_alike(a->members[i].type, b->members[i].type);
    }
    return same;
}

/* The comparison follows the types' spelling, so the limits on a spelling bound its depth and its
 * time. */
bool c_types_alike(const c_type *a, const c_type *b) {
    if (a == b || a->form != b->form) {
        return a == b;
    }
    switch (a->form) {
    case C_INTEGER:
        return a->size == b->size && a->is_signed == b->is_signed;
    case C_POINTER:
        return c_types_alike(c_pointee(a), c_pointee(b));
    case C_ARRAY:
        return a->length == b->length && c_types_alike(a->target, b->target);
    case C_FUNCTION:
        return functions_match(a, b, c_types_alike);
    case C_STRUCT:
    case C_UNION:
        return a->anonymous && b->anonymous && c_layouts_alike(a->layout, b->layout);
    case C_UNKNOWN:
        return false;
    default:
        return true;
    }
}

/* Derives C types from one another, spells them, and compares them. */
#include "ffi/types/type.h"

#include "ffi/os/target.h"
#include "runtime/value/buffer.h"
#include "runtime/value/c-text.h"
#include "runtime/value/string.h"

#include <stdio.h>
#include <string.h>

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
    const bool open = length == C_OPEN_LENGTH;
    if (!open && array_size(0, length, c_size(element)) > C_MAX_SIZE) {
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

const c_type *c_aligned_to(context *cx, const c_type *type, size_t alignment) {
    c_type *copy = allocate(cx, sizeof(c_type));
    if (copy != NULL) {
        memcpy(copy, type, offsetof(c_type, pointers));
        copy->unaligned = type->unaligned != NULL ? type->unaligned : type;
        copy->alignment = alignment;
    }
    return copy;
}

const c_type *c_vector_of(context *cx, const c_type *element, size_t size) {
    const bool is_number = element->form != C_POINTER && element->form <= C_LONG_DOUBLE;
    if ((!is_number && (element->form != C_OPAQUE || element->target != NULL)) ||
        size > C_MAX_SIZE || (size & (size - 1)) != 0) {
        fail(cx, ERROR_FOREIGN, NIL, "there is no such complex or vector type of %s",
             element->spelling);
        return NULL;
    }
    char suffix[sizeof " __attribute__((vector_size(18446744073709551615)))"] = " _Complex";
    if (size != C_COMPLEX) {
        (void)snprintf(suffix, sizeof suffix, " __attribute__((vector_size(%zu)))", size);
    }
    c_type *type = derive(cx, C_OPAQUE, element, element->depth, (affixes){"", suffix, ""});
    if (type != NULL) {
        type->length = size;
        type->size = size == C_COMPLEX ? 2 * element->size : size;
        type->alignment = size == C_COMPLEX              ? element->alignment
                          : size < MOST_VECTOR_ALIGNMENT ? size
                                                         : MOST_VECTOR_ALIGNMENT;
    }
    return type;
}

const c_type *c_bit_field_of(context *cx, const c_type *integer, unsigned first_bit,
                             unsigned width) {
    char suffix[sizeof " : 4294967295"];
    (void)snprintf(suffix, sizeof suffix, " : %u", width);
    c_type *type = derive(cx, C_BIT_FIELD, integer, integer->depth, (affixes){"", "", suffix});
    if (type != NULL) {
        type->first_bit = (unsigned char)first_bit;
        type->length = width;
        type->size = (first_bit + width + 7) / 8;
        type->alignment = 1;
        type->is_signed = integer->is_signed;
        c_set_range(type, width);
    }
    return type;
}

static bool append(context *cx, byte_buffer *text, const char *more) {
    return buffer_append(cx, text, more, strlen(more));
}

c_type *c_function_of(context *cx, const c_type *result, const c_type *const *parameters,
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
    bool same = a->length == b->length && a->variadic == b->variadic &&
                a->has_other_convention == b->has_other_convention && match(a->target, b->target);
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

static bool member_types_alike(const c_type *a, const c_type *b);

bool c_layouts_alike(const c_layout *a, const c_layout *b) {
    bool same = a->count == b->count && a->size == b->size && a->alignment == b->alignment;
    for (size_t i = 0; same && a != b && i < a->count; i++) {
        same = a->members[i].name == b->members[i].name &&
               a->members[i].offset == b->members[i].offset &&
               member_types_alike(a->members[i].type, b->members[i].type);
    }
    return same;
}

typedef bool type_comparison(const c_type *a, const c_type *b);

/* How a comparison goes on to the parts of two types. */
typedef struct {
    type_comparison *elements, *pointees;
    bool opens_tags; /* it compares the members of structs that have tags */
} comparison_rules;

static bool structs_alike(const c_type *a, const c_type *b, bool opens_tags) {
    if (a->anonymous != b->anonymous || a->name != b->name) {
        return false;
    }
    const c_layout *first = c_layout_of(a);
    const c_layout *second = c_layout_of(b);
    return first == NULL || second == NULL || !(a->anonymous || opens_tags) ||
           c_layouts_alike(first, second);
}

static bool compare(const c_type *a, const c_type *b, comparison_rules rules) {
    if (a == b || a->form != b->form) {
        return a == b;
    }
    switch (a->form) {
    case C_INTEGER:
    case C_BIT_FIELD:
    case C_OPAQUE:
        return a->size == b->size && a->is_signed == b->is_signed && a->length == b->length &&
               a->first_bit == b->first_bit;
    case C_POINTER:
        return rules.pointees(c_pointee(a), c_pointee(b));
    case C_ARRAY:
        return a->length == b->length && rules.elements(a->target, b->target);
    case C_FUNCTION:
        return functions_match(a, b, rules.elements);
    case C_STRUCT:
    case C_UNION:
        return structs_alike(a, b, rules.opens_tags);
    case C_UNKNOWN:
        return false;
    default:
        return true;
    }
}

/* What a member points to is compared by its tag alone, so that a comparison has an end. */
static bool alike_by_tag(const c_type *a, const c_type *b) {
    return compare(a, b, (comparison_rules){alike_by_tag, alike_by_tag, false});
}

static bool member_types_alike(const c_type *a, const c_type *b) {
    return compare(a, b, (comparison_rules){member_types_alike, alike_by_tag, true});
}

bool c_types_alike(const c_type *a, const c_type *b) {
    return compare(a, b, (comparison_rules){c_types_alike, c_types_alike, true});
}

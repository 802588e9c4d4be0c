/* Lays out structs and unions as GCC does, and as Clang does after it. */
#include "ffi/types/layout.h"

#include "ffi/os/target.h"
#include "ffi/types/lookup.h"
#include "runtime/value/buffer.h"
#include "runtime/value/c-text.h"
#include "runtime/value/map.h"
#include "runtime/value/symbol.h"

#include <string.h>

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static bool is_bit_field(const c_field *field) {
    return field->width != NOT_A_BIT_FIELD;
}

bool c_check_field(context *cx, const c_field *field) {
    const c_type *type = field->type;
    if (!is_bit_field(field)) {
        /* GNU C has empty structs and arrays, which take no room. */
        return type->form == C_ARRAY || c_layout_of(type) != NULL || c_require_size(cx, type);
    }
    const int most = type->form == C_BOOL ? 1 : 8 * (int)type->size;
    if (!c_is_integral(type) || field->width > most ||
        (field->width == 0 && is_true(field->name))) {
        fail(cx, ERROR_FOREIGN, NIL, "there can be no such bit-field of %s, of %d bits",
             type->spelling, field->width);
        return false;
    }
    return true;
}

/* ---- Placing the fields ---- */

typedef struct {
    const c_body *body;
    c_layout *layout;
    size_t byte;              /* the first free bit is in this byte */
    unsigned bit;             /* and is this one of it */
    size_t natural_alignment; /* of the members' types, with no attribute */

    /* For Microsoft's bit-fields: the size of the type of the run that is open, or zero; and where
     * its storage ends. */
    size_t run_size, run_end;
} placement;

static bool is_packed(const placement *at, const c_field *field) {
    return field->is_packed || at->body->is_packed;
}

static size_t within_packing(const placement *at, size_t alignment) {
    return at->body->packing != 0 && at->body->packing < alignment ? at->body->packing : alignment;
}

static size_t alignment_of(const placement *at, const c_field *field) {
    return within_packing(
        at, larger(is_packed(at, field) ? 1 : c_alignment(field->type), field->alignment));
}

static size_t end_of_bytes(const placement *at) {
    return at->run_size != 0 ? at->run_end : at->byte + (at->bit != 0);
}

static void move_to_boundary(placement *at, size_t alignment) {
    at->byte = align_up(end_of_bytes(at), alignment);
    at->bit = 0;
    at->run_size = 0;
}

static void align_whole(const placement *at, size_t alignment) {
    at->layout->alignment = larger(at->layout->alignment, alignment);
}

/* A bit-field follows the one before, unless it would then span more units of its type's alignment
 * than that type does. Packing lifts that rule. */
static void place_bit_field(placement *at, const c_field *field) {
    const size_t unit = c_alignment(field->type);
    const bool affects_whole = is_true(field->name) || UNNAMED_BIT_FIELDS_ALIGN;
    if (field->width == 0) {
        move_to_boundary(at, larger(unit, field->alignment));
        align_whole(at, affects_whole ? larger(unit, field->alignment) : 1);
        return;
    }
    if (field->alignment != 0) {
        move_to_boundary(at, within_packing(at, field->alignment));
    }
    const size_t end = at->byte % unit + (at->bit + (unsigned)field->width + 7) / 8;
    const bool has_packing = at->body->packing != 0;
    if (!is_packed(at, field) && !has_packing && align_up(end, unit) > field->type->size) {
        move_to_boundary(at, unit);
    }
    if (affects_whole) {
        align_whole(at,
                    larger(alignment_of(at, field), has_packing ? within_packing(at, unit) : 1));
    }
}

/* A bit-field of no width counts only where it ends a run. */
static void place_microsoft_bit_field(placement *at, const c_field *field) {
    const size_t size = field->type->size;
    if (field->width == 0) {
        if (at->run_size != 0) {
            move_to_boundary(at, alignment_of(at, field));
            align_whole(at, within_packing(at, c_alignment(field->type)));
        }
        return;
    }
    if (at->run_size != size || 8 * (at->run_end - at->byte) < at->bit + (unsigned)field->width) {
        move_to_boundary(at, at->run_size == size ? 1 : alignment_of(at, field));
        at->run_size = size;
        at->run_end = at->byte + size;
    }
    align_whole(at, alignment_of(at, field));
}

static void place_whole_field(placement *at, const c_field *field) {
    const c_type *plain = field->type->unaligned != NULL ? field->type->unaligned : field->type;
    const size_t natural_offset = align_up(end_of_bytes(at), c_alignment(plain));
    move_to_boundary(at, alignment_of(at, field));
    align_whole(at, alignment_of(at, field));
    at->layout->is_realigned |= at->byte != natural_offset;
}

static void move_past(placement *at, const c_field *field) {
    const unsigned bits = at->bit + (is_bit_field(field) ? (unsigned)field->width : 0);
    at->byte += is_bit_field(field) ? bits / 8 : c_size(field->type);
    at->bit = bits % 8;
    const bool is_union = at->body->form == C_UNION;
    at->run_size = is_union ? 0 : at->run_size;
    at->layout->size = larger(at->layout->size, end_of_bytes(at));
    if (is_union) {
        at->byte = at->bit = 0;
    }
}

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

static bool holds_realigned(const c_type *type) {
    while (type->form == C_ARRAY) {
        type = type->target;
    }
    return c_layout_of(type) != NULL && c_layout_of(type)->is_realigned;
}

static bool add_member(context *cx, placement *at, const c_field *field, map *taken) {
    c_layout *layout = at->layout;
    const c_type *type = field->type;
    at->natural_alignment = larger(at->natural_alignment,
                                   c_alignment(type->unaligned != NULL ? type->unaligned : type));
    layout->depth = c_depth(type) >= layout->depth ? c_depth(type) + 1 : layout->depth;
    layout->contains_floats |= c_contains_floats(type);
    layout->contains_pointers |= c_contains_pointers(type);
    layout->is_realigned |= holds_realigned(type);
    if (is_bit_field(field)) {
        type = c_bit_field_of(cx, type, at->bit, (unsigned)field->width);
    }
    c_member *member = &layout->members[layout->count++];
    *member = (c_member){field->name, type, at->byte};
    return type != NULL && c_require_depth(cx, layout->depth) && claim_names(cx, taken, member);
}

static bool place_field(context *cx, placement *at, const c_field *field, map *taken) {
    if (!is_bit_field(field)) {
        place_whole_field(at, field);
    } else {
        at->layout->has_bit_fields = true;
        (HAS_MICROSOFT_BIT_FIELDS ? place_microsoft_bit_field : place_bit_field)(at, field);
    }
    const bool is_padding = is_bit_field(field) && !is_true(field->name);
    if (!is_padding && !add_member(cx, at, field, taken)) {
        return false;
    }
    move_past(at, field);
    if (at->layout->size > C_MAX_SIZE) {
        fail(cx, ERROR_FOREIGN, NIL, "the struct is too large");
        return false;
    }
    return safepoint(cx);
}

const c_layout *c_lay_out(context *cx, const c_body *body) {
    size_t count = 0;
    for (const c_field *field = body->fields; field != NULL; field = field->next) {
        count++;
    }
    c_layout *layout = allocate(cx, array_size(sizeof(c_layout), count, sizeof(c_member)));
    if (layout == NULL) {
        return NULL;
    }
    layout->body = body;
    layout->alignment = larger(body->alignment, 1);
    placement at = {body, layout, .natural_alignment = 1};
    map taken = {0};
    for (const c_field *field = body->fields; field != NULL; field = field->next) {
        if (!place_field(cx, &at, field, &taken)) {
            return NULL;
        }
    }
    layout->size = align_up(layout->size, layout->alignment);
    layout->is_realigned |= layout->alignment != at.natural_alignment;
    return layout;
}

/* ---- Anonymous types ---- */

static bool spell_field(context *cx, byte_buffer *text, const c_field *field) {
    const c_type *type = field->type;
    const char *rest = type->spelling + type->hole;
    const bool is_named = is_true(field->name);
    return buffer_format(cx, text, "%.*s%s%s%s", (int)type->hole, type->spelling,
                         is_named && rest[-1] != '*' ? " " : "",
                         is_named ? c_name_text(cx, field->name) : "", rest) &&
           (!is_bit_field(field) || buffer_format(cx, text, " : %d", field->width)) &&
           buffer_append(cx, text, "; ", 2);
}

const c_type *make_anonymous_c_type(context *cx, const c_layout *layout) {
    const c_form form = layout->body->form;
    byte_buffer text = {0};
    for (const c_field *field = layout->body->fields; field != NULL && text.size <= C_MAX_SPELLING;
         field = field->next) {
        if (!spell_field(cx, &text, field)) {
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

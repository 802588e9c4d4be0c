/* Saves a C type as its name in a scope, or as what it was derived from. No size or offset is
 * stored, so the process that loads it lays it out for its own machine. */
#include "ffi/embed/c-type-kinds.h"

#include "ffi/parse/parse.h"
#include "ffi/types/declare.h"
#include "ffi/types/layout.h"
#include "ffi/types/lookup.h"
#include "ffi/types/scalar.h"
#include "runtime/image/reader.h"
#include "runtime/image/writer.h"
#include "runtime/value/c-text.h"

static const c_type *type_of(value v) {
    return object_of(v);
}

static image_code code_of(const c_type *type) {
    if (type->unaligned != NULL) {
        return CODE_C_ALIGNED_TYPE;
    }
    if (type->name != NULL) {
        return CODE_C_NAMED_TYPE;
    }
    switch (type->form) {
    case C_POINTER:
        return CODE_C_POINTER_TYPE;
    case C_ARRAY:
        return CODE_C_ARRAY_TYPE;
    case C_FUNCTION:
        return CODE_C_FUNCTION_TYPE;
    case C_OPAQUE:
        return CODE_C_VECTOR_TYPE;
    default:
        return CODE_C_ANONYMOUS_TYPE;
    }
}

static bool has_code(const image_writer *out __attribute__((unused)), const image_kind *kind,
                     value object) {
    return code_of(type_of(object)) == kind->code;
}

static value make_from_text(image_reader *in, stored_object stored) {
    return object_value(c_type_argument(in->cx, global_c_scope(in->cx), stored.parts[0]));
}

/* ---- Named types ---- */

static void save_named(image_writer *out, value object) {
    const c_type *type = type_of(object);
    put(out, type->scope != NULL ? object_value(type->scope) : FALSE_VALUE);
    put(out, type->name);
    put(out, type->text);
    put(out, make_boolean(type->form == C_UNION));
}

static value make_named(image_reader *in, stored_object stored) {
    context *cx = in->cx;
    const value *parts = stored.parts;
    if (!is_true(parts[0])) {
        const value scalar = c_find_scalar(cx, parts[1]);
        return scalar != ABSENT ? scalar : object_value(c_unknown_type(cx, parts[1]));
    }
    const char *spelling = string_to_c(cx, parts[2]);
    if (spelling == NULL || spelling[0] == '\0') {
        return spelling != NULL ? damaged(in, "a C type has no name") : FAILED;
    }
    return object_value(scope_tagged_type(
        cx, object_of(parts[0]), is_true(parts[3]) ? C_UNION : C_STRUCT, parts[1], spelling));
}

/* ---- Derived types ---- */

static void save_pointer(image_writer *out, value object) {
    put(out, object_value(type_of(object)->target));
    put(out, make_boolean(type_of(object)->to_const));
}

static value make_pointer(image_reader *in, stored_object stored) {
    return object_value(c_pointer_to(in->cx, type_of(stored.parts[0]), is_true(stored.parts[1])));
}

/* Zero stands for an open array's length. */
static void save_sequence(image_writer *out, value object) {
    const c_type *type = type_of(object);
    put(out, object_value(type->target));
    put_integer(out, c_is_open_array(type) ? 0 : (int64_t)type->length);
}

static bool has_size(context *cx, const c_type *type) {
    return c_layout_of(type) != NULL || c_require_size(cx, type);
}

static size_t size_in(value part) {
    return (size_t)fixnum_of(part);
}

static value make_array(image_reader *in, stored_object stored) {
    const c_type *element = type_of(stored.parts[0]);
    const size_t length = size_in(stored.parts[1]);
    return has_size(in->cx, element)
               ? object_value(c_array_of(in->cx, element, length != 0 ? length : C_OPEN_LENGTH))
               : FAILED;
}

static value make_vector_type(image_reader *in, stored_object stored) {
    return object_value(c_vector_of(in->cx, type_of(stored.parts[0]), size_in(stored.parts[1])));
}

static void save_aligned(image_writer *out, value object) {
    put(out, object_value(type_of(object)->unaligned));
    put_integer(out, (int64_t)type_of(object)->alignment);
}

static bool is_alignment_or_zero(value part) {
    return size_in(part) <= C_MAX_ALIGNMENT && (size_in(part) & (size_in(part) - 1)) == 0;
}

static value make_aligned(image_reader *in, stored_object stored) {
    const c_type *type = type_of(stored.parts[0]);
    if (!is_alignment_or_zero(stored.parts[1]) || size_in(stored.parts[1]) == 0) {
        return damaged(in, "a C type has no proper alignment");
    }
    return has_size(in->cx, type)
               ? object_value(c_aligned_to(in->cx, type, size_in(stored.parts[1])))
               : FAILED;
}

static void save_function(image_writer *out, value object) {
    const c_type *type = type_of(object);
    put(out, object_value(type->target));
    put(out, make_boolean(type->variadic));
    put(out, make_boolean(type->has_other_convention));
    for (size_t i = 0; i < type->length; i++) {
        put(out, object_value(type->parameters[i]));
    }
}

static bool is_parameter_type(const c_type *type) {
    return type->form != C_VOID && type->form != C_ARRAY && type->form != C_FUNCTION &&
           type->form != C_UNKNOWN;
}

static value make_function(image_reader *in, stored_object stored) {
    enum { FIRST_PARAMETER = 3 };
    const size_t count = stored.count - FIRST_PARAMETER;
    const c_type **parameters =
        (const c_type **)allocate(in->cx, array_size(1, count, sizeof(c_type *)));
    if (parameters == NULL) {
        return FAILED;
    }
    bool is_proper = count <= C_MAX_PARAMETERS && type_of(stored.parts[0])->form != C_UNKNOWN;
    for (size_t i = 0; is_proper && i < count; i++) {
        parameters[i] = type_of(stored.parts[FIRST_PARAMETER + i]);
        is_proper = is_parameter_type(parameters[i]);
    }
    if (!is_proper) {
        return damaged(in, "a C function has no proper type");
    }
    c_type *type = c_function_of(in->cx, type_of(stored.parts[0]), parameters, count,
                                 is_true(stored.parts[1]));
    if (type != NULL) {
        type->has_other_convention = is_true(stored.parts[2]);
    }
    return object_value(type);
}

/* ---- Anonymous structs and unions ---- */

enum { FIRST_FIELD = 5, PARTS_PER_FIELD = 5 };

static void save_anonymous(image_writer *out, value object) {
    const c_body *body = type_of(object)->layout->body;
    put(out, object_value(body->scope));
    put(out, make_boolean(body->form == C_UNION));
    put_integer(out, (int64_t)body->alignment);
    put_integer(out, (int64_t)body->packing);
    put(out, make_boolean(body->is_packed));
    for (const c_field *field = body->fields; field != NULL; field = field->next) {
        put(out, field->name);
        put(out, object_value(field->type));
        put(out, field->width != NOT_A_BIT_FIELD ? make_fixnum(field->width) : FALSE_VALUE);
        put_integer(out, (int64_t)field->alignment);
        put(out, make_boolean(field->is_packed));
    }
}

static c_field *make_field(image_reader *in, const value *parts, c_field *next) {
    const bool is_bit_field = is_true(parts[2]);
    if (!is_alignment_or_zero(parts[3]) || (is_bit_field && size_in(parts[2]) > UINT8_MAX) ||
        (!is_bit_field && !is_true(parts[0]) && c_layout_of(type_of(parts[1])) == NULL)) {
        damaged(in, "a C struct has no proper member");
        return NULL;
    }
    c_field *field = safepoint(in->cx) ? allocate(in->cx, sizeof(c_field)) : NULL;
    if (field != NULL) {
        *field = (c_field){next,
                           parts[0],
                           type_of(parts[1]),
                           is_bit_field ? (int)size_in(parts[2]) : NOT_A_BIT_FIELD,
                           size_in(parts[3]),
                           is_true(parts[4])};
    }
    return field != NULL && c_check_field(in->cx, field) ? field : NULL;
}

static value make_anonymous(image_reader *in, stored_object stored) {
    const value *parts = stored.parts;
    if (!is_alignment_or_zero(parts[2]) || !is_alignment_or_zero(parts[3])) {
        return damaged(in, "a C type has no proper alignment");
    }
    c_body *body = allocate(in->cx, sizeof(c_body));
    if (body == NULL) {
        return FAILED;
    }
    *body = (c_body){is_true(parts[1]) ? C_UNION : C_STRUCT,
                     object_of(parts[0]),
                     NULL,
                     size_in(parts[2]),
                     size_in(parts[3]),
                     is_true(parts[4])};
    for (size_t end = stored.count; end > FIRST_FIELD; end -= PARTS_PER_FIELD) {
        if ((body->fields = make_field(in, parts + end - PARTS_PER_FIELD, body->fields)) == NULL) {
            return FAILED;
        }
    }
    const c_layout *layout = c_lay_out(in->cx, body);
    return layout != NULL ? object_value(make_anonymous_c_type(in->cx, layout)) : FAILED;
}

#define TYPE_KIND(code, saver, parts, maker)                                                \
    {                                                                                       \
        code, .holds = KIND_C_TYPE, .accepts = has_code, .save = (saver), .shape = (parts), \
              .makers = ALL_PARTS, .make = (maker)                                          \
    }

const image_kind c_type_kinds[] = {
    TYPE_KIND(CODE_C_NAMED_TYPE, save_named, "Xstb", make_named),
    TYPE_KIND(CODE_C_POINTER_TYPE, save_pointer, "yb", make_pointer),
    TYPE_KIND(CODE_C_ARRAY_TYPE, save_sequence, "yn", make_array),
    TYPE_KIND(CODE_C_FUNCTION_TYPE, save_function, "ybb(y)", make_function),
    TYPE_KIND(CODE_C_ALIGNED_TYPE, save_aligned, "yn", make_aligned),
    TYPE_KIND(CODE_C_VECTOR_TYPE, save_sequence, "yn", make_vector_type),
    TYPE_KIND(CODE_C_ANONYMOUS_TYPE, save_anonymous, "xbnnb(SyNnb)", make_anonymous),
    TYPE_KIND(CODE_C_TYPE_OF_VERSION_1, NULL, "t", make_from_text),
    {0},
};

/* Converts numbers, pointers and the initializers of structs and arrays. */
#include "ffi/data/convert.h"

#include "ffi/data/bit-field.h"
#include "ffi/data/string-cache.h"
#include "ffi/types/member.h"
#include "ffi/types/scope.h"
#include "runtime/value/c-text.h"
#include "runtime/value/pair.h"
#include "runtime/value/recursion.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"
#include "runtime/value/work.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

bool c_text_length(context *cx, const char *text, size_t most, size_t *length) {
    slices each = slices_of(most);
    for (*length = 0; *length == each.end && next_slice(cx, &each);) {
        *length += strnlen(text + each.start, each.end - each.start);
    }
    return !each.interrupted;
}

static value text_value(context *cx, const char *text) {
    const uint8_t *bytes = (const uint8_t *)text;
    size_t size;
    size_t valid;
    if (!c_text_length(cx, text, SIZE_MAX, &size) || !measure_utf8(cx, bytes, size, &valid)) {
        return FAILED;
    }
    return valid == size ? decode_utf8(cx, bytes, size) : make_bytevector(cx, bytes, size);
}

value c_pointer_value(context *cx, const c_type *type, void *address) {
    if (address != NULL && c_is_text(type)) {
        return text_value(cx, address);
    }
    return make_c_pointer(cx, type, address, UNKNOWN_EXTENT);
}

typedef union {
    void *address;
    float single;
    double number;
    long double extended;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
} scalar;

/* Converts to double without changing the floating-point exception flags; see
 * runtime/os/floating.h. */
static double narrow(long double extended) {
    fenv_t before;
    feholdexcept(&before);
    const volatile long double wide = extended;
    const volatile double number = (double)wide;
    fesetenv(&before);
    return number;
}

static value has_no_value(context *cx, const c_type *type) {
    return fail(cx, ERROR_FOREIGN, NIL, "%s has no value in Scheme; use its address",
                type->spelling);
}

value c_load_slowly(context *cx, const c_type *type, const void *place) {
    scalar raw;
    switch (type->form) {
    case C_POINTER:
        memcpy(&raw, place, sizeof raw.address);
        return c_pointer_value(cx, type, raw.address);
    case C_FLOAT:
        memcpy(&raw, place, sizeof raw.single);
        return make_flonum(cx, raw.single);
    case C_DOUBLE:
        memcpy(&raw, place, sizeof raw.number);
        return make_flonum(cx, raw.number);
    case C_LONG_DOUBLE:
        memcpy(&raw, place, sizeof raw.extended);
        return make_flonum(cx, narrow(raw.extended));
    case C_VOID:
        return UNSPECIFIED;
    case C_BIT_FIELD:
        return c_integer_value(cx, type->target, c_load_bit_field(type, place));
    case C_VA_LIST:
    case C_OPAQUE:
        return has_no_value(cx, type);
    default: {
        const value copy = c_allocate(cx, type, 1);
        if (copy != FAILED) {
            memcpy(as_c_pointer(copy)->address, place, c_size(type));
        }
        return copy;
    }
    }
}

static bool mismatch(context *cx, const char *wanted, const c_type *type, value got) {
    fail(cx, ERROR_TYPE, LIST(cx, got), "expected %s for %s, got", wanted, type->spelling);
    return false;
}

bool c_integer_bits_slowly(context *cx, const c_type *type, value v, uint64_t *bits) {
    int64_t number;
    if (type->form == C_BOOL) {
        *bits = is_true(v);
        return is_boolean(v) || mismatch(cx, "a boolean", type, v);
    }
    if (is_character(v)) {
        /* A byte beyond ASCII is only part of a character. */
        *bits = character_of(v);
        if (*bits <= (c_is_byte(type) ? 0x7f : type->maximum)) {
            return true;
        }
    } else if (!is_exact_integer(v)) {
        return mismatch(cx, "an exact integer", type, v);
    } else if (integer_to_uint64(v, bits)) {
        if (*bits <= type->maximum) {
            return true;
        }
    } else if (integer_to_int64(v, &number) && number >= type->minimum) {
        *bits = (uint64_t)number;
        return true;
    }
    fail(cx, ERROR_RANGE, LIST(cx, v),
         "expected an integer from %" PRId64 " to %" PRIu64 " for %s, got", type->minimum,
         type->maximum, type->spelling);
    return false;
}

static bool to_integer(context *cx, const c_type *type, value v, scalar *raw) {
    uint64_t bits;
    if (!c_integer_bits(cx, type, v, &bits)) {
        return false;
    }
    switch (type->size) {
    case sizeof raw->u8:
        raw->u8 = (uint8_t)bits;
        break;
    case sizeof raw->u16:
        raw->u16 = (uint16_t)bits;
        break;
    case sizeof raw->u32:
        raw->u32 = (uint32_t)bits;
        break;
    default:
        raw->u64 = bits;
        break;
    }
    return true;
}

static bool store_bit_field(context *cx, const c_type *type, value v, void *place) {
    uint64_t bits;
    if (!c_integer_bits(cx, type->target->form == C_BOOL ? type->target : type, v, &bits)) {
        return false;
    }
    c_store_bit_field(type, place, bits);
    return true;
}

static bool to_floating(context *cx, const c_type *type, value v, scalar *raw) {
    double number;
    if (is_flonum(v)) {
        number = flonum_of(v);
    } else if (!is_real(v)) {
        return mismatch(cx, "a real number", type, v);
    } else if (!real_to_double(cx, v, &number)) {
        return false;
    }
    if ((isinf(number) && !is_flonum(v)) ||
        (type->form == C_FLOAT && isinf((float)number) && !isinf(number))) {
        fail(cx, ERROR_RANGE, LIST(cx, v), "expected a number in the range of %s, got",
             type->spelling);
        return false;
    }
    if (type->form == C_FLOAT) {
        raw->single = (float)number;
    } else if (type->form == C_DOUBLE) {
        raw->number = number;
    } else {
        raw->extended = number;
    }
    return true;
}

static const c_layout *layout_from_header(const c_type *type) {
    return type->scope != NULL && type->scope->is_header ? c_layout_of(type) : NULL;
}

/* Two headers may have read one struct with different feature macros, which rename its members:
 * _GNU_SOURCE does that to fd_set. */
static bool differ_only_in_names(const c_type *wanted, const c_type *given) {
    const c_layout *a = layout_from_header(wanted);
    const c_layout *b = layout_from_header(given);
    bool same = a != NULL && b != NULL && wanted->name == given->name && a->size == b->size &&
                a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        same = a->members[i].offset == b->members[i].offset &&
               c_types_alike(a->members[i].type, b->members[i].type);
    }
    return same;
}

bool c_points_alike(const c_type *wanted, const c_type *given) {
    if (wanted == given || wanted->form == C_VOID || given->form == C_VOID) {
        return true;
    }
    if (wanted->form == C_FUNCTION && given->form == C_FUNCTION) {
        return c_functions_agree(wanted, given);
    }
    return (c_is_byte(wanted) && c_is_byte(given)) || c_types_alike(wanted, given) ||
           differ_only_in_names(wanted, given);
}

static bool string_address(context *cx, const c_type *type, value text, copy_keeper keeper,
                           void **address) {
    if (!c_takes_string(type)) {
        return mismatch(cx, "a pointer", type, text);
    }
    if (keeper == KEPT_BY_NOTHING) {
        return mismatch(cx, "a pointer (nothing here would keep a string's copy alive)", type,
                        text);
    }
    *address = keeper == KEPT_BY_STRING && c_is_text(type) ? cached_c_text(cx, text)
                                                           : string_to_c(cx, text);
    return *address != NULL;
}

static bool bytevector_address(context *cx, const c_type *type, value bytes, void **address) {
    const c_type *target = c_pointee(type);
    if (target->form == C_FUNCTION) {
        return mismatch(cx, "a function", type, bytes);
    }
    if (!type->to_const && !is_mutable(bytes, KIND_BYTEVECTOR)) {
        return mismatch(cx, "a bytevector that is not a literal", type, bytes);
    }
    if (!c_is_byte(target) && as_bytevector(bytes)->length < c_size(target)) {
        return mismatch(cx, "room for one element", type, bytes);
    }
    *address = as_bytevector(bytes)->bytes;
    return true;
}

static bool callback_address(context *cx, const c_type *type, value callback, void **address) {
    const callback_head *head = object_of(callback);
    if (__atomic_load_n(&head->released, __ATOMIC_RELAXED)) {
        return mismatch(cx, "a callback that is not released", type, callback);
    }
    *address = head->code;
    return c_points_alike(type->target, head->type) ||
           mismatch(cx, "a callback of that type", type, callback);
}

bool c_address(context *cx, const c_type *type, value v, copy_keeper keeper, void **address) {
    if (is_c_pointer(v)) {
        const c_type *given = as_c_pointer(v)->type;
        *address = as_c_pointer(v)->address;
        return c_points_alike(c_pointee(type), c_pointee(given)) ||
               mismatch(cx,
                        strcmp(type->spelling, given->spelling) != 0
                            ? "a pointer of that type"
                            : "a pointer of that type (two declarations of its name differ)",
                        type, v);
    }
    if (v == FALSE_VALUE) {
        *address = NULL;
        return true;
    }
    if (is_string(v)) {
        return string_address(cx, type, v, keeper, address);
    }
    if (is_bytevector(v)) {
        return bytevector_address(cx, type, v, address);
    }
    if (is_kind(v, KIND_CALLBACK)) {
        return callback_address(cx, type, v, address);
    }
    if (is_foreign_function(v)) {
        const foreign_head *function = object_of(v);
        *address = foreign_code(cx, function);
        return *address != NULL && (c_points_alike(type->target, function->type) ||
                                    mismatch(cx, "a function of that type", type, v));
    }
    if (is_kind(v, KIND_DEAD)) {
        return wrong_type(cx, "a pointer", v) != FAILED;
    }
    if (c_is_function_pointer(type)) {
        return mismatch(cx, "a callback, from c-callback, or #f", type, v);
    }
    return mismatch(cx, c_is_char_pointer(type) ? "a string, a pointer or #f" : "a pointer or #f",
                    type, v);
}

static bool overfull(context *cx, const c_type *type, value initializer) {
    fail(cx, ERROR_RANGE, LIST(cx, initializer), "%s is too small for", type->spelling);
    return false;
}

/* As in C, a string that just fills the array has no NUL. */
static bool store_bytes(context *cx, const c_type *type, value v, char *place) {
    size_t size;
    const void *bytes;
    if (is_string(v)) {
        bytes = encode_utf8(cx, as_string(v)->characters, as_string(v)->length, &size);
    } else {
        bytes = as_bytevector(v)->bytes;
        size = as_bytevector(v)->length;
    }
    if (bytes == NULL || size > c_size(type)) {
        return bytes != NULL && overfull(cx, type, v);
    }
    return move_bytes(cx, place, bytes, size);
}

static bool store_elements(context *cx, const c_type *type, value items, char *place,
                           copy_keeper keeper) {
    if (c_is_open_array(type) || vector_length(items) > type->length) {
        return overfull(cx, type, items);
    }
    for (size_t i = 0; i < vector_length(items); i++) {
        if (!safepoint(cx) || !c_store(cx, type->target, vector_ref(items, i),
                                       place + i * c_size(type->target), keeper)) {
            return false;
        }
    }
    return true;
}

/* A symbol names the member that the next item is for. Other items fill the members in order. */
static bool store_members(context *cx, const c_type *type, value items, char *place,
                          copy_keeper keeper) {
    const c_layout *layout = c_layout_of(type);
    size_t next = 0;
    const size_t end = type->form == C_UNION && layout->count != 0 ? 1 : layout->count;
    for (size_t i = 0; i < vector_length(items); i++) {
        c_member member;
        value item = vector_ref(items, i);
        if (is_symbol(item)) {
            if (++i == vector_length(items)) {
                return mismatch(cx, "a value after the member's name", type, item);
            }
            if (!c_find_member(cx, type, item, &member)) {
                return false;
            }
            item = vector_ref(items, i);
            next = SIZE_MAX;
        } else if (next == SIZE_MAX) {
            return mismatch(cx, "a member's name", type, item);
        } else if (next == end) {
            return overfull(cx, type, items);
        } else {
            member = layout->members[next++];
        }
        if (!safepoint(cx) || !c_store(cx, member.type, item, place + member.offset, keeper)) {
            return false;
        }
    }
    return true;
}

static bool copy_aggregate(context *cx, const c_type *type, value v, char *place) {
    const c_pointer *source = as_c_pointer(v);
    if (!c_types_alike(type->form == C_ARRAY ? type->target : type, c_pointee(source->type))) {
        return mismatch(cx, "a pointer to that type", type, v);
    }
    if (!c_require_within(cx, &source->extent, source->address, c_size(type))) {
        return false;
    }
    return move_bytes(cx, place, source->address, c_size(type));
}

static bool store_aggregate(context *cx, const c_type *type, value v, char *place,
                            copy_keeper keeper) {
    if (is_c_pointer(v)) {
        return copy_aggregate(cx, type, v, place);
    }
    if (!fill_bytes(cx, place, 0, c_size(type))) {
        return false;
    }
    if (type->form == C_ARRAY && (is_bytevector(v) || (is_string(v) && c_is_byte(type->target)))) {
        return store_bytes(cx, type, v, place);
    }
    if (!is_vector(v) && !is_pair(v) && v != NIL) {
        return mismatch(cx, "a list, a vector or a pointer", type, v);
    }
    const value items = is_vector(v) ? v : vector_from_list(cx, v);
    if (items == FAILED || !room_to_recurse(cx)) {
        return false;
    }
    return type->form == C_ARRAY ? store_elements(cx, type, items, place, keeper)
                                 : store_members(cx, type, items, place, keeper);
}

bool c_store(context *cx, const c_type *type, value v, void *place, copy_keeper keeper) {
    if (type->form == C_DOUBLE && is_flonum(v)) {
        memcpy(place, &(double){flonum_of(v)}, sizeof(double));
        return true;
    }
    if (c_is_aggregate(type)) {
        return store_aggregate(cx, type, v, place, keeper);
    }
    if (type->form > C_LONG_DOUBLE) {
        return type->form == C_BIT_FIELD ? store_bit_field(cx, type, v, place)
                                         : has_no_value(cx, type) != FAILED;
    }
    scalar raw;
    memset(&raw, 0, sizeof raw);
    const bool converted = type->form == C_POINTER ? c_address(cx, type, v, keeper, &raw.address)
                           : c_is_integral(type)   ? to_integer(cx, type, v, &raw)
                                                   : to_floating(cx, type, v, &raw);
    if (converted) {
        memcpy(place, &raw, type->size);
    }
    return converted;
}

void *c_build(context *cx, const c_type *type, value v, copy_keeper keeper) {
    void *built = c_allocate_lent(cx, c_size(type));
    return built != NULL && c_store(cx, type, v, built, keeper) ? built : NULL;
}

value c_explain(context *cx, const char *format, ...) {
    const condition *cause = is_condition(cx->condition) ? as_condition(cx->condition) : NULL;
    if (cause == NULL || status_of_raised(cx->condition) != FOSTER_RAISED) {
        return FAILED;
    }
    char where[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(where, sizeof where, format, arguments);
    va_end(arguments);
    const char *message = string_to_c(cx, cause->message);
    return message != NULL ? fail(cx, cause->kind, cause->irritants, "%s: %s", where, message)
                           : FAILED;
}

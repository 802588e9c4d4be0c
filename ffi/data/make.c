/* The procedures of (foster ffi) that make C data, and that cast and compare it. */
#include "ffi/data/convert.h"
#include "ffi/parse/parse.h"
#include "ffi/types/lookup.h"
#include "ffi/types/scalar.h"
#include "ffi/types/scoped-primitive.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"
#include "runtime/value/vector.h"

/* How many elements an initializer needs, or asks for if it is a number. */
static bool length_for(context *cx, const c_type *element, value initializer, size_t *length) {
    if (is_string(initializer)) {
        const string *text = as_string(initializer);
        if (encode_utf8(cx, text->characters, text->length, length) == NULL) {
            return false;
        }
        *length += 1;
    } else if (is_bytevector(initializer)) {
        *length = (as_bytevector(initializer)->length + c_size(element) - 1) / c_size(element);
    } else if (is_vector(initializer)) {
        *length = vector_length(initializer);
    } else {
        const intptr_t items = list_length(cx, initializer);
        return length_argument(cx, items >= 0 ? make_fixnum(items) : initializer, length);
    }
    return true;
}

static value filled(context *cx, value pointer, const c_type *type, value initializer) {
    if (pointer == FAILED || initializer == ABSENT) {
        return pointer;
    }
    return type != NULL &&
                   c_store(cx, type, initializer, as_c_pointer(pointer)->address, KEPT_BY_CALLER)
               ? pointer
               : FAILED;
}

static value new_open_array(context *cx, const c_type *element, value initializer) {
    size_t length;
    if (initializer == ABSENT) {
        return fail(cx, ERROR_ARITY, NIL, "an array written [] needs a length or an initializer");
    }
    if (!c_require_size(cx, element) || !length_for(cx, element, initializer, &length)) {
        return FAILED;
    }
    const value pointer = c_allocate(cx, element, length);
    return is_fixnum(initializer)
               ? pointer
               : filled(cx, pointer, c_array_of(cx, element, length), initializer);
}

SCOPED_PRIMITIVE(
    c_new, "(c-new type [initializer])",
    "A pointer to a new C object, zeroed or initialized, that is collected like any value. An "
    "array gives a pointer to its first element, and (c-new \"int[]\" n) has n of them.") {
    const c_type *type = c_type_argument(cx, scope, args[0]);
    if (type != NULL && c_is_open_array(type)) {
        return new_open_array(cx, type->target, OPTIONAL(1, ABSENT));
    }
    if (type == NULL || !c_require_size(cx, type)) {
        return FAILED;
    }
    const bool is_array = type->form == C_ARRAY;
    const value pointer = c_allocate_aligned(cx, is_array ? type->target : type,
                                             is_array ? type->length : 1, c_alignment(type));
    return filled(cx, pointer, type, OPTIONAL(1, ABSENT));
}

/* The bits of an integer or an address. */
static bool cast_bits(context *cx, value v, uint64_t *bits) {
    int64_t number;
    if (integer_to_int64(v, &number)) {
        *bits = (uint64_t)number;
        return true;
    }
    if (is_exact_integer(v)) {
        if (!integer_to_uint64(v, bits)) {
            fail(cx, ERROR_RANGE, LIST(cx, v), "expected an integer of at most 64 bits, got");
            return false;
        }
        return true;
    }
    if (!is_c_pointer(v) && v != FALSE_VALUE && !is_kind(v, KIND_CALLBACK) &&
        !is_foreign_function(v)) {
        wrong_type(cx, "an exact integer, a pointer or a callback", v);
        return false;
    }
    const c_type *any = c_void_pointer(cx);
    void *address = NULL;
    const bool found = any != NULL && c_address(cx, any, v, KEPT_BY_NOTHING, &address);
    *bits = (uintptr_t)address;
    return found;
}

static value cast_to_pointer(context *cx, const c_type *type, value v) {
    if (is_c_pointer(v)) {
        const c_pointer *pointer = as_c_pointer(v);
        const bool owned = pointer->extent.kind != MEMORY_FOREIGN;
        return make_c_pointer(cx, type, pointer->address, owned ? pointer->extent : UNKNOWN_EXTENT);
    }
    if (is_bytevector(v) || is_string(v)) {
        void *address;
        if (!c_address(cx, type, v, KEPT_BY_CALLER, &address)) {
            return FAILED;
        }
        const size_t size = is_string(v) ? strlen(address) + 1 : as_bytevector(v)->length;
        /* An empty bytevector's bytes lie past its end, where they would not keep it alive. */
        address = size != 0 ? address : object_of(v);
        return make_c_pointer(cx, type, address,
                              (c_extent){address, (char *)address + size, MEMORY_BYTES});
    }
    uint64_t bits;
    return cast_bits(cx, v, &bits)
               ? make_c_pointer(cx, type, (void *)(uintptr_t)bits, UNKNOWN_EXTENT)
               : FAILED;
}

SCOPED_PRIMITIVE(
    c_cast, "(c-cast type object)",
    "Casts between pointers and integers as C does, wrapping if need be. A bytevector gives a "
    "pointer to its bytes, and a string a pointer to a copy.") {
    const c_type *type = c_type_argument(cx, scope, args[0]);
    if (type == NULL) {
        return FAILED;
    }
    if (type->form == C_POINTER) {
        return cast_to_pointer(cx, type, args[1]);
    }
    if (!c_is_integral(type)) {
        return fail(cx, ERROR_TYPE, NIL, "expected a pointer or integer type, got %s",
                    type->spelling);
    }
    uint64_t bits;
    if (!cast_bits(cx, args[1], &bits)) {
        return FAILED;
    }
    return c_integer_value(cx, type, type->form == C_BOOL ? bits : c_wrap(type, bits));
}

static bool is_pointer_or_null(value v) {
    return is_c_pointer(v) || v == FALSE_VALUE;
}

static const void *address_or_null(value v) {
    return is_c_pointer(v) ? as_c_pointer(v)->address : NULL;
}

LIGHT_PRIMITIVE(is_c_pointer, "(c-pointer? object)",
                "Whether the object is a C pointer. A null one is #f, and is not.") {
    return make_boolean(is_c_pointer(args[0]));
}

LIGHT_PRIMITIVE(c_pointers_equal, "(c-pointer=? a b)",
                "Whether two pointers, or #f, have one address.") {
    EXPECT(is_pointer_or_null, args[0], "a C pointer or #f");
    EXPECT(is_pointer_or_null, args[1], "a C pointer or #f");
    return make_boolean(address_or_null(args[0]) == address_or_null(args[1]));
}

LIGHT_PRIMITIVE(c_type_of, "(c-type-of object)",
                "The C type of a pointer, a C function or a callback.") {
    if (is_foreign_function(args[0])) {
        return object_value(((const foreign_head *)object_of(args[0]))->type);
    }
    if (is_kind(args[0], KIND_CALLBACK)) {
        return object_value(((const callback_head *)object_of(args[0]))->type);
    }
    EXPECT(is_c_pointer, args[0], "a C pointer, a C function or a callback");
    return object_value(as_c_pointer(args[0])->type);
}

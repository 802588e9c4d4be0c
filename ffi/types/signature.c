/* Describes C types to libffi, and keeps one copy of each description. */
#include "ffi/types/signature.h"

#include "ffi/os/abi.h"
#include "ffi/types/lookup.h"
#include "runtime/value/buffer.h"
#include "runtime/value/heap.h"
#include "runtime/value/recursion.h"

#include <string.h>

/* One interned description. A struct's key is its elements; a function's is its parameters and then
 * its result. */
typedef struct shape {
    struct shape *next;
    bool is_function;
    size_t count;
    union {
        ffi_type structure;
        signature function;
    };
    ffi_type *types[]; /* the key, followed by a NULL */
} shape;

enum { BUCKET_COUNT = 512 };

/* A hash table whose lists only grow, at the head. Threads that race may each add the same shape,
 * which is harmless. */
static shape *buckets[BUCKET_COUNT];

static shape **bucket_for(ffi_type *const *types, size_t count) {
    uintptr_t hash = count;
    for (size_t i = 0; i < count; i++) {
        hash = hash * 31 + (uintptr_t)types[i] / sizeof(void *);
    }
    return &buckets[hash % BUCKET_COUNT];
}

/* libffi writes a struct's size when it first meets the struct, so have it do that before other
 * threads can see the shape. */
static bool prepare(shape *fresh) {
    if (!fresh->is_function) {
        fresh->structure = (ffi_type){.type = FFI_TYPE_STRUCT, .elements = fresh->types};
        return ffi_get_struct_offsets(FFI_DEFAULT_ABI, &fresh->structure, NULL) == FFI_OK;
    }
    const size_t arity = fresh->count - 1;
    signature *function = &fresh->function;
    if (ffi_prep_cif(&function->cif, FFI_DEFAULT_ABI, (unsigned)arity, fresh->types[arity],
                     fresh->types) != FFI_OK) {
        return false;
    }
    function->mishandled = abi_mishandled_argument(&function->cif);
    return true;
}

static shape *intern_shape(context *cx, bool is_function, ffi_type *const *types, size_t count) {
    const size_t size = count * sizeof(ffi_type *);
    shape **bucket = bucket_for(types, count);
    for (shape *known = __atomic_load_n(bucket, __ATOMIC_ACQUIRE); known != NULL;
         known = known->next) {
        if (known->is_function == is_function && known->count == count &&
            memcmp((const void *)known->types, (const void *)types, size) == 0) {
            return known;
        }
    }
    const size_t cost = sizeof(shape) + size + sizeof(ffi_type *);
    shape *fresh = allocate_charged(cx, cost);
    if (fresh == NULL) {
        return NULL;
    }
    fresh->is_function = is_function;
    fresh->count = count;
    memcpy((void *)fresh->types, (const void *)types, size);
    if (!prepare(fresh)) {
        free_charged(fresh, cost);
        fail(cx, ERROR_FOREIGN, NIL, "libffi does not accept the type");
        return NULL;
    }
    while (!__atomic_compare_exchange_n(bucket, &fresh->next, fresh, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED)) {
    }
    return fresh;
}

static ffi_type *integer_ffi_type(size_t size, bool is_signed) {
    static ffi_type *const types[][2] = {{&ffi_type_uint8, &ffi_type_sint8},
                                         {&ffi_type_uint16, &ffi_type_sint16},
                                         {&ffi_type_uint32, &ffi_type_sint32},
                                         {&ffi_type_uint64, &ffi_type_sint64}};
    return types[__builtin_ctz((unsigned)size)][is_signed];
}

ffi_type *scalar_ffi_type(const c_type *type) {
    switch (type->form) {
    case C_VOID:
        return &ffi_type_void;
    case C_POINTER:
    case C_VA_LIST:
        return &ffi_type_pointer;
    case C_FLOAT:
        return &ffi_type_float;
    case C_DOUBLE:
        return &ffi_type_double;
    case C_LONG_DOUBLE:
        return &ffi_type_longdouble;
    default:
        return integer_ffi_type(type->size, type->is_signed);
    }
}

static bool cannot_pass(context *cx, const c_type *type, const char *reason) {
    fail(cx, ERROR_FOREIGN, NIL, "%s cannot be passed by value: %s", type->spelling, reason);
    return false;
}

static bool add_copies(context *cx, byte_buffer *elements, ffi_type *element, size_t count) {
    bool added = element != NULL;
    for (size_t i = 0; added && i < count; i++) {
        added = buffer_append(cx, elements, (const void *)&element, sizeof(ffi_type *));
    }
    return added;
}

static bool add_integers(context *cx, byte_buffer *elements, const c_layout *layout) {
    return add_copies(cx, elements, integer_ffi_type(layout->alignment, false),
                      layout->size / layout->alignment);
}

/* libffi has no unions. One that integers fill from end to end is passed as integers everywhere;
 * any other is passed differently from machine to machine. */
static bool add_union(context *cx, byte_buffer *elements, const c_type *type) {
    const c_layout *layout = c_layout_of(type);
    for (size_t i = 0; i < layout->count && layout->alignment <= sizeof(uint64_t); i++) {
        const c_type *member = layout->members[i].type;
        if (!c_contains_floats(member) && c_size(member) > layout->size - layout->alignment) {
            return add_integers(cx, elements, layout);
        }
    }
    return cannot_pass(cx, type,
                       "a union needs a member of integers or pointers as long as itself");
}

static ffi_type *describe(context *cx, const c_type *type);

static bool add_members(context *cx, byte_buffer *elements, const c_type *type) {
    const c_layout *layout = c_layout_of(type);
    if (layout->has_bit_fields) {
        return layout->contains_floats
                   ? cannot_pass(cx, type, "it has both bit-fields and floating members")
                   : add_integers(cx, elements, layout);
    }
    for (size_t i = 0; i < layout->count; i++) {
        const c_type *member = layout->members[i].type;
        if (c_size(member) == 0) {
            return cannot_pass(cx, type, "it has a flexible array member, or an empty one");
        }
        const c_type *element = member;
        while (element->form == C_ARRAY) {
            element = element->target;
        }
        if (element->form == C_LONG_DOUBLE || element->form == C_VA_LIST) {
            return cannot_pass(cx, type,
                               element->form == C_VA_LIST ? "it holds a va_list"
                                                          : "it holds a long double");
        }
        if (!add_copies(cx, elements, describe(cx, element), c_size(member) / c_size(element))) {
            return false;
        }
    }
    return true;
}

static ffi_type *describe(context *cx, const c_type *type) {
    if (type->form == C_OPAQUE || (c_has_members(type) && c_layout_of(type)->is_realigned)) {
        cannot_pass(cx, type,
                    type->form == C_OPAQUE ? "libffi has no such type"
                                           : "it is packed, or has an alignment of its own");
        return NULL;
    }
    if (!c_has_members(type)) {
        return scalar_ffi_type(type);
    }
    byte_buffer elements = {0};
    if (!room_to_recurse(cx) ||
        !(type->form == C_UNION ? add_union : add_members)(cx, &elements, type) ||
        elements.bytes == NULL) {
        return NULL;
    }
    shape *known = intern_shape(cx, false, (ffi_type *const *)(void *)elements.bytes,
                                elements.size / sizeof(ffi_type *));
    return known != NULL ? &known->structure : NULL;
}

signature *signature_of(context *cx, const c_type *function) {
    if (function->has_other_convention || function->target->form == C_VA_LIST) {
        fail(cx, ERROR_FOREIGN, NIL, "%s %s", function->spelling,
             function->has_other_convention ? "has a calling convention that is not supported"
                                            : "returns a va_list");
        return NULL;
    }
    ffi_type *types[C_MAX_PARAMETERS + 1];
    size_t by_value = 0;
    for (size_t i = 0; i <= function->length; i++) {
        const c_type *type = i < function->length ? function->parameters[i] : function->target;
        if (c_has_members(type) && !c_require_size(cx, type)) {
            return NULL;
        }
        by_value += c_has_members(type) ? c_size(type) : 0;
        if (by_value > C_MAX_BY_VALUE) {
            fail(cx, ERROR_FOREIGN, NIL, "%s passes more than %d bytes of structs by value",
                 function->spelling, C_MAX_BY_VALUE);
            return NULL;
        }
        types[i] = describe(cx, type);
        if (types[i] == NULL) {
            return NULL;
        }
    }
    shape *known = intern_shape(cx, true, types, function->length + 1);
    return known != NULL ? &known->function : NULL;
}

/* C types, as heap objects. A function that makes one returns NULL, with a condition stored, if
 * the type is not valid or is past a limit. */
#ifndef FFI_TYPES_TYPE_H
#define FFI_TYPES_TYPE_H

#include "ffi/os/abi.h"
#include "runtime/value/c-pointer.h"
#include "runtime/value/condition.h"

enum {
    C_MAX_DEPTH = 64, /* of one type within another, and of brackets in a declaration */
    C_MAX_PARAMETERS = ABI_MAX_ARGUMENTS,
    C_MAX_SPELLING = 16384 /* characters in a type's text, with its typedefs written out */
};

#define C_MAX_SIZE ((size_t)PTRDIFF_MAX / 4)
#define C_OPEN_LENGTH SIZE_MAX /* of an array written [] */

typedef enum {
    C_INTEGER, /* the scalars come first, and the floating types last among them */
    C_POINTER,
    C_BOOL,
    C_FLOAT,
    C_DOUBLE,
    C_LONG_DOUBLE,
    C_VOID,
    C_BIT_FIELD,
    C_VA_LIST,
    C_OPAQUE, /* it has a size, but no Scheme value: __int128, a complex number, a vector */
    C_ARRAY,
    C_STRUCT,
    C_UNION,
    C_FUNCTION,
    C_UNKNOWN /* a name that was not declared; only a pointer to it means anything */
} c_form;

typedef struct {
    value name; /* a symbol; #f for an anonymous struct or union, whose members count as ours */
    const c_type *type;
    size_t offset;
} c_member;

typedef struct c_scope c_scope;
typedef struct c_body c_body;

typedef struct {
    const c_body *body; /* what it was laid out from */
    size_t size, alignment;
    unsigned depth;
    bool contains_floats, contains_pointers;
    bool has_bit_fields;
    bool is_realigned; /* packing or an attribute has moved a member, or changed the alignment */
    size_t count;
    c_member members[];
} c_layout;

/* Only `layout`, `pointers` and an unknown type's `target` change, each once, from
 * NULL. */
struct c_type {
    object_header header;
    value text;     /* the spelling, as a string */
    value name;     /* the symbol that it has in `scope`, or among the built-in or unknown types */
    c_scope *scope; /* where its tag was declared or first mentioned, or NULL */
    c_form form;
    bool is_signed;
    bool is_char;              /* plain char, which strings are made of */
    bool to_const;             /* a pointer's target is const */
    bool variadic;             /* a function ends with ... */
    bool has_other_convention; /* a function is not called in the default way */
    bool anonymous;            /* a struct or union is known by its members alone */
    bool
        is_unsigned_enum; /* it has no negative value, so it is unsigned in a bit-field or a cast */
    unsigned char first_bit; /* of a bit-field, within its first byte */
    unsigned depth;
    size_t size, alignment; /* read them with c_size and c_alignment */
    int64_t minimum;        /* of an integer or a bool */
    uint64_t maximum;
    const c_type *target;    /* pointee, element or result; what an unknown name turned out to be */
    size_t length;           /* elements, parameters, or a bit-field's bits */
    const c_type *unaligned; /* the type to which an attribute gave this alignment, or NULL */
    const c_type *const *parameters;
    const c_layout *layout;
    const char *spelling;
    size_t hole; /* where a declared name would stand in the spelling */
    const c_type
        *pointers[2]; /* to this type, and to it as const; last, so that a copy can omit them */
};

static inline bool is_c_type(value v) {
    return is_kind(v, KIND_C_TYPE);
}

static inline bool c_has_members(const c_type *type) {
    return type->form == C_STRUCT || type->form == C_UNION;
}

static inline bool c_is_aggregate(const c_type *type) {
    return c_has_members(type) || type->form == C_ARRAY;
}

static inline bool c_is_integral(const c_type *type) {
    return type->form == C_INTEGER || type->form == C_BOOL;
}

/* Whether it is a float or a double. */
static inline bool c_is_real(const c_type *type) {
    return type->form == C_FLOAT || type->form == C_DOUBLE;
}

static inline bool c_is_byte(const c_type *type) {
    return type->form == C_INTEGER && type->size == 1;
}

static inline bool c_is_open_array(const c_type *type) {
    return type->form == C_ARRAY && type->length == C_OPEN_LENGTH;
}

static inline bool c_is_char_pointer(const c_type *type) {
    return type->form == C_POINTER && type->target->is_char;
}

static inline bool c_is_function_pointer(const c_type *type) {
    return type->form == C_POINTER && type->target->form == C_FUNCTION;
}

/* NULL until a struct or union is defined, and for any other type. */
static inline const c_layout *c_layout_of(const c_type *type) {
    return __atomic_load_n(&type->layout, __ATOMIC_ACQUIRE);
}

static inline size_t c_size(const c_type *type) {
    const c_layout *layout = c_layout_of(type);
    return layout != NULL ? layout->size : type->size;
}

static inline size_t c_alignment(const c_type *type) {
    const c_layout *layout = c_layout_of(type);
    return layout != NULL && type->unaligned == NULL ? layout->alignment : type->alignment;
}

static inline unsigned c_depth(const c_type *type) {
    const c_layout *layout = c_layout_of(type);
    return layout != NULL ? layout->depth : type->depth;
}

static inline bool c_contains_floats(const c_type *type) {
    while (type->form == C_ARRAY) {
        type = type->target;
    }
    const c_layout *layout = c_layout_of(type);
    return layout != NULL
               ? layout->contains_floats
               : (type->form >= C_FLOAT && type->form <= C_LONG_DOUBLE) || type->form == C_OPAQUE;
}

static inline bool c_contains_pointers(const c_type *type) {
    while (type->form == C_ARRAY) {
        type = type->target;
    }
    const c_layout *layout = c_layout_of(type);
    return layout != NULL ? layout->contains_pointers : type->form == C_POINTER;
}

/* What a pointer type points to, as far as is known by now. */
static inline const c_type *c_pointee(const c_type *pointer) {
    const c_type *target = pointer->target;
    const c_type *known =
        target->form == C_UNKNOWN ? __atomic_load_n(&target->target, __ATOMIC_ACQUIRE) : NULL;
    return known != NULL ? known : target;
}

/* What c_pointer_to has given for that target, or NULL if it has not been asked. */
static inline const c_type *c_known_pointer_to(const c_type *target, bool to_const) {
    return __atomic_load_n(&target->pointers[to_const], __ATOMIC_ACQUIRE);
}

/* Truncates `bits` to that integer type, and extends the result to 64 bits. */
static inline uint64_t c_wrap(const c_type *type, uint64_t bits) {
    const unsigned spare = 64 - 8 * (unsigned)type->size;
    return type->is_signed ? (uint64_t)((int64_t)(bits << spare) >> spare) : bits << spare >> spare;
}

/* For an integer type that is being made, and has its sign. */
static inline void c_set_range(c_type *type, unsigned bits) {
    type->maximum = UINT64_MAX >> (64 - bits) >> type->is_signed;
    type->minimum = type->is_signed ? -(int64_t)type->maximum - 1 : 0;
}

static inline size_t align_up(size_t offset, size_t alignment) {
    return (offset + alignment - 1) & ~(alignment - 1);
}

/* Returns false, with a condition that says why, if that is too deep. */
bool c_require_depth(context *cx, unsigned depth);

/* A type that is spelled `prefix` and then `name`, for the caller to fill in. */
c_type *make_named_c_type(context *cx, c_form form, const char *prefix, const char *name);

const c_type *c_pointer_to(context *cx, const c_type *target, bool to_const);

/* For these three, the type that is given must have a size. */
const c_type *c_array_of(context *cx, const c_type *element, size_t length);
const c_type *c_aligned_to(context *cx, const c_type *type, size_t alignment);
const c_type *c_vector_of(context *cx, const c_type *element, size_t size);

/* The `size` for c_vector_of that makes a complex type. */
#define C_COMPLEX 0

/* `integer` is its declared type, which has at least `width` bits. */
const c_type *c_bit_field_of(context *cx, const c_type *integer, unsigned first_bit,
                             unsigned width);

/* Makes a function type. It keeps `parameters`, which must be in the collected heap. */
c_type *c_function_of(context *cx, const c_type *result, const c_type *const *parameters,
                      size_t count, bool variadic);

/* Whether they are one type but for const and the names of integer types. As between C files, two
 * structs with one tag are so if they have the same members, or if either is not defined. */
bool c_types_alike(const c_type *a, const c_type *b);
bool c_layouts_alike(const c_layout *a, const c_layout *b);

/* Like c_types_alike for two function types, but any pointer parameter or result matches any
 * other. */
bool c_functions_agree(const c_type *a, const c_type *b);

#endif

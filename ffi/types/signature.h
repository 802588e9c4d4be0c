/* A *signature* is a C function type as libffi knows it, for foreign calls and for callbacks. All
 * types that are passed in the same way share one. It is malloc'd and never freed, since C may call
 * a closure after its world has gone; but it counts toward the heap limit. */
#ifndef FFI_TYPES_SIGNATURE_H
#define FFI_TYPES_SIGNATURE_H

#include "ffi/types/type.h"

#include <ffi.h>

/* The most bytes of structs that one function may take and return by value, in all. */
enum { C_MAX_BY_VALUE = 4096 };

/* Room on the C stack for a call's arguments, which C_MAX_BY_VALUE and C_MAX_PARAMETERS bound. A
 * fixed array would waste stack: most calls need far less, and the stack may be small. */
#define ON_STACK(type, count) ((type *)__builtin_alloca((count) * sizeof(type)))

/* Released trampolines, oldest first; see callback/trampoline.c. */
typedef struct {
    struct trampoline *oldest, *newest;
    size_t count;
} trampoline_list;

typedef struct {
    ffi_cif cif;                 /* of the fixed parameters */
    int mishandled;              /* see abi_mishandled_argument */
    trampoline_list released[2]; /* indexed by whether they are short-lived */
} signature;

/* The signature of a function type. Returns NULL, with a condition stored, if a parameter or the
 * result cannot be passed by value. */
signature *signature_of(context *cx, const c_type *function);

/* libffi's description of a type that is not a struct, a union or an array. */
ffi_type *scalar_ffi_type(const c_type *type);

static inline bool is_floating_ffi_type(const ffi_type *type) {
    return type->type == FFI_TYPE_FLOAT || type->type == FFI_TYPE_DOUBLE;
}

/* The bytes that libffi reads or writes for a result: an integer is widened to an ffi_arg. */
static inline size_t result_size(const ffi_cif *cif) {
    if (cif->rtype->type == FFI_TYPE_VOID) {
        return 0;
    }
    const bool exact = cif->rtype->type == FFI_TYPE_STRUCT || cif->rtype->type == FFI_TYPE_FLOAT;
    return exact || cif->rtype->size > sizeof(ffi_arg) ? cif->rtype->size : sizeof(ffi_arg);
}

#endif

/* C function types as libffi knows them. There is one signature for all the types that are passed
 * alike. It is malloc'd and never freed, since C may call a closure after its world has gone;
 * but it counts toward the heap limit. */
#ifndef FFI_TYPES_SIGNATURE_H
#define FFI_TYPES_SIGNATURE_H

#include "ffi/types/type.h"

#include <ffi.h>

/* Of the structs that one function takes and returns by value, all together. */
enum { C_MAX_BY_VALUE = 4096 };

/* Room for a call's arguments, which these limits bound. Most calls need far less than the most,
 * and may be on a small stack. */
#define ON_STACK(type, count) ((type *)__builtin_alloca((count) * sizeof(type)))

/* Released callback slots, oldest first; see slot.c. */
typedef struct {
    struct callback_slot *oldest, *newest;
    size_t count;
} slot_queue;

typedef struct {
    ffi_cif cif;    /* of the fixed parameters */
    int mishandled; /* see abi_mishandled_argument */
    slot_queue released[2];
} signature;

/* NULL, with a condition stored, if a type cannot be passed by value. */
signature *signature_of(context *cx, const c_type *function);

/* For a type that is not a struct, a union or an array. */
ffi_type *scalar_ffi_type(const c_type *type);

/* The bytes that libffi reads or writes for a result: an integer is widened to an ffi_arg. */
static inline size_t result_size(const ffi_cif *cif) {
    if (cif->rtype->type == FFI_TYPE_VOID) {
        return 0;
    }
    const bool exact = cif->rtype->type == FFI_TYPE_STRUCT || cif->rtype->type == FFI_TYPE_FLOAT;
    return exact || cif->rtype->size > sizeof(ffi_arg) ? cif->rtype->size : sizeof(ffi_arg);
}

#endif

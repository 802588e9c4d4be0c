/* The first fields of the two objects that convert to C function pointers: callbacks and foreign
 * functions. Conversion needs only these. ffi/callback and ffi/call have the rest of each. */
#ifndef FFI_DATA_CALLABLE_H
#define FFI_DATA_CALLABLE_H

#include "ffi/types/type.h"
#include "runtime/value/primitive.h"

typedef struct {
    object_header header;
    value name;
    const c_type *type; /* a function type */
    void *code;
    bool released; /* set once, atomically */
} callback_head;

typedef struct foreign_head {
    native native;
    const c_type *type;
    void *code; /* NULL until `find_code` has run */
    void *(*find_code)(context *cx, const struct foreign_head *self);
} foreign_head;

/* The address of the C function. For one that came from an image, the first use looks it up.
 * Returns NULL, with a condition stored, if it is not found. */
static inline void *foreign_code(context *cx, const foreign_head *function) {
    void *known = __atomic_load_n(&function->code, __ATOMIC_ACQUIRE);
    return LIKELY(known != NULL) ? known : function->find_code(cx, function);
}

static inline bool is_foreign_function(value v) {
    return is_kind(v, KIND_NATIVE) && ((const native *)object_of(v))->is_foreign;
}

#endif

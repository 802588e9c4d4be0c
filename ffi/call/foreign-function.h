/* Foreign functions: C functions as Scheme procedures. */
#ifndef FFI_CALL_FOREIGN_FUNCTION_H
#define FFI_CALL_FOREIGN_FUNCTION_H

#include "ffi/data/callable.h"
#include "ffi/types/signature.h"
#include "ffi/types/type.h"
#include "runtime/vm/state/activation.h"

typedef struct {
    foreign_head head;
    signature *signature;
    size_t frame_cells; /* the stack room for the result and the fixed arguments */
    bool event_loop;    /* failures of callbacks under it do not reach its caller */
    /* The library in which to look up the function's name; #f to look in the process; ABSENT if the
     * function was given only by its address. */
    value library;

    /* By parameter, and each set once: a type of pointer that has been given for it, and that
     * points to another type than it does. */
    const c_type *_Atomic other_pointer_types[];
} foreign_function;

/* That type for a parameter, or NULL. */
static inline const c_type *other_pointer_type(const foreign_function *self, size_t index) {
    return atomic_load_explicit(&self->other_pointer_types[index], memory_order_acquire);
}

/* Makes a procedure that calls a C function. `type` is a function type, and `name` a symbol. If
 * `address` is NULL, the name is looked up in `library` at the first use. */
value make_foreign_function(context *cx, value library, value name, const c_type *type,
                            void *address, bool event_loop);

/* foreign_call_end, for a foreign function: it also saves errno. */
bool end_foreign_call(context *cx, const foreign_call *call);

/* The value of an integer or a pointer that a foreign function has returned, or FAILED. */
value foreign_word_result(context *cx, const c_type *type, uint64_t word);

/* Releases the CALLBACK_FOR_ONE_CALL callbacks in `kept`, the list of objects that a foreign call
 * kept alive. This function is also the world's `release_kept` hook, for a call that will never
 * return. */
void release_one_call_callbacks(context *cx, value kept);

/* The world's hook of the same name: the address of the C function that a procedure calls. It is 0
 * for any other procedure, and until the function has been looked up. */
uintptr_t foreign_address(value procedure);

#endif

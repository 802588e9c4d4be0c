/* Foreign functions: C functions as Scheme procedures. */
#ifndef FFI_CALL_FOREIGN_FUNCTION_H
#define FFI_CALL_FOREIGN_FUNCTION_H

#include "ffi/data/callable.h"
#include "ffi/types/declaration.h"
#include "ffi/types/signature.h"
#include "runtime/vm/state/activation.h"

typedef struct {
    foreign_head head;
    const c_declaration *declaration; /* if make_declared_function made it; otherwise NULL */

    /* These two are set before the head's `code` is. */
    signature *_Atomic signature;
    _Atomic size_t frame_cells; /* the stack room for the result and the fixed arguments */

    bool event_loop; /* failures of callbacks under it do not reach its caller */
    /* Where to look up the function, as for c_symbol_find; ABSENT if it was given only by its
     * address. */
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

/* The same for a declaration that need not be usable. Nothing is checked until the first use, whose
 * error gives the declaration's place. */
value make_declared_function(context *cx, const c_declaration *declared, value libraries,
                             bool event_loop);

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

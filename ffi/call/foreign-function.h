/* Foreign functions: C functions as Scheme procedures. */
#ifndef FFI_CALL_FOREIGN_FUNCTION_H
#define FFI_CALL_FOREIGN_FUNCTION_H

#include "ffi/data/callable.h"
#include "ffi/types/signature.h"
#include "ffi/types/type.h"

typedef struct {
    foreign_head head;
    signature *signature;
    size_t frame_cells; /* the stack room for the result and the fixed arguments */
    bool event_loop;    /* failures of callbacks under it do not reach its caller */
    /* The library in which to look up the function's name; #f to look in the process; ABSENT if the
     * function was given only by its address. */
    value library;
    intptr_t least, greatest; /* if it takes only integers: the fixnums that suit all parameters */
} foreign_function;

/* Makes a procedure that calls a C function. `type` is a function type, and `name` a symbol. If
 * `address` is NULL, the name is looked up in `library` at the first use. */
value make_foreign_function(context *cx, value library, value name, const c_type *type,
                            void *address, bool event_loop);

/* Releases the CALLBACK_FOR_ONE_CALL callbacks in `kept`, the list of objects that a foreign call
 * kept alive. This function is also the world's `release_kept` hook, for a call that will never
 * return. */
void release_one_call_callbacks(context *cx, value kept);

/* The world's hook of the same name: the address of the C function that a procedure calls. It is 0
 * for any other procedure, and until the function has been looked up. */
uintptr_t foreign_address(value procedure);

#endif

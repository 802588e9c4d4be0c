/* Foreign functions: C code as Scheme procedures. */
#ifndef FFI_CALL_FOREIGN_FUNCTION_H
#define FFI_CALL_FOREIGN_FUNCTION_H

#include "ffi/data/pointer.h"
#include "ffi/types/signature.h"
#include "ffi/types/type.h"

typedef struct {
    foreign_head head;
    signature *signature;
    size_t frame_cells; /* for the result and the fixed arguments */
    bool event_loop;    /* under it, each callback stands alone */
    value library; /* where its name is found; #f for the process; ABSENT if it was an address */
    intptr_t least, greatest; /* if it takes only integers, the fixnums that suit them all */
} foreign_function;

/* `type` is a function type, and `name` a symbol. With no `code`, the name is sought at first use.
 */
value make_foreign_function(context *cx, value library, value name, const c_type *type,
                            void *address, bool event_loop);

/* Releases the one-call callbacks among what a foreign call kept. It is the world's hook for a call
 * that never returned. */
void end_callbacks(context *cx, value kept);

/* The world's hook of the same name. */
uintptr_t foreign_address(value procedure);

#endif

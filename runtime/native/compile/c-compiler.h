/* The part of the compiler that knows C's types. It lies a floor higher, in ffi/native/, and the
 * world has its address. */
#ifndef RUNTIME_NATIVE_COMPILE_C_COMPILER_H
#define RUNTIME_NATIVE_COMPILE_C_COMPILER_H

#include "runtime/native/state/compiler.h"

struct expected_callee;
struct operation;

typedef struct c_compiler {
    /* Compiles a call whose callee is taken to be a foreign function, or a primitive that reaches
     * C's memory. False, with nothing emitted, for any other call. */
    bool (*compile_call)(compiler *c, const struct operation *call,
                         const struct expected_callee *target);

    /* Begins the way in from C, for a procedure that has a `c_caller_type`: defines the slots of
     * the parameters that are live, from the received_arguments whose address is in register 0. The
     * code goes to `declined` if they need the general path. */
    void (*receive_arguments)(compiler *c, const struct c_type *function, machine_label declined);

    /* Leaves with the slot's value as C's result, if it is one of the common cases. The current
     * path then has the other cases, or has ended. */
    void (*return_to_c_caller)(compiler *c, const struct c_type *function, slot_index slot);
} c_compiler;

#endif

/* The part of the compiler that knows C's types. It lies a floor higher, in ffi/native/, and the
 * world has its address. */
#ifndef RUNTIME_NATIVE_COMPILE_C_COMPILER_H
#define RUNTIME_NATIVE_COMPILE_C_COMPILER_H

#include "runtime/native/compile/callee.h"

typedef struct c_compiler {
    /* Compiles a call whose callee is taken to be a foreign function, or a primitive that reaches
     * C's memory. False, with nothing emitted, for any other call. */
    bool (*compile_call)(compiler *c, const operation *call, const expected_callee *target);

    /* Begins the way in from C, for a procedure that has a `c_caller_type`: defines the slots of
     * the parameters that are live, from the received_arguments whose address is in register 0. The
     * code goes to `declined` if they need the general path. */
    void (*receive_arguments)(compiler *c, const struct c_type *function, machine_label declined);
} c_compiler;

#endif

/* Compiles c-ref, c-set! and c-address-of for the type of pointer that each call has seen. */
#ifndef FFI_NATIVE_MEMORY_H
#define FFI_NATIVE_MEMORY_H

#include "runtime/native/compile/callee.h"

/* As a c_compiler's compile_call, for a callee that is taken to be a primitive. */
bool compile_memory_access(compiler *c, const operation *call, const expected_callee *target);

#endif

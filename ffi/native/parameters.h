/* Compiles the start of a callback's way in from C, which takes its arguments from C's registers.
 */
#ifndef FFI_NATIVE_PARAMETERS_H
#define FFI_NATIVE_PARAMETERS_H

#include "ffi/types/type.h"
#include "runtime/native/state/compiler.h"

/* A c_compiler's function of the same name. */
void receive_arguments(compiler *c, const c_type *function, machine_label declined);

#endif

/* Compiles the two ends of a callback's way in from C: its arguments, and its result. */
#ifndef FFI_NATIVE_CALLBACK_H
#define FFI_NATIVE_CALLBACK_H

#include "ffi/types/type.h"
#include "runtime/native/state/compiler.h"

/* A c_compiler's functions of the same names. */
void receive_arguments(compiler *c, const c_type *function, machine_label declined);
void return_to_c_caller(compiler *c, const c_type *function, slot_index slot);

#endif

/* Emits the two halves of a foreign call: the thread goes outside, and comes back. They do what
 * runtime/vm/boundary/scheme-to-host.h does, and call that if anything unusual has happened. */
#ifndef FFI_NATIVE_CROSSING_H
#define FFI_NATIVE_CROSSING_H

#include "runtime/native/compile/operation.h"

/* The bytes of C stack that a call needs for itself, above its arguments. */
enum { CROSSING_SIZE = 32 };

/* Emits a call of the C function at `address`, whose arguments are in place, with the saved
 * registers describing it. `own` is where its CROSSING_SIZE bytes lie, from the C stack's pointer.
 * Afterwards only the two result registers have anything. It leaves if a callback has failed. */
void emit_crossing(compiler *c, const void *address, int32_t own);

#endif

/* The stock of unused trampolines whose code is an entry of machine code, and not a libffi closure.
 */
#ifndef FFI_CALLBACK_ENTRY_STOCK_H
#define FFI_CALLBACK_ENTRY_STOCK_H

#include "ffi/callback/trampoline-record.h"

/* A trampoline that has only its `code` and its `receiver`. NULL, with no condition stored, if the
 * signature is not of scalars alone, or if there is no entry to be had. A safepoint. */
trampoline *take_with_entry(context *cx, const ffi_cif *cif, bool short_lived, c_handler *handler);

#endif

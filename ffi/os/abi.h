/* What Foster knows of calling conventions, beyond what libffi does for it. */
#ifndef FFI_OS_ABI_H
#define FFI_OS_ABI_H

#include <ffi.h>
#include <stdbool.h>

enum { ABI_MAX_ARGUMENTS = 127 };

/* The argument that ffi_call would pass wrongly, or ABI_NO_ARGUMENT. */
enum { ABI_NO_ARGUMENT = -1 };
int abi_mishandled_argument(const ffi_cif *cif);

/* Like ffi_call, for a call that has such an argument. That argument must be followed by readable
 * padding, up to a multiple of eight bytes. */
void abi_call_around(const ffi_cif *cif, int mishandled, void (*code)(void), void *result,
                     void *const *arguments);

#endif

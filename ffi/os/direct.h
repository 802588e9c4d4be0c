/* Precompiled entries: closures that need no libffi and no executable memory, for the commonest
 * signatures. */
#ifndef FFI_OS_DIRECT_H
#define FFI_OS_DIRECT_H

#include <ffi.h>
#include <stdint.h>

enum { DIRECT_WORDS = 5 };

/* What a precompiled entry calls, with the caller's arguments as words. A narrow argument lies at
 * the address of its word. The word's other bits are garbage, and so are the unused words. */
typedef uintptr_t direct_handler(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, void *data);

/* Takes a precompiled entry, which from now on calls `handler` with `data`. Returns NULL unless the
 * signature has only a few integers and pointers, this machine passes each as a word, and an entry
 * is left. Calls of this function must not overlap. */
void *direct_closure(const ffi_cif *cif, direct_handler *handler, void *data);

#endif

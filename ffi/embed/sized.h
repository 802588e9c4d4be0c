/* Reads the host's option structs, which begin with their own size. */
#ifndef FFI_EMBED_SIZED_H
#define FFI_EMBED_SIZED_H

#include <foster/foster.h>

/* Fills the `size` bytes at `ours` from `theirs`, which may be NULL. Fields that an older host
 * lacks are zeroed. A field that a newer host has added must be zero; if it is not, or the struct's
 * size is not set, the failure is recorded against `function` and its status returned. */
foster_status read_sized_options(const char *function, void *ours, size_t size, const void *theirs);

#endif

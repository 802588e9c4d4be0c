/* Takes and releases trampolines. */
#ifndef FFI_CALLBACK_TRAMPOLINE_H
#define FFI_CALLBACK_TRAMPOLINE_H

#include "ffi/callback/trampoline-record.h"

/* A released trampoline is reused only after this many other trampolines with the same signature
 * have been released. A trampoline is *short-lived* if its callback was made for one call or one
 * use. */
enum { REUSE_DELAY = 65536, SHORT_LIVED_REUSE_DELAY = 4096 };

typedef void closure_handler(ffi_cif *cif, void *result, void **arguments, void *data);

/* Makes a libffi closure that belongs to no trampoline, and is never freed. Returns its code, or
 * NULL. */
void *make_permanent_closure(context *cx, ffi_cif *cif, closure_handler *handler, void *data);

/* What a trampoline's code calls: `general` if the code is a libffi closure, and `compiled` if it
 * is an entry of machine code. The last argument of each is the trampoline. */
typedef struct {
    closure_handler *general;
    c_handler *compiled;
} trampoline_handlers;

/* Makes or reuses a trampoline, which has no callback yet, and gives it its own copy of `declared`.
 * `handlers` must be the same in every call. Returns NULL, with a condition stored, on failure. */
trampoline *trampoline_take(context *cx, signature *shape, bool short_lived,
                            const fallback *declared, const trampoline_handlers *handlers);

/* Puts the trampoline on the list for reuse. Until it is reused, it gives callers its fallback. */
void trampoline_release(context *cx, trampoline *self);

#endif

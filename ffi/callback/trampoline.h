/* A *trampoline* is the C function pointer of a callback, with the record that its code passes to
 * run.c. A trampoline is malloc'd and never freed. So a call that comes after a release, or even
 * after a shutdown, still finds the trampoline, and gets the fallback. */
#ifndef FFI_CALLBACK_TRAMPOLINE_H
#define FFI_CALLBACK_TRAMPOLINE_H

#include "ffi/callback/fallback.h"
#include "runtime/native/machine/c-calls.h"

/* A released trampoline is reused only after this many other trampolines with the same signature
 * have been released. A trampoline is *short-lived* if its callback was made for one call or one
 * use. */
enum { REUSE_DELAY = 65536, SHORT_LIVED_REUSE_DELAY = 4096 };

typedef struct trampoline {
    /* If its code is an entry of machine code; all NULL if that is a libffi closure. It comes
     * first, so that its address is the trampoline's. */
    c_receiver receiver;

    /* NULL once released. It is not a root. make.c stores it with release order, which publishes
     * the other fields to the acquire load in run.c. */
    void *callback;
    uint32_t generation; /* of the world that `callback` is in */
    fallback *fallback;  /* a malloc'd copy of the callback's; NULL means zero */
    void *code;          /* what C calls */
    signature *signature;
    struct call_queue *queue; /* left by its latest queued callback, for the next to reuse */
    bool short_lived, is_taken;
    struct trampoline *next; /* in its signature's list, once released; or among the unused */
    struct trampoline *made_before; /* in the list of all trampolines */
} trampoline;

static inline bool has_entry(const trampoline *self) {
    return self->receiver.routine != NULL;
}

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

/* Slots: the part of a callback that C's function pointer leads to. A slot is malloc'd and never
 * freed, so a call that comes late, even after a shutdown, finds one. */
#ifndef FFI_CALLBACK_TRAMPOLINE_H
#define FFI_CALLBACK_TRAMPOLINE_H

#include "ffi/callback/fallback.h"
#include "ffi/os/direct.h"

/* A slot serves again only after this many later ones of its signature have been released: on
 * request, or by the end of a lifetime that was declared to be short. */
enum { SLOTS_KEPT_RELEASED = 65536, SLOTS_KEPT_EXPIRED = 4096 };

typedef struct callback_slot {
    void *callback;      /* not a root; NULL once released. Its release store publishes the rest. */
    uint32_t generation; /* of the world that `callback` is in */
    fallback *fallback;
    void *code;
    signature *signature;
    struct call_queue *queue; /* of the latest queued callback in it, for the next to reuse */
    bool short_lived, is_taken;
    struct callback_slot *next; /* in its queue, once released */
    struct callback_slot *made_before;
} callback_slot;

typedef void closure_handler(ffi_cif *cif, void *result, void **arguments, void *data);

/* The code of a libffi closure that is no slot's, or NULL. */
void *make_lasting_closure(context *cx, ffi_cif *cif, closure_handler *handler, void *data);

/* The two ways in: from a libffi closure, and from a precompiled entry. Each is given the slot. */
typedef struct {
    closure_handler *general;
    direct_handler *direct;
} slot_handler;

/* A slot with no callback, whose code calls `handler`, the same one every time. It gets its own
 * copy of `declared`. NULL, with a condition stored, on failure. */
callback_slot *slot_take(context *cx, signature *shape, bool short_lived, const fallback *declared,
                         const slot_handler *handler);

void slot_release(context *cx, callback_slot *slot);

#endif

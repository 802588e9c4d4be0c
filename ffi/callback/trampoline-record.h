/* A *trampoline* is the C function pointer of a callback, with the record that its code passes to
 * run.c. A trampoline is malloc'd and never freed. So a call that comes after a release, or even
 * after a shutdown, still finds the trampoline, and gets the fallback. */
#ifndef FFI_CALLBACK_TRAMPOLINE_RECORD_H
#define FFI_CALLBACK_TRAMPOLINE_RECORD_H

#include "ffi/callback/fallback.h"
#include "runtime/native/machine/c-calls.h"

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

#endif

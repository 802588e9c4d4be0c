/* Disconnects a callback from its queue, its trampoline and the table of live callbacks. */
#include "ffi/callback/release.h"

#include "ffi/callback/callback.h"
#include "ffi/callback/queue.h"
#include "ffi/callback/trampoline.h"
#include "runtime/value/light.h"
#include "runtime/value/table.h"
#include "runtime/vm/sandbox/lifetime.h"

bool callback_release(context *cx, value object) {
    c_callback *self = object_of(object);
    if (__atomic_exchange_n(&self->head.released, true, __ATOMIC_RELAXED)) {
        return false;
    }
    if (self->queue != NULL) {
        queue_close(self->queue);
    }
    /* Clear the trampoline first, so that it never points to a callback that is no longer a
     * root. */
    __atomic_store_n(&self->trampoline->callback, NULL, __ATOMIC_RELEASE);
    table_remove(cx, root_get(cx, ROOT_CALLBACKS), callback_key((uintptr_t)self->head.code));
    trampoline_release(cx, self->trampoline);
    if (self->sandbox != NULL) {
        const bool was_light = end_light(cx);
        drop_handle(cx, self->sandbox);
        restore_light(cx, was_light);
    }
    return true;
}

void callback_call_ended(context *cx, value object) {
    if (((const c_callback *)object_of(object))->lifetime == CALLBACK_FOR_ONE_CALL) {
        callback_release(cx, object);
    }
}

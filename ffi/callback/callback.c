/* Finds a callback by its function pointer, and answers questions about it. */
#include "ffi/callback/callback.h"

#include "ffi/callback/queue.h"
#include "runtime/value/cell.h"
#include "runtime/value/table.h"

c_code callback_code(value object) {
    return (c_code)(uintptr_t)((const c_callback *)object_of(object))->head.code;
}

value callback_procedure(value object) {
    const value target = ((const c_callback *)object_of(object))->target;
    return is_kind(target, KIND_CELL) ? cell_value(target) : target;
}

value callback_at(const context *cx, c_code function) {
    const value live = root_get(cx, ROOT_CALLBACKS);
    return live != FALSE_VALUE ? table_get(live, callback_key((uintptr_t)function)) : ABSENT;
}

uint64_t callback_dropped(value object) {
    const c_callback *self = object_of(object);
    return self->queue != NULL ? queue_dropped(self->queue) : 0;
}

const callback_failure *callback_swap_failure(c_callback *self, const callback_failure *latest) {
    const callback_failure *earlier =
        __atomic_exchange_n(&self->last_failure, latest, __ATOMIC_ACQ_REL);
    log_pointer(earlier);
    return earlier;
}

const callback_failure *callback_last_failure(value object, bool clear) {
    c_callback *self = object_of(object);
    return clear ? callback_swap_failure(self, NULL)
                 : __atomic_load_n(&self->last_failure, __ATOMIC_ACQUIRE);
}

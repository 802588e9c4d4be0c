/* Tells a procedure the C types of its arguments, so that the compiler gives it a way in from C. */
#include "ffi/callback/way-in.h"

#include "runtime/native/exit/versions.h"

/* Each reading of a type's text makes a new function type, but from the same parts. */
static bool have_same_parts(const c_type *a, const c_type *b) {
    bool same = a->target == b->target && a->length == b->length;
    for (size_t i = 0; same && i < a->length; i++) {
        same = a->parameters[i] == b->parameters[i];
    }
    return same;
}

static bool takes_type(const code *body, const c_type *function) {
    const c_type *_Atomic *place = &native_state_of(body)->c_caller_type;
    const c_type *known = *place;
    return (known == NULL && atomic_compare_exchange_strong(place, &known, function)) ||
           have_same_parts(known, function);
}

/* Every entry's stack begins with the same size, so a frame that fits now always will. */
void prepare_way_in(const activation *self, c_callback *callback) {
    const c_type *function = callback->head.type;
    const code *body =
        code_to_enter(self, stack_bottom(self), slot_get(callback->procedure), function->length);
    if (body == NULL || callback->lifetime == CALLBACK_FOR_ONE_USE || callback->time_limit != 0) {
        return;
    }
    if (__atomic_load_n(&callback->entered_code, __ATOMIC_ACQUIRE) != body) {
        if (!takes_type(body, function)) {
            return;
        }
        log_pointer(__atomic_exchange_n(&callback->entered_code, body, __ATOMIC_ACQ_REL));
    }
    if (stage_of(body) == NATIVE_COMPILED && body->native.way_in_from_c == NULL) {
        count_miss(body, body->native.version); /* it was hot before it became a callback */
    }
}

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

static void note_null_arguments(const code *body, const c_type *function, const value *args) {
    _Atomic uint32_t *known = &native_state_of(body)->null_parameters;
    uint32_t seen = 0;
    for (size_t i = 0; i < function->length; i++) {
        const bool is_null = function->parameters[i]->form == C_POINTER && args[i] == FALSE_VALUE;
        seen |= is_null && is_live(body, body->sites[0].live, SLOT_FIRST_ARGUMENT + (uint32_t)i)
                    ? parameter_bit(i)
                    : 0;
    }
    if ((seen & ~*known) != 0) {
        atomic_fetch_or(known, seen);
    }
}

static bool takes_va_list(const c_type *function) {
    bool found = function->variadic;
    for (size_t i = 0; !found && i < function->length; i++) {
        found = function->parameters[i]->form == C_VA_LIST;
    }
    return found;
}

void prepare_way_in(c_callback *callback, value procedure, const value *args) {
    const c_type *function = callback->head.type;
    const code *body = is_closure(procedure) ? as_closure(procedure)->code : NULL;
    if (body == NULL || body->arity != function->length || takes_va_list(function) ||
        body->frame_size + WINDOW_LINKAGE > FIRST_SLOTS ||
        callback->lifetime == CALLBACK_FOR_ONE_USE || callback->time_limit != 0) {
        return;
    }
    if (__atomic_load_n(&callback->entered_code, __ATOMIC_ACQUIRE) != body) {
        if (!takes_type(body, function)) {
            return;
        }
        log_pointer(__atomic_exchange_n(&callback->entered_code, body, __ATOMIC_ACQ_REL));
    }
    const native_state *state = &body->native;
    note_null_arguments(body, function, args);
    if (stage_of(body) == NATIVE_COMPILED &&
        (state->way_in_from_c == NULL ||
         state->null_parameters != state->null_parameters_compiled)) {
        discard_version(body); /* it was compiled without knowing this */
    }
}

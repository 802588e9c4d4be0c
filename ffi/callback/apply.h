/* One attempt at a callback's call: convert the arguments, run the procedure, store the result.
 * run.c makes the first attempt, and recover.c any others. Each function here returns false, with a
 * condition stored, if it fails. */
#ifndef FFI_CALLBACK_APPLY_H
#define FFI_CALLBACK_APPLY_H

#include "ffi/callback/callback.h"
#include "ffi/callback/incoming-call.h"
#include "ffi/callback/store-result.h"
#include "ffi/callback/way-in.h"
#include "runtime/value/cell.h"
#include "runtime/value/pair.h"
#include "runtime/vm/deadline/deadline.h"
#include "runtime/vm/run/run-procedure.h"

/* Sets the deadline for this call, if the callback has a time limit. */
static inline bool start_time_limit(context *cx, const c_callback *self) {
    if (LIKELY(self->time_limit == 0)) {
        return true;
    }
    return set_deadline(cx, time_after(foster_clock(), self->time_limit));
}

/* Stores `v`, which may be FAILED, as the result of a callback of that function type. */
static inline bool return_to_c(context *cx, const c_type *type, value v, void *result) {
    if (UNLIKELY(v == FAILED)) {
        return false;
    }
    if (UNLIKELY(!store_result(cx, type->target, v, result))) {
        c_explain(cx, "result of callback %s", type->spelling);
        return false;
    }
    return true;
}

/* Makes one whole attempt. */
__attribute__((always_inline)) static inline bool apply_callback(context *cx, c_callback *self,
                                                                 const incoming_call *call) {
    const c_type *type = self->head.type;
    const size_t count = argument_count(type);
    value *args = ON_STACK(value, count + 1);
    argument_reader reader = {.call = call};
    if (self->converts_floats) {
        need_floating(current_activation(cx));
    }
    for (size_t i = 0; i < count; i++) {
        args[i] = read_argument(cx, &reader, type, i);
        if (UNLIKELY(args[i] == FAILED)) {
            c_explain(cx, "argument %zu of callback %s", i + 1, type->spelling);
            return false;
        }
    }
    const value procedure = callback_procedure(object_value(self));
    if (UNLIKELY(procedure == ABSENT)) {
        fail(cx, ERROR_UNBOUND, LIST(cx, as_cell(self->target)->name), "unbound variable");
        return false;
    }
    if (has_entry(call->trampoline)) {
        prepare_way_in(self, procedure, args);
    }
    return start_time_limit(cx, self) &&
           return_to_c(cx, type, run_procedure(cx, procedure, args, count), call->result);
}

#endif

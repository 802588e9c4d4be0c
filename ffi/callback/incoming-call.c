/* Finds a running callback, and its arguments, from its entry. */
#include "ffi/callback/incoming-call.h"

#include "ffi/data/convert.h"
#include "runtime/value/pair.h"
#include "runtime/vm/state/vm-thread.h"

value callback_of(const activation *owner) {
    return owner->run.origin.kind == ENTRY_CALLBACK &&
                   is_kind(owner->run.origin.kept, KIND_CALLBACK)
               ? owner->run.origin.kept
               : ABSENT;
}

value callback_arguments(context *cx, const activation *owner) {
    const incoming_call *call = owner->run.origin.c_caller;
    const c_type *type = ((const callback_head *)object_of(owner->run.origin.kept))->type;
    list_builder all = EMPTY_LIST_BUILDER;
    need_floating(current_activation(cx));
    for (size_t i = 0; i < type->length; i++) {
        const value argument = c_load(cx, type->parameters[i], argument_address(call, i));
        list_add(cx, &all, argument != FAILED ? argument : FALSE_VALUE);
    }
    return list_finish(&all, NIL);
}

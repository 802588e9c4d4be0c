/* Finds a running callback, and its arguments, from its entry. */
#include "ffi/callback/incoming-call.h"

#include "ffi/data/convert.h"
#include "runtime/value/pair.h"
#include "runtime/vm/state/vm-thread.h"

value callback_of(const activation *base) {
    return base->run.origin.kind == ENTRY_CALLBACK && is_kind(base->run.origin.kept, KIND_CALLBACK)
               ? base->run.origin.kept
               : ABSENT;
}

value callback_arguments(context *cx, const activation *base) {
    const c_call *call = base->run.origin.c_caller;
    const c_type *type = ((const callback_head *)object_of(base->run.origin.kept))->type;
    list_builder all = EMPTY_LIST_BUILDER;
    need_floating(entry_of(cx));
    for (size_t i = 0; i < type->length; i++) {
        const value argument =
            c_load(cx, type->parameters[i],
                   call->arguments != NULL ? call->arguments[i] : &call->words[i]);
        list_add(cx, &all, argument != FAILED ? argument : FALSE_VALUE);
    }
    return list_finish(&all, NIL);
}

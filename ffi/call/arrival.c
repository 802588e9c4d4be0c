/* Finds a running callback, and its arguments, from its entry. */
#include "ffi/call/arrival.h"

#include "ffi/data/convert.h"
#include "runtime/value/pair.h"
#include "runtime/vm/state/state.h"

value callback_of(const activation *entry) {
    return entry->kind == ENTRY_CALLBACK && is_kind(entry->kept, KIND_CALLBACK) ? entry->kept
                                                                                : ABSENT;
}

value callback_arguments(context *cx, const activation *entry) {
    const c_call *call = (const void *)entry->vm->span_base;
    const c_type *type = ((const callback_head *)object_of(entry->kept))->type;
    list_builder all = EMPTY_LIST_BUILDER;
    need_floating(vm_of(cx)->current);
    for (size_t i = 0; i < type->length; i++) {
        const value argument =
            c_load(cx, type->parameters[i],
                   call->arguments != NULL ? call->arguments[i] : &call->words[i]);
        list_add(cx, &all, argument != FAILED ? argument : FALSE_VALUE);
    }
    return list_finish(&all, NIL);
}

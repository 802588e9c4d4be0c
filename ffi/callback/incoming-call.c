/* Finds a running callback, and its arguments, from its entry. */
#include "ffi/callback/incoming-call.h"

#include "ffi/data/convert.h"
#include "runtime/native/machine/machine.h"
#include "runtime/value/pair.h"
#include "runtime/vm/state/vm-thread.h"

value read_argument(context *cx, argument_reader *reader, const c_type *type) {
    const incoming_call *call = reader->call;
    if (!has_entry(call->trampoline)) {
        return c_load(cx, type, call->addresses[reader->index++]);
    }
    const c_convention *rules = reader->used.convention = machine_back_end()->convention;
    const size_t offset = received_offset(rules, next_argument(&reader->used, c_is_real(type)));
    return c_load(cx, type, (const char *)call->received + offset);
}

value callback_of(const activation *owner) {
    return owner->run.origin.kind == ENTRY_CALLBACK &&
                   is_kind(owner->run.origin.kept, KIND_CALLBACK)
               ? owner->run.origin.kept
               : ABSENT;
}

value callback_arguments(context *cx, const activation *owner) {
    argument_reader reader = {.call = owner->run.origin.c_caller};
    const c_type *type = ((const callback_head *)object_of(owner->run.origin.kept))->type;
    list_builder all = EMPTY_LIST_BUILDER;
    need_floating(current_activation(cx));
    for (size_t i = 0; i < type->length; i++) {
        const value argument = read_argument(cx, &reader, type->parameters[i]);
        list_add(cx, &all, argument != FAILED ? argument : FALSE_VALUE);
    }
    return list_finish(&all, NIL);
}

/* Finds a running callback, and its arguments, from its entry. */
#include "ffi/callback/incoming-call.h"

#include "ffi/callback/variadic.h"
#include "ffi/data/convert.h"
#include "ffi/data/va-list.h"
#include "ffi/os/varargs.h"
#include "runtime/native/machine/machine.h"
#include "runtime/value/pair.h"
#include "runtime/vm/state/vm-thread.h"

static const void *next_place(argument_reader *reader, bool is_real) {
    const incoming_call *call = reader->call;
    if (!has_entry(call->trampoline)) {
        return call->addresses[reader->index++];
    }
    const c_convention *rules = reader->used.convention = machine_back_end()->convention;
    return (const char *)call->received +
           received_offset(rules, next_argument(&reader->used, is_real));
}

/* Gathers the parameters that variadic.h has added. The copy is not scanned: a register that the
 * caller has not used may point to garbage, and the caller keeps alive what it has passed. */
static value read_rest(context *cx, argument_reader *reader, const c_type *function) {
    va_arguments *rest = allocate_bytes(cx, sizeof(va_arguments));
    if (rest == NULL) {
        return FAILED;
    }
    memset(rest, 0, sizeof *rest);
    const spare_registers spare = spare_registers_of(function);
    for (unsigned i = va_convention.floating - spare.floating; i < va_convention.floating; i++) {
        memcpy(rest->saved.floating[i], next_place(reader, true),
               va_convention.has_long_floating ? sizeof(long double) : sizeof(double));
    }
    for (unsigned i = va_convention.general - spare.general; i < va_convention.general; i++) {
        memcpy((void *)&rest->saved.general[i], next_place(reader, false), sizeof(void *));
    }
    rest->floating_count = spare.floating;
    rest->general_count = spare.general;
    rest->stack = (void *)next_place(reader, false);
    va_start_from(rest);
    return c_va_list_at(cx, rest);
}

value read_argument(context *cx, argument_reader *reader, const c_type *function, size_t index) {
    if (UNLIKELY(index == function->length)) {
        return read_rest(cx, reader, function);
    }
    const c_type *type = function->parameters[index];
    const void *place = next_place(reader, c_is_real(type));
    return LIKELY(type->form != C_VA_LIST) ? c_load(cx, type, place)
                                           : c_va_list_argument(cx, place);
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
    for (size_t i = 0; i < argument_count(type); i++) {
        const value argument = read_argument(cx, &reader, type, i);
        list_add(cx, &all, argument != FAILED ? argument : FALSE_VALUE);
    }
    return list_finish(&all, NIL);
}

/* One call of a callback as it came from C, and how to find it from the activation that runs it. */
#ifndef FFI_CALLBACK_INCOMING_CALL_H
#define FFI_CALLBACK_INCOMING_CALL_H

#include "ffi/callback/trampoline.h"
#include "runtime/vm/state/entry.h"

/* The C arguments, and the place for the result. The struct lies in the C frame that entered
 * Scheme, and `origin.c_caller` of the entry's first activation points to it. */
typedef struct {
    const trampoline *trampoline;
    void *result;

    /* Which of these it has depends on whether the trampoline has_entry. */
    union {
        const received_arguments *received;
        void *const *addresses; /* from libffi */
    };
} incoming_call;

/* Reads a call's arguments in order. To start, set `call` and zero the rest. */
typedef struct {
    const incoming_call *call;
    size_t index;
    argument_cursor used;
} argument_reader;

/* How many arguments a callback's procedure gets. For `...`, it gets one va_list. */
static inline size_t argument_count(const c_type *function) {
    return function->length + function->variadic;
}

/* The Scheme value of the next argument, which has that index; or FAILED. */
value read_argument(context *cx, argument_reader *reader, const c_type *function, size_t index);

/* The activation in which the callback's procedure runs: the first of its entry. */
static inline activation *callback_activation(const context *cx) {
    return &entry_of(cx)->base;
}

/* The callback whose procedure runs directly in the activation. ABSENT if there is none. Also
 * ABSENT while a fallback procedure runs there. */
value callback_of(const activation *owner);

/* A new list of the arguments of the callback that runs in the activation. They are converted from
 * C again, since the procedure may have changed the first copies. An argument that fails to convert
 * is #f. */
value callback_arguments(context *cx, const activation *owner);

#endif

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
    void *const *arguments; /* from libffi; NULL if the arguments are in `words` */
    uintptr_t words[DIRECT_WORDS];
} incoming_call;

static inline const void *argument_address(const incoming_call *call, size_t index) {
    return call->arguments != NULL ? call->arguments[index] : &call->words[index];
}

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

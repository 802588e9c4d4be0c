/* A callback's call as it came from C, and the way back to it from the entry that serves it. */
#ifndef FFI_CALLBACK_INCOMING_CALL_H
#define FFI_CALLBACK_INCOMING_CALL_H

#include "ffi/callback/trampoline.h"
#include "runtime/vm/state/activation.h"

/* A callback's arguments and the place for its result. It lies in the C frame that entered, and the
 * entry's first activation points to it. */
typedef struct {
    const callback_slot *slot;
    void *result;
    void *const *arguments; /* NULL if they are in `words` */
    uintptr_t words[DIRECT_WORDS];
} c_call;

/* The callback whose procedure runs directly in this activation, or ABSENT. */
value callback_of(const activation *base);

/* A new list of that callback's arguments. They are converted again, since the procedure may have
 * changed the first ones. One that cannot be is #f. */
value callback_arguments(context *cx, const activation *base);

#endif

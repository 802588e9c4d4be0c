/* A callback's call as it came from C, and the way back to it from the entry that serves it. */
#ifndef FFI_CALL_ARRIVAL_H
#define FFI_CALL_ARRIVAL_H

#include "ffi/call/slot.h"
#include "runtime/vm/state/crossing.h"

/* It lies in the frame that enters, and serves as the entry's span base. So it can be found again,
 * with nothing stored for that. */
typedef struct {
    const callback_slot *slot;
    void *result;
    void *const *arguments; /* NULL if they are in `words` */
    uintptr_t words[DIRECT_WORDS];
} c_call;

/* The callback whose procedure runs directly in this activation, or ABSENT. */
value callback_of(const activation *entry);

/* A new list of that callback's arguments. They are converted again, since the procedure may have
 * changed the first ones. One that cannot be is #f. */
value callback_arguments(context *cx, const activation *entry);

#endif

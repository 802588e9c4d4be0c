/* The one step of forcing a promise that must be atomic. lisp/foster/private/lazy.sld has the rest,
 * and says what a promise's state may be. */
#include "runtime/value/primitive.h"
#include "runtime/value/record.h"

#define MOVING FALSE_VALUE

static value *state_of(value promise) {
    return &as_record(promise)->fields[0];
}

LIGHT_PRIMITIVE(promise_settle, "(%promise-settle! promise thunk state)",
                "Gives the promise a new state, if it still waits for the thunk.") {
    EXPECT(is_record, args[0], "a promise");
    slot_replace(state_of(args[0]), args[1], args[2]);
    return UNSPECIFIED;
}

LIGHT_PRIMITIVE(
    promise_absorb, "(%promise-absorb! promise thunk other other-thunk)",
    "If each promise still waits for its thunk, makes the first wait for the other's, and "
    "the other follow the first. Says whether it did.") {
    EXPECT(is_record, args[0], "a promise");
    EXPECT(is_record, args[2], "a promise");
    if (!slot_replace(state_of(args[2]), args[3], MOVING)) {
        return FALSE_VALUE;
    }
    const bool absorbed = slot_replace(state_of(args[0]), args[1], args[3]);
    slot_set(state_of(args[2]), absorbed ? args[0] : args[3]);
    return make_boolean(absorbed);
}

/* Hands each of a thread's request bits to the module that serves it. */
#include "runtime/vm/world/requests.h"

#include "runtime/vm/boundary/fiber-migration.h"
#include "runtime/vm/deadline/deadline.h"
#include "runtime/vm/deadline/interrupt.h"
#include "runtime/vm/inspect/sample.h"

bool serve_requests(context *cx, uint32_t requests) {
    if ((requests & REQUEST_SAMPLE) != 0) {
        take_sample(entry_of(cx));
    }
    if ((requests & REQUEST_UNINHIBIT) != 0) {
        drop_stale_inhibitions(thread_of(cx));
    }
    /* Only the interpreter can call a thunk, so REQUEST_THUNKS is renewed until no thunk waits. */
    if (has_waiting_thunks(cx)) {
        foster_thread_request(cx->thread, REQUEST_THUNKS);
    }
    /* Likewise, only the interpreter's poll shows that a primitive on probation has returned. */
    if (current_activation(cx)->state.sandboxed.is_on_probation) {
        foster_thread_request(cx->thread, REQUEST_WIPE_STACK);
    }
    return (requests & REQUEST_ALARM) == 0 || check_deadline(cx);
}

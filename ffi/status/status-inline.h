/* The fast path of status_succeed, for a callback to inline. */
#ifndef FFI_STATUS_STATUS_INLINE_H
#define FFI_STATUS_STATUS_INLINE_H

#include "ffi/status/status.h"
#include "runtime/vm/state/vm-thread.h"

/* As status_succeed. `thread` is the calling thread's state. A success that follows a success does
 * not look up the thread-local. */
static inline foster_status status_succeed_on(vm_thread *thread) {
    if (UNLIKELY(thread->may_have_failed)) {
        thread->may_have_failed = false;
        return status_succeed();
    }
    return FOSTER_OK;
}

#endif

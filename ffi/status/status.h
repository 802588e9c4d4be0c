/* This thread's last status and message, and the failure hook. A function here that takes no
 * context works in any state: before foster_init, and on a thread that could not be adopted. */
#ifndef FFI_STATUS_STATUS_H
#define FFI_STATUS_STATUS_H

#include "runtime/vm/boundary/host-to-scheme.h"

#include <foster/foster.h>

extern _Thread_local foster_status thread_status;

/* Records a success, and returns FOSTER_OK. One store is enough, since the message and the
 * condition count only while the status is a failure.
 *
 * It is not inlined: a call on a fiber may end on another thread, and the compiler would reuse the
 * address that the thread-local had on the first one. */
__attribute__((noinline, unused)) static foster_status status_succeed(void) {
    thread_status = FOSTER_OK;
    return FOSTER_OK;
}

/* ---- Recording a failure for the foster_last_ functions. Each returns its status. ---- */

/* The message is the status's own text. For use when nothing more is known, as after a failed
 * host_enter. */
foster_status status_fail_plainly(foster_status status) __attribute__((cold));

/* The format is printf's, and never a user's text. */
foster_status status_fail(foster_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

/* Records what entry_failure returned, with its condition and trace. The thread must be managed. */
foster_status status_fail_entry(context *cx, const failure *what) __attribute__((cold));

/* Makes a status that was recorded earlier the last again, as after cleaning up, and returns it. */
foster_status status_restore(foster_status status);

/* Puts "who: " before the message of the failure just recorded. */
void status_blame(const char *who) __attribute__((cold));

/* The latest failure on this thread, even if a success has followed it. */
typedef struct {
    uint64_t serial; /* counts this thread's failures */
    foster_status status;
    uint32_t raised_in; /* the generation of the world in which it raised; 0 if it did not */
    int exit_code;
    int64_t deadline; /* of the call that failed */
} failure_record;

failure_record status_latest_failure(void);
const char *status_latest_message(void);

/* What the latest failure raised; ABSENT if it raised nothing, or did so in an earlier world. */
value status_latest_raised(const context *cx);

/* Tells the failure hook of the callback failure just recorded. That is still this thread's last
 * failure afterwards, whatever the hook does. The hook is host code, so call this outside: after
 * host_leave, or within a foreign call. A callback that fails inside the hook is printed
 * instead. */
void status_report(void) __attribute__((cold));

/* Like status_report, for a failure that is not a callback's. Its message must already say what
 * failed; see status_blame. */
void status_report_blamed(void) __attribute__((cold));

#endif

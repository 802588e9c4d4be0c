/* This thread's last status and message, and the failure hook. Whatever is given no context works
 * in any state: before init, and on a thread that could not be adopted. */
#ifndef FFI_STATUS_STATUS_H
#define FFI_STATUS_STATUS_H

#include "runtime/vm/boundary/host-to-scheme.h"

#include <foster/foster.h>

extern _Thread_local foster_status thread_status;

/* One store: the message and the condition count only while the status is a failure. */
static inline foster_status status_succeed(void) {
    thread_status = FOSTER_OK;
    return FOSTER_OK;
}

/* Each of these records a failure for foster_last_status and its kin, and returns its status. */

/* With the status's own text, as after a failed host_enter. */
foster_status status_fail_plainly(foster_status status) __attribute__((cold));

/* The format is printf's, and never a user's text. */
foster_status status_fail(foster_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

/* From managed code, with what entry_failure gave. */
foster_status status_fail_entry(context *cx, const failure *what) __attribute__((cold));

/* Puts "who: " before the message of the failure just recorded. */
void status_blame(const char *who) __attribute__((cold));

/* The latest failure on this thread, even if a success has followed it. */
typedef struct {
    uint64_t serial; /* counts this thread's failures */
    foster_status status;
    uint32_t raised_in; /* the generation of the world of the context's last_raised; 0 for none */
    int exit_code;
    int64_t deadline; /* of the call that failed */
} failure_record;

failure_record status_latest_failure(void);
const char *status_latest_message(void);

/* What it raised in this world, or ABSENT. */
value status_latest_raised(const context *cx);

/* Tells the failure hook of the failure just recorded, which is this thread's last again
 * afterwards. The hook is host code: call this outside, after host_leave or within a foreign call.
 * A callback that fails inside the hook is printed instead. */
void status_report(void) __attribute__((cold));

/* The same for a failure that is no callback's, and whose message says whose it is. */
void status_report_blamed(void) __attribute__((cold));

#endif

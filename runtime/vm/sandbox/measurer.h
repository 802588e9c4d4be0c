/* One thread at a time measures a sandbox, while its other threads wait. */
#ifndef RUNTIME_VM_SANDBOX_MEASURER_H
#define RUNTIME_VM_SANDBOX_MEASURER_H

#include "runtime/vm/state/vm-thread.h"

/* False if another thread is measuring the sandbox. */
bool try_to_begin_measuring(const context *cx, sandbox *box);
void end_measuring(sandbox *box);

/* Waits until no thread is measuring the sandbox; false if the caller's deadline comes first. The
 * thread's requests are put off until then. */
bool await_measurement(const context *cx, sandbox *box);

/* A large sandbox may take longer to measure than its calls are allowed. If deadlines cut that
 * short, no later call could allocate. So each call's first measurement, or its first wait for one,
 * does not count toward its deadline. Later ones do, so that a full sandbox cannot gain time. */
typedef struct {
    activation *call; /* the one that entered the sandbox; NULL if there is to be no refund */
    int64_t start;
} refund;

refund begin_refund(const context *cx);
void end_refund(const context *cx, refund begun);

#endif

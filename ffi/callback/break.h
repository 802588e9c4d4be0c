/* A *break* stops a failing callback for the debugger, as the REPL's ,hold asks. The *break
 * handler* is a Scheme procedure, from (foster private break). It runs on the failing thread, on
 * top of the frames that failed, and returns a *verdict*. Other threads go on meanwhile. */
#ifndef FFI_CALLBACK_BREAK_H
#define FFI_CALLBACK_BREAK_H

#include "runtime/vm/state/vm-thread.h"

/* What is to become of a call that failed. */
typedef enum {
    VERDICT_FALL_BACK, /* it fails as usual */
    VERDICT_RETURN,    /* it returns a value that the debugger gave */
    VERDICT_RETRY      /* it runs again, with the same C arguments */
} verdict;

/* The world's hook, called where a failure happens, before any frame is unwound. If there is a
 * break handler and the failure will end a callback, this function logs the failure, calls the
 * handler, and leaves the handler's answer in `what`. */
void break_at_failure(context *cx, transfer *what);

/* Decides what becomes of a callback's call that has failed. If break_at_failure has already got an
 * answer, uses that answer. Otherwise logs the failure, and for an unhandled error calls the break
 * handler, if there is one. `result` is set for VERDICT_RETURN. After VERDICT_FALL_BACK, the
 * failure is still stored in the context. */
verdict verdict_on_failure(context *cx, value *result);

/* Removes the break handler. Call it in the child of a fork, which has no thread that could end a
 * break. */
void forget_break_handler(world *inherited);

#endif

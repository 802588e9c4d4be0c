/* What C gets from a callback that fails or cannot run. Each function here stores a result for C,
 * and sets the thread's status. */
#ifndef FFI_CALLBACK_RECOVER_H
#define FFI_CALLBACK_RECOVER_H

#include "ffi/callback/callback.h"
#include "ffi/callback/incoming-call.h"

/* For a call that has just failed. Takes the result from the first of these that gives one: the
 * break handler, the fallback procedure, the fallback. Returns whether the failure hook is to be
 * told. */
bool recover_from_failure(context *cx, const incoming_call *call) __attribute__((cold));

/* For a call that has no callback to run, or could not enter Scheme. Gives C the trampoline's
 * fallback. It works whether the thread is managed or outside, and even with no world. */
void refuse_call(const incoming_call *call, foster_status status) __attribute__((cold));

/* For a call under a foreign call that has already timed out or been interrupted. Gives C the
 * fallback, but makes no condition or trace: C may call back millions of times more, as qsort
 * does. */
void skip_call_after_abort(const context *cx, c_callback *self, const incoming_call *call);

#endif

/* Failed callbacks, for whoever debugs a live host: a record of the latest ones, and the hold. */
#ifndef FFI_CALLBACK_BREAK_H
#define FFI_CALLBACK_BREAK_H

#include "runtime/vm/state/vm-thread.h"

/* What is to become of a call that failed. */
typedef enum { VERDICT_FALL_BACK, VERDICT_RETURN, VERDICT_RETRY } verdict;

/* For a callback's entry that has failed. Records the failure and holds the thread, if that has
 * been asked for, unless the hook below has. `result` is set for VERDICT_RETURN. After
 * VERDICT_FALL_BACK, the failure is still stored. */
verdict judge_failed_callback(context *cx, activation *base, value *result);

/* The world's hook, which does the same where the failure happened. */
void break_at_failure(context *cx, transfer *what);

/* In the child of a fork, where nobody would end a hold. */
void forget_hold(world *inherited);

#endif

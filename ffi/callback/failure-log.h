/* The log of the latest failed callbacks, which the REPL's ,failures shows. */
#ifndef FFI_CALLBACK_FAILURE_LOG_H
#define FFI_CALLBACK_FAILURE_LOG_H

#include "runtime/vm/state/entry.h"

/* Logs the failure of the callback that runs in `owner`. Returns the log's record, a vector that
 * (foster private failure-log) takes apart; or FAILED. It may replace the stored condition. */
value log_failure(context *cx, const activation *owner, const transfer *what);

#endif

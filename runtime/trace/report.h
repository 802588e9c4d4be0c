/* Formats a failure's message. */
#ifndef RUNTIME_TRACE_REPORT_H
#define RUNTIME_TRACE_REPORT_H

#include "runtime/vm/boundary/entry-failure.h"

/* Gives one line of UTF-8, such as "oops.scm:3:8: car: expected a pair, got 5". The text is in the
 * collected heap, or static when that is full, and is never NULL. */
const char *describe_failure(context *cx, const failure *what);

#endif

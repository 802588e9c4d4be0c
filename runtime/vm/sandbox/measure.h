/* Measures what a sandbox keeps, with a survey of the heap (see <foster/threads-inline.h>). */
#ifndef RUNTIME_VM_SANDBOX_MEASURE_H
#define RUNTIME_VM_SANDBOX_MEASURE_H

#include "runtime/value/sandbox.h"

/* What to measure. The first three fields are for the caller to set. */
typedef struct {
    size_t limit;     /* a figure that is past this need not be exact */
    bool may_collect; /* to be rid of garbage that only weak tables lead to */
    bool wants_temporaries;

    size_t kept;

    /* What only the calling thread's C frames lead to, such as the list that a primitive is
     * building. A stale word in those frames may make it far too large. */
    size_t temporaries;
} measurement;

/* These two return false if the caller's deadline passes, or if there is no memory for the survey.
 * They store no condition, and are not for light code. */

bool measure_sandbox(context *cx, sandbox *box, measurement *out);

/* Gives the bytes that a value of the host's would add to a sandbox. */
bool weigh_gift(context *cx, value gift, size_t *bytes);

#endif

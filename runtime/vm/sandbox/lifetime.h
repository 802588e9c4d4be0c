/* Makes sandboxes, and counts what keeps each one in use.
 *
 * A *handle* is something through which the host can call a sandbox: a callback, or a reference to
 * its environment or to one of its procedures. The references that foster_sandbox and foster_retain
 * give are also its *owners*. When the last owner goes, the sandbox is *released*, and its threads
 * are terminated. When the last handle and the last call have gone too, it is *closed*. */
#ifndef RUNTIME_VM_SANDBOX_LIFETIME_H
#define RUNTIME_VM_SANDBOX_LIFETIME_H

#include "runtime/value/sandbox.h"

/* A sandbox that has no environment, owner or handle yet. NULL, with a condition stored, on
 * failure. */
sandbox *make_sandbox(context *cx, size_t max_memory, int64_t time_limit);

/* A call through a handle may begin unsettled, and so without asking whether the sandbox has
 * closed. If it has, a negative `lateness` sends each call down the slow path, which does ask. */
static inline void add_handle(sandbox *box) {
    box->holders++;
    box->handles++;
    if (has_closed(box)) {
        box->lateness = -1;
    }
}

static inline void add_owner(sandbox *box) {
    box->owners++;
    add_handle(box);
}

/* Call these once no new call can begin through the handle or the owner. Both are safepoints, and
 * are not for light code. */
void drop_handle(context *cx, sandbox *box);
void drop_owner(context *cx, sandbox *box);

#endif

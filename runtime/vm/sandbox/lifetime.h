/* Makes sandboxes, and counts what keeps each one in use.
 *
 * A *handle* is something through which the host can call a sandbox: a callback, or a reference to
 * its environment or to one of its procedures. The references that foster_sandbox and foster_retain
 * give are also its *owners*. When the last owner goes, the sandbox is *released*, and its threads
 * are terminated. When the last handle and the last call have gone too, it is *closed*, which
 * unbinds its variables. Whatever still runs in it after that has the same limits. */
#ifndef RUNTIME_VM_SANDBOX_LIFETIME_H
#define RUNTIME_VM_SANDBOX_LIFETIME_H

#include "runtime/value/sandbox.h"

/* A sandbox that has no environment, owner or handle yet. NULL, with a condition stored, on
 * failure. */
sandbox *make_sandbox(context *cx, size_t max_memory, int64_t time_limit);

static inline void add_handle(sandbox *box) {
    box->holders++;
    box->handles++;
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

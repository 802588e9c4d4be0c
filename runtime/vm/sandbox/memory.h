/* A sandbox's limit on the memory that it keeps. */
#ifndef RUNTIME_VM_SANDBOX_MEMORY_H
#define RUNTIME_VM_SANDBOX_MEMORY_H

#include "runtime/vm/state/vm-thread.h"

/* The embedder's `admit` hook: charges the running sandbox, if there is one. */
bool admit_allocation(foster_thread *record, size_t bytes);

/* The world's hook of that name. */
void poll_in_sandbox(context *cx);

/* The slow path of charge_for_host_values. */
bool charge_for_host_values_slowly(context *cx, sandbox *box);

/* Call this when the running sandbox is given a value by the host. The sandbox did not allocate
 * that, but may keep it, so it is charged for all that the host has made since the last time.
 * False, with a condition stored, if it turns out to be past its limit. */
static inline bool charge_for_host_values(context *cx, sandbox *box) {
    return LIKELY(atomic_load_explicit(&box->made_by_host, memory_order_relaxed) ==
                  atomic_load_explicit(&cx->world->made_by_host, memory_order_relaxed)) ||
           charge_for_host_values_slowly(cx, box);
}

/* Notes that the host has defined `name` in the sandbox. The bytes of `gift` are then not held
 * against its limit; #f is no gift. False, with a condition stored, on failure. */
bool note_gift(context *cx, sandbox *box, value name, value gift);

/* Measures what the sandbox keeps, for the host. False, with a condition stored, on failure. */
bool sandbox_memory(context *cx, sandbox *box, size_t *bytes);

#endif

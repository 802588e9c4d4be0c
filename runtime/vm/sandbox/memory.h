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

/* Tells the running sandbox, if there is one, of the call that the host is about to make. False,
 * with a condition stored, if it has no room for the arguments. */
static inline bool announce_call(context *cx, value callee, const value *args, size_t count) {
    activation *self = current_activation(cx);
    if (self->sandbox == NULL) {
        return true;
    }
    activation_keep(self, callee);
    for (size_t i = 0; i < count; i++) {
        if (is_heap_value(args[i])) {
            return charge_for_host_values(cx, self->sandbox);
        }
    }
    return true;
}

/* Notes that the host has defined `name` in the sandbox. The bytes of `gift` are then not held
 * against its limit; #f is no gift. False, with a condition stored, on failure. */
bool note_gift(context *cx, sandbox *box, value name, value gift);

/* Measures what the sandbox keeps, for the host. False, with a condition stored, on failure. */
bool sandbox_memory(context *cx, sandbox *box, size_t *bytes);

#endif

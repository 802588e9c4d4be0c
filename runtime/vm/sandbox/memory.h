/* A sandbox's limit on the memory that it keeps. */
#ifndef RUNTIME_VM_SANDBOX_MEMORY_H
#define RUNTIME_VM_SANDBOX_MEMORY_H

#include "runtime/vm/state/vm-thread.h"

/* The embedder's `admit` hook: charges the running sandbox, if there is one. */
bool admit_allocation(foster_thread *record, size_t bytes);

/* The world's hook of that name. */
void poll_in_sandbox(context *cx);

/* Charges the running sandbox for bytes that it has been given, and may keep. False, with a
 * condition stored, if it turns out to be past its limit. */
bool charge_for_gift(context *cx, size_t bytes);

/* Lets the current activation's C code allocate what it needs to read a value of its sandbox's for
 * the host: several times the limit, none of which is charged. */
void allow_reading(context *cx);

/* Counts what the procedure leads to as the sandbox's, for as long as it lives, since someone else
 * may come to have the only reference to it. False, with a condition stored, on failure. Not for
 * light code. */
bool note_entry_point(context *cx, sandbox *box, value procedure);

/* Notes that the host has defined `name` in the sandbox. The bytes of `gift` are then not held
 * against its limit; #f is no gift. False, with a condition stored, on failure. */
bool note_gift(context *cx, sandbox *box, value name, value gift);

/* Measures what the sandbox keeps, for the host. False, with a condition stored, on failure. */
bool sandbox_memory(context *cx, sandbox *box, size_t *bytes);

#endif

/* Parameter objects. Their bindings are in the context, so each thread has its own. */
#ifndef RUNTIME_VALUE_PARAMETER_H
#define RUNTIME_VALUE_PARAMETER_H

#include "runtime/value/sandbox.h"

typedef struct {
    object_header header;
    value global;     /* its value where nothing binds it */
    value converter;  /* a procedure, or #f */
    value in_sandbox; /* what a sandbox that has not set it sees in place of `global`; or ABSENT */
    _Atomic bool may_differ_in_sandbox; /* so a read must look for a sandbox */
} parameter;

static inline parameter *as_parameter(value v) {
    return object_of(v);
}

value make_parameter(context *cx, value initial, value converter);
value parameter_value(const context *cx, value which);

/* Changes the binding that is in force, or else the global value. A sandbox's code cannot change
 * that, and gives the sandbox a value of its own instead. Light code may not call this. */
bool parameter_set(context *cx, value which, value contents);

/* New bindings, for a context's `parameters`: those given, with `which` bound to `contents`. */
value parameter_bind(context *cx, value bindings, value which, value contents);

/* The bindings that all of a sandbox's are built on. They bind no parameter. */
value sandbox_bindings(context *cx, const sandbox *box);

#endif

/* A *sandbox*: an environment whose code runs under limits of its own. This is its object, which
 * Scheme never sees. doc/architecture.md says which modules do what with it. */
#ifndef RUNTIME_VALUE_SANDBOX_H
#define RUNTIME_VALUE_SANDBOX_H

#include "runtime/value/heap.h"

enum { CHARGED_GIFTS = 8 };

typedef struct sandbox {
    object_header header;

    /* What a call reads as it enters. None of these changes. */
    value parameters;   /* bindings of the three current ports to its own */
    int64_t lateness;   /* see vm/deadline/sandbox-call.h */
    int64_t time_limit; /* in nanoseconds, or FOSTER_NEVER */
    size_t max_memory;

    value input, output, error; /* its standard ports */

    /* Each of these is #f once the sandbox has closed, though code may still run in it. */
    value environment;
    value cells;            /* the table of that environment's own variables */
    value entry_points;     /* a weak table: the procedures that others have been given */
    value gifts;            /* a table, by name: (words . value) for what the host has defined */
    value thread_data;      /* a weak table, by thread: its data for threads that are not its own */
    value library_state;    /* #f, or a list of (key . object) for its local versions to share */
    value parameter_values; /* #f, or a weak table: the parameters that its code has set */

    /* Its accounts; see vm/sandbox/memory.c. */
    _Atomic intptr_t room; /* what it may allocate before it is measured again */
    _Atomic uint64_t charged_gifts[CHARGED_GIFTS]; /* references; see ffi/embed/gift.c */
    _Atomic uint32_t measurer; /* the id of the thread that is measuring it, or 0 */
    size_t kept_when_full;     /* zero unless it is full; only the measurer uses it */

    /* Its lifetime; see vm/sandbox/lifetime.h. */
    _Atomic size_t owners, handles, calls;
    _Atomic size_t holders; /* the handles and the calls together */
    _Atomic bool is_released, is_closed;
} sandbox;

/* The first fields of every environment; compile/environment.h has the rest. */
typedef struct {
    object_header header;
    value name;         /* its library's, or #f */
    sandbox *sandbox;   /* that its code runs in, or NULL */
    value closed_ports; /* a list of the process's standard ports that are closed there alone */
} environment_head;

static inline bool is_environment(value v) {
    return is_kind(v, KIND_ENVIRONMENT);
}

static inline environment_head *head_of_environment(value environment) {
    return object_of(environment);
}

/* `home` is an environment, or #f for built-in code. */
static inline sandbox *sandbox_of_home(value home) {
    return is_environment(home) ? head_of_environment(home)->sandbox : NULL;
}

/* Undoes one of the sandbox's `holders`, and closes it if that was the last. It never waits for a
 * collection, and cannot fail. */
void drop_holder(sandbox *box);

#endif

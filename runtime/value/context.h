/* The world, from which every heap value hangs, and the context of one entry into it. Nearly every
 * function of the runtime takes the context, and runs while its thread is managed. */
#ifndef RUNTIME_VALUE_CONTEXT_H
#define RUNTIME_VALUE_CONTEXT_H

#include "runtime/value/value.h"

#include <foster/threads-inline.h>

/* The world's roots. Each is #f until the module that owns it fills it. */
typedef enum {
    ROOT_SYMBOLS,
    ROOT_OUT_OF_MEMORY, /* the condition, made in advance */
    ROOT_CURRENT_INPUT, /* these three are parameters */
    ROOT_CURRENT_OUTPUT,
    ROOT_CURRENT_ERROR,
    ROOT_PORTS,        /* what the port layer must flush at shutdown */
    ROOT_COMMAND_LINE, /* a list of strings */
    ROOT_LIBRARY_PATH, /* a list of strings */
    ROOT_EXPANDER,     /* the libraries, and what else the expander keeps */
    ROOT_INTERACTION_ENVIRONMENT,
    ROOT_RAISE,      /* the Scheme procedures that the VM hands a raise to, */
    ROOT_RESUME,     /* a jump that has winds to run, */
    ROOT_UNWIND,     /* and an early end of an activation */
    ROOT_FALLBACKS,  /* by opcode, the primitive that an inlined operation stands for */
    ROOT_IMAGE_MAIN, /* the procedure that the latest image named */
    ROOT_SAVE_HOOKS, /* these two are lists, oldest first */
    ROOT_LOAD_HOOKS,
    ROOT_AWAITED_PROCEDURES, /* by name, those of an image that the host has yet to define */
    ROOT_C_DECLARATIONS,
    ROOT_C_SYMBOLS,
    ROOT_C_HANDLES,
    ROOT_C_TEXTS,
    ROOT_CALLBACKS,
    ROOT_REFERENCES,
    ROOT_THREADS,
    ROOT_PROFILE,
    ROOT_FINALIZERS,
    ROOT_FAILED_CALLBACKS,
    ROOT_SERVER,
    ROOT_COUNT
} world_root;

typedef struct context context;
struct transfer;

typedef struct world {
    uint32_t generation; /* tells this world from those that were shut down before it */
    size_t max_stack_size;
    /* The VM's hook for the request bits that a safepoint took. False stops the running code. */
    bool (*serve_requests)(context *cx, uint32_t requests);
    /* And for the deadline of the running code, on foster_clock. */
    int64_t (*deadline)(const context *cx);
    /* The compiler's hook: the name of a library that exports the symbol, or #f. May be NULL. */
    value (*find_exporter)(context *cx, value name);
    /* The foreign interface's hook, for what a call kept that proves never to return. */
    void (*release_kept)(context *cx, value kept);
    /* Its hook for a failure that is about to end activations, while their frames are whole. */
    void (*break_at_failure)(context *cx, struct transfer *what);
    /* And for the C function that a procedure calls: 0 if it is no foreign function. */
    uintptr_t (*foreign_address)(value procedure);
    value roots[ROOT_COUNT];
} world;

/* It lasts for one entry from C. A foreign call may return on another thread, and then `thread` is
 * that one's record. */
struct context {
    foster_thread *thread;
    world *world;
    value condition;  /* what the latest FAILED stands for; any value may be raised */
    value parameters; /* the bindings in force, which are () or from parameter_bind */
};

/* What a thread keeps from one entry to the next. Every word is a root. */
typedef struct {
    value last_raised; /* by its latest failed entry, for its host; ABSENT at first */
    value last_trace;  /* where that was raised */

    void *kept_results; /* what its latest callbacks gave C; see ffi/callback/store-result.c */
} thread_values;

static inline thread_values *thread_values_of(const context *cx) {
    return cx->thread->object;
}

static inline value root_get(const context *cx, world_root root) {
    return slot_get(&cx->world->roots[root]);
}

static inline void root_set(const context *cx, world_root root, value v) {
    slot_set(&cx->world->roots[root], v);
}

/* The request that a thread gets when it is interrupted, or a deadline may have passed. */
enum { REQUEST_ALARM = FOSTER_REQUEST_USER };

bool safepoint_slowly(context *cx);

/* The poll, for each C loop whose length the user controls. False means that the thread was
 * interrupted: the condition is stored, and the caller returns FAILED. */
static inline bool safepoint(context *cx) {
    return LIKELY(!foster_thread_requested(cx->thread)) || safepoint_slowly(cx);
}

void yield_to_collector_slowly(context *cx);

/* The poll for a loop that must run to its end. An interrupt waits for the next safepoint. */
static inline void yield_to_collector(context *cx) {
    const uint32_t requests = atomic_load_explicit(&cx->thread->request, memory_order_relaxed);
    if (UNLIKELY(requests % FOSTER_REQUEST_USER > FOSTER_REQUEST_FENCE)) {
        yield_to_collector_slowly(cx);
    }
}

#endif

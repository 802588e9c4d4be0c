/* The *world* is the state of one running Foster, from foster_init to the last foster_shutdown;
 * every heap value is reached from it. A *context* belongs to one entry from C into the world.
 * Nearly every function of the runtime takes the context, and runs while its thread is managed. */
#ifndef RUNTIME_VALUE_CONTEXT_H
#define RUNTIME_VALUE_CONTEXT_H

#include "runtime/value/value.h"

#include <foster/threads-inline.h>

/* The world's roots. Each is #f until the module that owns it fills it. */
typedef enum {
    ROOT_SYMBOLS,
    ROOT_KEPT_SYMBOLS,  /* a list of the symbols that kept_symbol has given */
    ROOT_OUT_OF_MEMORY, /* the out-of-memory condition, made in advance */
    ROOT_SANDBOX_FULL,  /* and the one for a sandbox's own limit */
    ROOT_CURRENT_INPUT, /* the three current ports, as parameter objects */
    ROOT_CURRENT_OUTPUT,
    ROOT_CURRENT_ERROR,
    ROOT_PORTS,        /* what the port layer must flush at shutdown */
    ROOT_COMMAND_LINE, /* a list of strings */
    ROOT_LIBRARY_PATH, /* a list of strings */
    ROOT_EXPANDER,     /* the libraries, and the rest of the expander's state */
    ROOT_INTERACTION_ENVIRONMENT,
    ROOT_SANDBOX_IMPORTS,    /* the latest sets of imports, which sandboxes share */
    ROOT_RAISE,              /* the Scheme procedure that the VM calls to handle a raise */
    ROOT_RESUME,             /* the one that it calls for a jump that has winds to run */
    ROOT_UNWIND,             /* the one that runs the winds of an activation that ends early */
    ROOT_SET_PARAMETER,      /* the one that converts a value and sets a parameter to it */
    ROOT_INLINED_PRIMITIVES, /* by opcode: the primitive that an inlined operation falls back on */
    ROOT_IMAGE_MAIN,         /* the main procedure that the latest image named */
    ROOT_SAVE_HOOKS,         /* the hooks for saving and loading images: lists, oldest first */
    ROOT_LOAD_HOOKS,
    ROOT_AWAITED_PROCEDURES, /* host procedures that an image needs, and that are not yet defined */
    ROOT_HOST_LIBRARIES,     /* the libraries that the host provides */
    ROOT_C_SCALARS,          /* C's built-in types, by name */
    ROOT_C_UNKNOWN_TYPES,    /* those that stand for undeclared names */
    ROOT_C_SHARED_NAMES,     /* what C names mean to code that has not declared them */
    ROOT_C_SCOPES,           /* every scope of C names, weakly */
    ROOT_C_NAMED_POINTERS, /* the pointers that C names stand for, which an image can make again */
    ROOT_C_SYMBOLS,        /* the C symbols that the host has registered */
    ROOT_C_HANDLES,        /* the values that c-handle has given to C */
    ROOT_C_TEXTS,          /* strings' cached C text */
    ROOT_CALLBACKS,        /* those that have not been released */
    ROOT_REFERENCES,       /* the host's references and scopes */
    ROOT_THREADS,
    ROOT_PROFILE,          /* the samples, while the profiler runs */
    ROOT_FINALIZERS,       /* those that have not run */
    ROOT_FAILED_CALLBACKS, /* the log of the latest ones */
    ROOT_BREAK_HANDLER,    /* the debugger's procedure for the next callback that fails */
    ROOT_SERVER,           /* the thunk that the next foster_poll is to call */
    ROOT_COUNT
} world_root;

/* When a procedure is compiled to machine code. */
typedef enum { NATIVE_WHEN_HOT, NATIVE_NEVER, NATIVE_ALWAYS } native_mode;

/* The settings that hold for a world's whole life. Zero is each one's default. */
typedef struct {
    size_t max_stack_size;
    native_mode native;
    bool skips_optimiser;
    bool writes_perf_map;
} world_settings;

typedef struct context context;
struct sandbox;
struct transfer;

typedef struct world {
    uint32_t generation; /* tells this world from those that were shut down before it */
    world_settings settings;

    /* Counts the declarations and reloads that may have changed what some C text means. */
    _Atomic size_t c_scope_changes;

    /* The hooks by which the lower floors call the higher ones. All but the first are light
     * code; see light.h. */

    /* From the compiler, and may be NULL. The name of a library that exports the symbol, or
     * #f. */
    value (*find_exporter)(context *cx, value name);
    /* From ffi/. If an unbound cell is named after something of C's, a string that says why it is
     * not defined; otherwise #f. */
    value (*explain_unbound)(context *cx, value cell);

    /* From the VM. Serves the request bits that a safepoint took, and returns false if the
     * running code must stop. */
    bool (*serve_requests)(context *cx, uint32_t requests);
    /* From the VM. The deadline of the running code, on foster_clock. */
    int64_t (*deadline)(const context *cx);
    /* From the VM. The environment of the innermost code that is not built in, or #f. */
    value (*calling_environment)(const context *cx);
    /* From the VM. Runs the rest of the top frame inside a sandbox, and gives its result. */
    value (*cross_into_sandbox)(context *cx, struct sandbox *box);
    /* From the VM. Does what a sandbox's accounts need at one of the interpreter's polls. */
    void (*poll_in_sandbox)(context *cx);
    /* From ffi/. Adds to a survey the strings and bytevectors that the host has references to. */
    void (*add_host_data)(context *cx, foster_survey *survey);
    /* From ffi/. Releases what a foreign call kept, once it is known that the call will never
     * return. */
    void (*release_kept)(context *cx, value kept);
    /* From ffi/. Takes back what an exiting thread has cached. It must not allocate or wait. */
    void (*release_thread)(const struct world *home, foster_thread *thread);
    /* From ffi/. Lets the debugger stop at a failure that is about to end activations, while
     * their frames are still intact. */
    void (*break_at_failure)(context *cx, struct transfer *what);
    /* From ffi/. The C function that a procedure calls; 0 if it is not a foreign function. */
    uintptr_t (*foreign_address)(value procedure);
    /* From ffi/. The part of the compiler to machine code that knows C's types. */
    const struct c_compiler *c_compiler;
    value roots[ROOT_COUNT];
} world;

/* A context lasts for one entry from C. On a fiber, a foreign call may return on another thread;
 * `thread` is then that thread's record. */
struct context {
    foster_thread *thread;
    world *world;
    value condition;  /* why the latest FAILED was returned; it may be any value */
    value parameters; /* the parameter bindings in force: (), or from parameter_bind */

    bool is_unmetered;    /* what it allocates just now is charged to no sandbox */
    bool sandbox_is_full; /* that, and not the heap, is why an allocation has just failed */
};

/* What a thread keeps from one entry to the next. Every word is a root. */
typedef struct {
    value last_raised;            /* by its latest failed entry, for the host; ABSENT at first */
    value last_trace;             /* where that was raised */
    struct sandbox *last_sandbox; /* and in which sandbox; or NULL */

    void *kept_results; /* memory that its recent callbacks gave C; see store-result.c in ffi/ */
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

/* Polls for requests. Call it in each C loop whose length the user controls. It returns false, with
 * a condition stored, after an interrupt or a deadline; the caller then returns FAILED. */
static inline bool safepoint(context *cx) {
    return LIKELY(!foster_thread_requested(cx->thread)) || safepoint_slowly(cx);
}

void yield_to_collector_slowly(context *cx);

/* Polls in a loop that must run to its end. It stops for a collection or a hold, but leaves an
 * interrupt pending until the next call of `safepoint`. */
static inline void yield_to_collector(context *cx) {
    const uint32_t requests = atomic_load_explicit(&cx->thread->request, memory_order_relaxed);
    if (UNLIKELY(requests % FOSTER_REQUEST_USER >= FOSTER_REQUEST_POLLED)) {
        yield_to_collector_slowly(cx);
    }
}

#endif

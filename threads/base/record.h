/* What the library knows of one thread. */
#ifndef THREADS_BASE_RECORD_H
#define THREADS_BASE_RECORD_H

#include "common/os/fiber-stack.h"
#include "threads/os/sys.h"

#include <foster/threads-inline.h>

/* The library's request bits, beside FOSTER_REQUEST_FENCE. */
enum {
    REQUEST_COLLECT = 2,
    REQUEST_HOLD = 4,
    REQUEST_STOP = REQUEST_COLLECT | REQUEST_HOLD,
    REQUEST_REGISTER = 8 /* pass through it, to be registered; see sharing.h */
};
#define EMBEDDER_REQUESTS (~(uint32_t)(FOSTER_REQUEST_USER - 1))

/* The runtime's C frames, while their thread is outside and sure to come back to them. */
typedef struct span {
    const char *low, *high; /* NULL when there is none */
    const struct span *outer;
} span;

/* The size classes: those that the inline path serves, and then some wider ones. */
enum { WIDE_CLASSES = 8, SIZE_CLASSES = FOSTER_BATCH_CLASSES + WIDE_CLASSES };

/* What a thread has in store of one size and kind. A batch is linked through first words. */
typedef struct {
    void *batch;             /* for a wide class, or under stress; otherwise foster_thread has it */
    void *spares;            /* more batches, linked through the second word of each one's head */
    unsigned batches_wanted; /* how many batches the latest refill asked for */
} batch_cache;

typedef enum { STAGE_UNADOPTED, STAGE_BUILDING, STAGE_BUILT } adoption_stage;

typedef struct thread_record {
    foster_thread head;

    /* Changed only while the thread is managed, or by a collector that has stopped it. */
    adoption_stage stage;
    span span;
    bool has_batches; /* some batch or supply may be in use */
    batch_cache batch_caches[2][SIZE_CLASSES];

    /* The thread's own. */
    size_t headroom; /* the bytes that it may yet take beyond the heap limit */
    unsigned inhibits, holds, attachments;
    unsigned access_depth;      /* how deeply access_begin is nested */
    unsigned registrations;     /* and registration_begin */
    bool owns_registration;     /* the outermost one was no duplicate */
    bool stays_registered;      /* as GC_INIT leaves a thread */
    bool has_unblocked;         /* bdwgc's signals, for this registration */
    sys_stop_signals unblocked; /* those of them that had been blocked */
    struct known_chain *chains; /* malloc'd; see callers.c */

    /* For any thread to read. */
    uint64_t os_id;
    bool is_first;   /* in the process */
    bool is_primary; /* see sharing.h */
    _Atomic foster_thread_state outside_state;
    _Atomic uint32_t ticks; /* see tick.c */

    /* See roster.h. */
    struct thread_record *next, *previous;
    bool is_being_reaped; /* its thread is gone, and another has undertaken to free it */

    /* See wait.c. */
    _Atomic uint32_t wait_state;
    const void *awaited;
    struct thread_record *next_waiter, *previous_waiter;
} thread_record;

/* NULL until the calling thread first needs one. macOS, and any emulated thread-local storage, also
 * clear it before a host's key destructors run, so a call that comes from outside uses
 * record_current, which restores it from the thread's key. */
extern SYS_THREAD_LOCAL thread_record *this_record;
thread_record *record_current(void);

/* Set once init has succeeded, and once there is an embedder. */
extern atomic_bool library_running;
extern const foster_embedder *_Atomic the_embedder;

static inline thread_record *record_of(foster_thread *thread) {
    return (thread_record *)thread;
}

static inline bool record_is_managed(const thread_record *r) {
    return atomic_load_explicit(&r->head.managed, memory_order_relaxed) != 0;
}

/* Returns the state that it replaces. Only the record's own thread calls it. */
static inline foster_thread_state record_set_state(thread_record *r, foster_thread_state state) {
    foster_thread_state before = atomic_load_explicit(&r->outside_state, memory_order_relaxed);
    atomic_store_explicit(&r->outside_state, state, memory_order_relaxed);
    return before;
}

/* False for an address on a fiber or a signal stack, and where the bounds are unknown. */
static inline bool record_stack_contains(const thread_record *r, const void *address) {
    uintptr_t low = (uintptr_t)r->head.stack.low;
    return (uintptr_t)address - low < (uintptr_t)r->head.stack.high - low;
}

enum { COLLECTOR_STACK = 30 * 1024 }; /* bdwgc uses about 26 KB */

/* Whether `frame` is known to lie within `room` of its stack's end. Off the thread's own, the
 * difference wraps or is large. */
static inline bool record_lacks_room(const thread_record *r, const void *frame, size_t room) {
    if (!record_stack_contains(r, frame) && sys_fiber_room(frame) < room) {
        return true;
    }
    return (uintptr_t)frame - (uintptr_t)r->head.stack.low < room &&
           record_stack_contains(r, frame);
}

/* FOSTER_NOT_RUNNING until init has succeeded. */
foster_status library_check(void);

/* Sets this_record if need be, with the exit hook armed, and checks that bdwgc would have room. */
foster_status record_prepare(void);

/* Whether the thread has one of the embedder's requests_to_give_up. */
bool record_should_give_up(const thread_record *r);

/* In the child of a fork, whose first thread is the caller. */
void record_after_fork(void);

void record_free(thread_record *r);

/* Fills all of `out`. It makes system calls. */
void record_describe(const thread_record *r, foster_thread_info *out);

#endif

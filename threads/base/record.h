/* The thread record: everything that the library knows of one thread. */
#ifndef THREADS_BASE_RECORD_H
#define THREADS_BASE_RECORD_H

#include "common/os/fiber-stack.h"
#include "threads/os/sys.h"

#include <foster/threads-inline.h>

/* The library's private bits of the request word. A poll sees each of them. */
enum {
    REQUEST_PAUSE = FOSTER_REQUEST_POLLED,         /* stop for one of a collection's brief steps */
    REQUEST_HOLD = FOSTER_REQUEST_POLLED << 1,     /* stop for a hold or a fork */
    REQUEST_COLLECT = FOSTER_REQUEST_POLLED << 2,  /* stop for the whole of a collection */
    REQUEST_LOG_FULL = FOSTER_REQUEST_POLLED << 3, /* stop for the rest of it; see heap/barrier.c */
    REQUEST_STOP = REQUEST_PAUSE | REQUEST_HOLD | REQUEST_COLLECT | REQUEST_LOG_FULL,
    REQUEST_REGISTER = FOSTER_REQUEST_POLLED << 4 /* register, for another user of bdwgc */
};
#define EMBEDDER_REQUESTS (~(uint32_t)(FOSTER_REQUEST_USER - 1))

/* The range of C stack that contains the runtime's frames and spilled registers. A thread publishes
 * it as a root while it is outside and certain to return to those frames. */
typedef struct span {
    const char *low, *high; /* NULL when there is none */
    const struct span *outer;
} span;

/* The size classes: those that the inline allocator serves, followed by some wider ones. See
 * heap/size-class.h. */
enum { WIDE_CLASSES = 8, SIZE_CLASSES = FOSTER_BATCH_CLASSES + WIDE_CLASSES };

typedef enum { EARLY_PART, MARKED_PART, RESERVE_PARTS } reserve_part;

/* A thread's claim on one size class of the reserve, in batches; see heap/reserve.h. */
typedef struct {
    _Atomic uint16_t usage; /* how many it has taken, from anywhere; halved at each collection */
    uint16_t share[RESERVE_PARTS]; /* how many are set aside for it */
    uint16_t beyond_share;         /* how many more it has taken in this collection */
} class_claim;

/* The reserve's lock guards all but the atomic fields, which the thread itself sets. */
typedef struct {
    class_claim classes[2][SIZE_CLASSES]; /* pointer-free objects first, then scanned ones */
    atomic_size_t
        recent;     /* the batches of all classes that it has taken since the shares were set */
    size_t earlier; /* those that it took before, halved at each collection */
    bool has_shares;
    bool is_heavy;          /* it gets its share and no more; see heap/shares.h */
    atomic_bool is_waiting; /* it is waiting for the collection, and so needs no share */
} reserve_claim;

/* Where a thread logs the pointers that it overwrites; see heap/barrier.c. */
typedef struct {
    struct log_chunk *chunk;
    unsigned chunk_count;
    uint64_t collection; /* the other two fields are stale unless this one is still marking */
} barrier_log;

/* Where a thread lists the objects that it lends to C; see heap/lent.c. */
typedef struct {
    struct lent_chunk *chunk;
    uint64_t period; /* `chunk` is stale unless this is the current one */
} lent_cursor;

enum { WAIT_CAUSES = FOSTER_WAITED_FOR_OTHER_CODE + 1 };

/* How far an embedder's or an adapter's create_thread hook has got with the thread's object. */
typedef enum { STAGE_UNADOPTED, STAGE_BUILDING, STAGE_BUILT } adoption_stage;

typedef struct thread_record {
    foster_thread head;

    /* Changed only while the thread is managed, or by a collector that has stopped it. */
    adoption_stage stage;
    span span;
    bool has_batches;       /* if false, every batch is empty */
    unsigned batches_ahead; /* how many it has fetched since a collection fell due */
    /* The batches that the inline allocator does not see: those of the wide classes, and all of
     * them under gc-stress. Pointer-free objects first, then scanned ones. */
    void *slow_batches[2][SIZE_CLASSES];

    reserve_claim claim;

    /* See adopt/adapter.h. The object is changed only by a registered thread. */
    adoption_stage adapter_stage;
    void *adapter_object;

    /* Used only by the thread itself. */
    bool is_adopted; /* an adoption has succeeded, and the thread hook has been told */
    size_t headroom; /* the bytes that it may still take beyond the heap limit */
    unsigned inhibits, holds, attachments; /* how deeply each is nested */
    unsigned access_depth;                 /* the nesting of access_begin */
    unsigned registrations;                /* the nesting of registration_begin */
    bool owns_registration;                /* the library registered it, so must undo that */
    bool stays_registered;      /* the thread is registered until it exits, as after GC_INIT */
    bool has_unblocked;         /* the current registration has unblocked bdwgc's signals */
    sys_stop_signals unblocked; /* which of those signals were blocked before */
    struct known_chain *chains; /* malloc'd; see check/backtrace-hash.c */
    size_t bytes_until_cue;     /* see request_after_fetch in foster_embedder */
    barrier_log log;
    lent_cursor lent;
    uint64_t waits[WAIT_CAUSES]; /* see base/wait-counts.h */

    /* Any thread may read these fields. */
    uint64_t os_id;
    bool is_first;                             /* the process began with this thread */
    bool is_primary;                           /* see bdwgc/sharing.h */
    _Atomic foster_thread_state outside_state; /* the state to report while it is not managed */
    _Atomic uint32_t ticks;                    /* see inspect/profiler-ticks.c */

    /* See safepoint/thread-list.h. */
    struct thread_record *next, *previous;
    bool is_listed; /* from the start of its first adoption, even one that fails, until it exits */
    bool is_being_reaped; /* the thread has vanished, and another is about to free this record */

    /* See safepoint/wait.c. */
    _Atomic uint32_t wait_state;
    const void *awaited;
    struct thread_record *next_waiter, *previous_waiter;
} thread_record;

/* The calling thread's record, or NULL until it first needs one. */
extern SYS_THREAD_LOCAL thread_record *this_record;

/* Returns this_record, after restoring it from the thread's key if need be. A call that comes from
 * the host must use this function, since macOS and any emulated thread-local storage clear the
 * variable before the host's key destructors run. */
thread_record *record_current(void);

/* The whole record of which `thread` is the public part. */
static inline thread_record *record_of(foster_thread *thread) {
    return (thread_record *)thread;
}

static inline bool record_is_managed(const thread_record *r) {
    return atomic_load_explicit(&r->head.managed, memory_order_relaxed) != 0;
}

/* Whether the thread is within a create_thread hook. */
static inline bool record_is_building(const thread_record *r) {
    return r->stage == STAGE_BUILDING || r->adapter_stage == STAGE_BUILDING;
}

/* Sets the state that is reported for the thread while it is not managed, and returns the previous
 * one. Only the record's own thread calls it. */
static inline foster_thread_state record_set_state(thread_record *r, foster_thread_state state) {
    foster_thread_state before = atomic_load_explicit(&r->outside_state, memory_order_relaxed);
    atomic_store_explicit(&r->outside_state, state, memory_order_relaxed);
    return before;
}

/* The C stack that an allocation or a collection needs. bdwgc uses about 26 KB. */
enum { COLLECTOR_STACK = 30 * 1024 };

/* Whether `address` is on the thread's own stack. False for an address on a fiber or a signal
 * stack, and where the bounds are unknown. */
static inline bool record_stack_contains(const thread_record *r, const void *address) {
    uintptr_t low = (uintptr_t)r->head.stack.low;
    return (uintptr_t)address - low < (uintptr_t)r->head.stack.high - low;
}

/* Whether `frame` is known to have less than `room` bytes of stack below it. For a frame that is
 * not on the thread's own stack, the subtraction wraps or is large. */
static inline bool record_lacks_room(const thread_record *r, const void *frame, size_t room) {
    if (!record_stack_contains(r, frame) && sys_fiber_room(frame) < room) {
        return true;
    }
    return (uintptr_t)frame - (uintptr_t)r->head.stack.low < room &&
           record_stack_contains(r, frame);
}

/* Gives the calling thread a record if it has none; making one also finds the thread's stack and
 * arms its exit hook. Then checks that the stack has room for bdwgc. */
foster_status record_prepare(void);

/* Whether one of the embedder's requests_to_give_up is set for the thread. */
bool record_should_give_up(const thread_record *r);

/* In the child of a fork: makes the caller the process's first thread. */
void record_after_fork(void);

void record_free(thread_record *r);

/* Fills all of `out` with the thread's id, state, stack and name. It makes system calls. */
void record_describe(const thread_record *r, foster_thread_info *out);

#endif

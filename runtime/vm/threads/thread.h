/* Threads as Scheme sees them. A native one is made by make-thread; an adopted one gets its object
 * when that is first asked for, and keeps it until it exits or the world ends. */
#ifndef RUNTIME_VM_THREADS_THREAD_H
#define RUNTIME_VM_THREADS_THREAD_H

#include "runtime/vm/state/vm-thread.h"
#include "runtime/vm/threads/event.h"
#include "runtime/vm/threads/named.h"

typedef enum {
    THREAD_NEW,
    THREAD_STARTED,
    THREAD_RETURNED, /* from here on it has ended */
    THREAD_RAISED,
    THREAD_TERMINATED
} thread_stage;

typedef enum {
    WAIT_NONE,
    WAIT_SLEEP,
    WAIT_JOIN,
    WAIT_MUTEX,
    WAIT_CONDITION_VARIABLE,
    WAIT_SEND,
    WAIT_RECEIVE
} wait_kind;

typedef struct thread_list thread_list;

typedef struct scheme_thread {
    named_object head;
    value thunk, parameters; /* until it runs */
    value result;            /* once it has ended: its values, or what it raised */
    value failure;           /* a string that describes that raise */
    value locals;            /* #f, or a table that only it uses */
    value interrupts;        /* the thunks that it has yet to run, newest first */
    value due;               /* older ones, oldest first, which only it touches */

    /* Only the thread itself sets these two. See waiting.h. */
    value awaited;
    _Atomic wait_kind waiting;

    _Atomic thread_stage stage;
    event ended;
    event collected; /* some thread has joined it */
    _Atomic bool joined;
    _Atomic bool doomed;      /* it has been told to terminate */
    _Atomic uint32_t mutexes; /* at least as many as it owns */
    bool adopted;

    thread_list *list; /* its world's */
    value place;       /* its pair in that list, while it runs */

    /* These are set as it is bound to a thread of the system's, `id` last. */
    uint64_t os_id;
    foster_stack stack;
    _Atomic uint64_t id; /* that of its vm_thread; 0 before */
} scheme_thread;

static inline bool is_thread(value v) {
    return is_kind(v, KIND_THREAD);
}

static inline scheme_thread *as_thread(value v) {
    return object_of(v);
}

static inline bool has_ended(const scheme_thread *self) {
    return self->stage >= THREAD_RETURNED;
}

/* The thread, mutex, condition variable or channel that it waits for; otherwise #f. */
static inline value awaited_by(const scheme_thread *self) {
    return __atomic_load_n(&self->awaited, __ATOMIC_SEQ_CST);
}

static inline bool is_native(const vm_thread *thread) {
    return thread->identity != NULL && !thread->identity->adopted;
}

/* Fills ROOT_THREADS. */
bool threads_start(context *cx);

/* Parts idle threads from their objects, which would keep this world's data alive. */
void threads_stop(context *cx);

/* Each of these three gives NULL, with a condition stored, if the heap is full. */
scheme_thread *make_thread(context *cx, value name);

/* For another thread than its own, the caller holds the others. */
scheme_thread *identity_of(context *cx, vm_thread *thread);

static inline scheme_thread *current_thread(context *cx) {
    return identity_of(cx, thread_of(cx));
}

/* Makes the calling thread, in its first entry, the one that a native thread's object stands for.
 */
void become_thread(context *cx, scheme_thread *self);

/* For a thread that the caller holds. False for one that has never entered, as the timer's has not;
 * for a native one that is done; and for a straggler from an earlier world. */
bool belongs_to_world(const context *cx, const vm_thread *thread);

/* A new list of those that have started and not ended, oldest first. */
value live_threads(context *cx);

/* True the first time only, since a second interrupt would cut its winds short. */
static inline bool request_termination(scheme_thread *self) {
    return !atomic_exchange(&self->doomed, true);
}

/* Wakes those who join it or want its mutexes. It neither allocates nor waits, and does nothing to
 * a thread that has ended. */
void end_thread(scheme_thread *self, thread_stage how);

/* The same for one that is still new. False if it is not. */
bool end_unstarted_thread(scheme_thread *self);

#endif

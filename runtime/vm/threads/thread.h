/* SRFI 18's thread objects. A *native* thread is made by make-thread. An *adopted* thread was made
 * by the host: its object is made when first needed, and is kept until the thread exits or the
 * world ends. */
#ifndef RUNTIME_VM_THREADS_THREAD_H
#define RUNTIME_VM_THREADS_THREAD_H

#include "runtime/vm/state/vm-thread.h"
#include "runtime/vm/threads/event.h"
#include "runtime/vm/threads/named.h"

typedef enum {
    THREAD_NEW,
    THREAD_STARTED,
    THREAD_RETURNED, /* this and the later stages mean that the thread has ended */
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

/* What a running native thread counts toward a limit on memory: about what it touches of its
 * stacks, with its records here and in the system. Deep nests of calls are charged as they are
 * made. */
enum { THREAD_COST = 64 * 1024 };

typedef struct thread_list thread_list;

typedef struct scheme_thread {
    named_object head;
    value thunk, parameters; /* cleared when the thread begins to run */
    value result;            /* once the thread has ended: its values, or what it raised */
    value failure;           /* a string that describes that raise */
    value locals;            /* #f, or the table of its thread-local values, which only it uses */
    value interrupts;        /* the thunks that it has yet to run, newest first */
    value due;               /* thunks taken from `interrupts`, oldest first; private to it */

    sandbox *sandbox; /* that it was made in, or NULL */

    /* What the thread is waiting for, and how. Only the thread itself sets these; see waiting.h. */
    value awaited;
    _Atomic wait_kind waiting;

    _Atomic thread_stage stage;
    event ended;
    event join_event; /* notified when `joined` is set */
    _Atomic bool joined;
    _Atomic bool terminating; /* the thread has been told to terminate */
    _Atomic uint32_t mutexes; /* an upper bound on how many mutexes it owns */
    bool adopted;

    thread_list *list; /* the list of its world's threads */
    value place;       /* the pair that links it into that list while it runs */

    /* These fields are set when the object is bound to a system thread. `id` is set last, so a
     * nonzero `id` means that the others are valid. */
    uint64_t os_id;
    foster_stack hidden_stack; /* see flip_stack_bounds */
    _Atomic uint64_t id;       /* the id of its vm_thread; 0 until it is bound */
} scheme_thread;

static inline bool is_thread(value v) {
    return is_kind(v, KIND_THREAD);
}

static inline scheme_thread *as_thread(value v) {
    return object_of(v);
}

/* Complements a stack's bounds, which hides them from the collector or reveals them again. A stack
 * may end just where the heap begins, and its bound would then pass for a pointer to an object. */
static inline foster_stack flip_stack_bounds(foster_stack stack) {
    return (foster_stack){(void *)~(uintptr_t)stack.low, (void *)~(uintptr_t)stack.high};
}

static inline bool has_ended(const scheme_thread *self) {
    return self->stage >= THREAD_RETURNED;
}

/* The thread, mutex, condition variable or channel that the thread waits for; otherwise #f. */
static inline value awaited_by(const scheme_thread *self) {
    return __atomic_load_n(&self->awaited, __ATOMIC_SEQ_CST);
}

static inline bool is_native(const vm_thread *thread) {
    return thread->identity != NULL && !thread->identity->adopted;
}

/* Makes a new world's list of threads. False, with a condition stored, if the heap is full. */
bool threads_start(context *cx);

/* At a shutdown, clears the thread object, the queued thunks and the latest raise, both for the
 * calling thread and for each idle adopted thread. Those objects would otherwise keep this world's
 * data alive. */
void threads_stop(context *cx);

/* Makes the object of a thread that has not started. This function and the next two give NULL, with
 * a condition stored, if the heap is full. */
scheme_thread *make_thread(context *cx, value name);

/* The thread's object, which is made now if the thread has none in this world. Unless `thread` is
 * the calling thread, the caller must hold the other threads. */
scheme_thread *identity_of(context *cx, vm_thread *thread);

static inline scheme_thread *current_thread(context *cx) {
    return identity_of(cx, thread_of(cx));
}

/* Binds a native thread's object to the calling thread, which must be in its first entry. */
void become_thread(context *cx, scheme_thread *self);

/* Whether a held thread counts among this world's threads. False for a thread that has never
 * entered Scheme, such as the timer thread; for a native thread that has finished; and for a thread
 * that is still running in an earlier world. */
bool belongs_to_world(const context *cx, const vm_thread *thread);

/* A new list of the threads that have started and not ended, oldest first. */
value live_threads(context *cx);

/* Marks the thread as told to terminate. True only for the first request, and only then should the
 * caller interrupt the thread: a second interrupt would cut its dynamic-wind cleanups short. */
static inline bool request_termination(scheme_thread *self) {
    return !atomic_exchange(&self->terminating, true);
}

/* Marks the thread as ended, and wakes the threads that are joining it or waiting for its mutexes.
 * Neither allocates nor waits. Does nothing if the thread has ended already. */
void end_thread(scheme_thread *self, thread_stage how);

/* Ends a thread that has not been started, as terminated. False if it has been started, or has
 * ended. */
bool end_unstarted_thread(scheme_thread *self);

#endif

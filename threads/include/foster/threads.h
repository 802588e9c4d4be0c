/* libfoster-threads: lets any thread, whoever made it, use the Boehm collector (bdwgc).
 *
 * Any thread may call any function here, but not from a signal handler. None is a cancellation
 * point, and each leaves errno as it found it. A struct that begins with `size` may grow in later
 * releases: zero it, and set `size` to its sizeof. The author of a language runtime also wants
 * <foster/threads-inline.h>. */
#ifndef FOSTER_THREADS_H
#define FOSTER_THREADS_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define FOSTER_API __attribute__((visibility("default")))
#else
#define FOSTER_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Every status, with its text. A status keeps its number for good. */
#define FOSTER_STATUSES(X)                                                                 \
    X(FOSTER_OK, 0, "success")                                                             \
    X(FOSTER_INVALID_ARGUMENT, 1, "an argument or an option is not valid")                 \
    X(FOSTER_NOT_RUNNING, 2, "Foster is not initialised, or has been shut down")           \
    X(FOSTER_CONFLICT, 3, "the request conflicts with how the process is already set up")  \
    X(FOSTER_SYSTEM_ERROR, 4, "a call to the operating system failed")                     \
    X(FOSTER_OUT_OF_MEMORY, 5, "the heap is full")                                         \
    X(FOSTER_STACK_OVERFLOW, 6, "the stack is full")                                       \
    X(FOSTER_NOT_ATTACHED, 7, "the thread is not attached")                                \
    X(FOSTER_RAISED, 8, "the code raised a condition that nothing caught")                 \
    X(FOSTER_ESCAPED, 9, "the code escaped to a continuation outside this call")           \
    X(FOSTER_EXITED, 10, "the code called exit")                                           \
    X(FOSTER_INTERRUPTED, 11, "another thread interrupted the call")                       \
    X(FOSTER_TIMED_OUT, 12, "the deadline passed")                                         \
    X(FOSTER_WRONG_TYPE, 13, "a value is not of the type that was asked for")              \
    X(FOSTER_STALE, 14, "the reference or callback was released, or outlived its runtime") \
    X(FOSTER_NOT_FOUND, 15, "nothing has that name")                                       \
    X(FOSTER_NOT_AN_IMAGE, 16, "the file or the bytes are not an image")                   \
    X(FOSTER_TRUNCATED_IMAGE, 17, "the image is cut short")                                \
    X(FOSTER_DAMAGED_IMAGE, 18, "the image has been altered")                              \
    X(FOSTER_NEWER_IMAGE, 19, "the image needs a later version of Foster")

#define FOSTER_STATUS_ENUMERATOR(name, number, text) name = (number),
typedef enum { FOSTER_STATUSES(FOSTER_STATUS_ENUMERATOR) FOSTER_STATUS_MAX = 0x7fff } foster_status;
#undef FOSTER_STATUS_ENUMERATOR

/* The name of a status, such as "FOSTER_OK", and its text. Both are static, and never NULL. */
FOSTER_API const char *foster_status_name(foster_status status);
FOSTER_API const char *foster_status_text(foster_status status);

/* The cause of the latest failure that this library returned to the calling thread. The text is
 * static, and empty if there has been no failure. */
FOSTER_API const char *foster_threads_last_error(void);

/* A C stack: the addresses [low, high) that the system gave it, less its guard. */
typedef struct {
    void *low, *high;
} foster_stack;

/* Finds the calling thread's own stack, even from a fiber. It needs no init. A main thread whose
 * stack has no limit is given 256 MiB. FOSTER_SYSTEM_ERROR if the system will not say. */
FOSTER_API foster_status foster_stack_bounds(foster_stack *out);

/* The bytes of C stack that bdwgc may need. With less left, a function that would use bdwgc
 * returns FOSTER_STACK_OVERFLOW. */
enum { FOSTER_STACK_RESERVE = 48 * 1024 };

/* Options for foster_threads_init. Zero is each field's default. */
typedef struct {
    size_t size;             /* sizeof(foster_threads_options) */
    size_t max_heap_size;    /* in bytes; see foster_threads_set_max_heap_size */
    unsigned marker_threads; /* threads that mark, the collecting one included */
    int private_collector;   /* skip static data until the process has another user of bdwgc */
    int stay_registered;     /* if this call starts bdwgc, leave the caller registered */
} foster_threads_options;

/* Starts the library for good, with a thread that runs its collections. It also starts bdwgc,
 * unless the host has. Either way, the settings that the host has made stand. `options` may be
 * NULL. Threads may race to call it, and may exit afterwards.
 *
 * Some runtimes, such as Guile and ECL, must start bdwgc themselves. If this function sees that one
 * is loaded and has yet to start, it succeeds, and leaves its work to the first call that needs
 * bdwgc. Such a call is FOSTER_CONFLICT until bdwgc has been started. As ever when the host
 * starts bdwgc, `marker_threads` and `stay_registered` then have no effect.
 *
 * The caller is not left registered with bdwgc, as GC_INIT would leave it, unless it sets
 * `stay_registered` or another user of bdwgc appears that expects the caller to be registered. When
 * such a user appears, the process's first thread is registered too.
 *
 * A later call may repeat the running max_heap_size and marker_threads or leave them zero; other
 * values are FOSTER_CONFLICT, as is bdwgc's incremental mode. If a later call leaves
 * `private_collector` zero, bdwgc scans static data from then on. */
FOSTER_API foster_status foster_threads_init(const foster_threads_options *options);

/* Limits the heap in use, as foster_allocate sees it; a host's own GC_malloc counts toward the
 * limit, but is never refused. Zero selects the default: half of the least of physical memory, the
 * container's limit, and the address space that the process may use. Call it after init, in any
 * state. */
FOSTER_API foster_status foster_threads_set_max_heap_size(size_t bytes);

/* Says that much of the heap may have just become garbage. Unless the heap is small, or the host
 * uses bdwgc too, the library soon collects and returns the free memory to the system. For a
 * runtime with a barrier it does that unasked too, though less promptly. Call it in any state; it
 * does not wait for the collection. */
FOSTER_API void foster_threads_trim(void);

/* Runs `body` with the calling thread registered with bdwgc, so that it may use all of gc.h. Calls
 * nest, and work on a fiber or a signal stack, where only the frames of `body` are scanned. A
 * `body` that is left by longjmp or an exception leaves the thread registered until it exits. A
 * thread's first call adopts it, and fails without running `body` if the adapter's hook does.
 *
 * A registered thread is stopped by bdwgc's two signals, which are unblocked meanwhile. It must not
 * block them or switch stacks, and its sleeps may end with EINTR. Registering empties the thread's
 * free lists in bdwgc, so a thread that makes many such calls should attach instead. */
FOSTER_API foster_status foster_thread_call(void (*body)(void *), void *data);

/* Keeps the calling thread registered until the matching detach, or its exit. Pairs nest, and a
 * registration that the host made through gc.h is left alone. Attach adopts the thread, as
 * foster_thread_call does. It is FOSTER_CONFLICT where the stack's bottom is unknown, as on a
 * fiber; a detach without an attach is FOSTER_NOT_ATTACHED. A thread-key destructor that attaches
 * must detach, since it may be running in the last round of destructors, after which the library
 * cannot clean up. */
FOSTER_API foster_status foster_thread_attach(void);
FOSTER_API foster_status foster_thread_detach(void);

/* The hooks of a runtime that runs in foster_thread_call, or on attached threads. Its C code may
 * keep heap pointers anywhere that bdwgc scans, and need never poll. Both hooks run registered,
 * with deferrable signals blocked and cancellation deferred. They may use all of gc.h. A
 * foster_thread_call from within either one just runs its body. */
typedef struct {
    size_t size; /* sizeof(foster_adapter) */

    /* Builds the runtime's object for the calling thread, at the thread's first foster_thread_call
     * or attach. No collection starts meanwhile. `stack` is the thread's own, with both ends NULL
     * if the system would not say. `*object` begins as NULL, and is a root until destroy_thread has
     * returned. Any status but FOSTER_OK fails the call, and the thread's next call tries again. */
    foster_status (*create_thread)(const foster_stack *stack, void **object);

    /* Optional. Frees the object, unless it is NULL, as the thread exits. If a later thread-key
     * destructor calls in, the thread is adopted again. An object that is built in the last round
     * of destructors is freed later, by the adoption of another thread and on that thread. The
     * child of a fork does not free the objects of the threads that it lacks. */
    void (*destroy_thread)(void *object);
} foster_adapter;

/* Gives the library a runtime's hooks, which it copies. It needs no init. A thread that has called
 * in already gets its object at its next call. A process has one adapter: repeating the same hooks
 * is harmless, and others are FOSTER_CONFLICT. */
FOSTER_API foster_status foster_threads_set_adapter(const foster_adapter *adapter);

/* The object that the adapter built for the calling thread, or NULL. Unlike a thread-local variable
 * or a thread key, it is still right in a thread-key destructor. */
FOSTER_API void *foster_adapter_object(void);

/* Nonzero for the two signals by which bdwgc stops and restarts threads. A host that uses bdwgc
 * must not change their handlers during a collection. A host that has started bdwgc itself must not
 * change them at all. Any thread may ask, after init. */
FOSTER_API int foster_threads_use_signal(int number);

/* Runs `body`, in which a write to a broken pipe, or past the limit on a file's size, fails with
 * EPIPE or EFBIG and raises no signal. `body` returns zero or the errno value of its first failed
 * write, and that is this function's result. After a short count `body` must write again, since the
 * short write may have raised a signal too.
 *
 * errno, the signal mask, and any signal that was already pending stay as they were. The function
 * needs no init, and a signal handler may call it. It is a cancellation point. */
FOSTER_API int foster_write_without_signals(int (*body)(void *), void *data);

/* Whether the process has more privilege than whoever chose its environment, as a set-user-ID
 * program has. Changing the process's ids later does not hide that. Such a process should obey no
 * environment variable. The function needs no init. */
FOSTER_API int foster_threads_is_secure(void);

/* Starts a detached thread that runs `body` with all signals blocked, except the faults, bdwgc's
 * two, and real-time signals that have handlers. `name` may be NULL; it is copied, and cut to what
 * the system takes. A `stack_size` of zero is 2 MiB. It needs no init. */
FOSTER_API foster_status foster_thread_spawn(const char *name, size_t stack_size,
                                             void (*body)(void *), void *data);

/* Statistics for the whole process. Times are in nanoseconds. */
typedef struct {
    size_t size; /* sizeof(foster_threads_statistics), set by the caller */
    uint64_t collections;
    uint64_t heap_size;   /* bytes that bdwgc has mapped for objects */
    uint64_t heap_in_use; /* the part of that in blocks that contain any object */
    uint64_t max_heap_size;
    uint64_t bytes_allocated; /* since bdwgc started */
    uint64_t adoptions;
    uint64_t live_threads;           /* adopted, and not yet gone */
    uint64_t pause_total, pause_max; /* from asking threads to stop, to letting them go */
    uint64_t time_to_safepoint_total, time_to_safepoint_max; /* the part until all had stopped */
    /* Allocations under stress: those that collected, and those whose backtrace was not new. */
    uint64_t unique_traces, repeated_traces;
    uint64_t verified_collections, bad_roots;
    /* How often any thread has waited for a collection, by foster_wait_cause. */
    uint64_t waits_for_memory, waits_for_large_object, waits_for_stores, waits_for_weak_read,
        waits_for_other_code;
} foster_threads_statistics;

/* Fills `out`, whose size the caller has set. Call it after init, in any state. */
FOSTER_API foster_status foster_threads_get_statistics(foster_threads_statistics *out);

/* Why a thread waited for a collection, beyond the two brief stops that each one makes. */
typedef enum {
    FOSTER_WAITED_FOR_MEMORY,       /* it allocated more than its share, or the heap was full */
    FOSTER_WAITED_FOR_LARGE_OBJECT, /* it allocated an object that is too large for light code */
    FOSTER_WAITED_FOR_STORES,       /* it overwrote more pointers than the barrier's log takes */
    FOSTER_WAITED_FOR_WEAK_READ,    /* it used a weak link or table while dead ones were cleared */
    FOSTER_WAITED_FOR_OTHER_CODE    /* its code was not light, or the collection stopped all */
} foster_wait_cause;

/* How often the calling thread has waited for a collection for that cause. It needs no init, and
 * never waits itself. */
FOSTER_API uint64_t foster_thread_waits(foster_wait_cause cause);

/* Stress and verify are two modes that find a runtime's missing roots. Set them after init, in any
 * state. */

/* Stress: foster_allocate collects first whenever its backtrace is new. The backtrace consists of
 * the runtime's innermost `frames` C frames, and the same number of frames of the runtime's own
 * language. Zero turns stress off, and more than FOSTER_STRESS_MOST_FRAMES is
 * FOSTER_INVALID_ARGUMENT. It takes effect on each thread when that thread's free lists run out, or
 * at the next collection. */
enum { FOSTER_STRESS_MOST_FRAMES = 16 };
FOSTER_API foster_status foster_threads_set_stress(unsigned frames);

/* Verify: the runtime checks its roots before and after each collection. */
typedef enum {
    FOSTER_VERIFY_OFF,
    FOSTER_VERIFY_LOG, /* a bad root is logged and counted */
    FOSTER_VERIFY_TRAP /* and then the process stops on a trap instruction, for a debugger */
} foster_verify_mode;
FOSTER_API foster_status foster_threads_set_verify(foster_verify_mode mode);

/* Hooks. Each kind has one slot, which may be set at any time, before init too; NULL empties it. A
 * call of the old hook may still be running when the setter returns. A hook's arguments live until
 * it returns. A hook may run on any thread, and under bdwgc's lock. So it must return soon, and
 * must neither call Foster or bdwgc nor wait for a thread that does. */

/* The log hook is given one line, with no newline. Without a hook, lines go to standard error; but
 * bdwgc's warnings go to bdwgc's previous warning procedure, or are dropped while
 * `private_collector` is in effect. */
typedef void foster_log_hook(const char *line, void *data);
FOSTER_API foster_status foster_set_log_hook(foster_log_hook *hook, void *data);

/* The collection hook is called as each collection starts and ends. */
typedef enum { FOSTER_COLLECTION_STARTED, FOSTER_COLLECTION_ENDED } foster_collection_event;
typedef void foster_collection_hook(foster_collection_event event,
                                    const foster_threads_statistics *statistics, void *data);
FOSTER_API foster_status foster_set_collection_hook(foster_collection_hook *hook, void *data);

typedef enum {
    FOSTER_THREAD_OUTSIDE,    /* in host code, a foreign call or a system call */
    FOSTER_THREAD_MANAGED,    /* in the runtime */
    FOSTER_THREAD_REGISTERED, /* outside, and known to bdwgc through this library */
    FOSTER_THREAD_WAITING,    /* in foster_thread_wait, or for a foster_lock */
    FOSTER_THREAD_STOPPED     /* for a collection or a hold */
} foster_thread_state;

typedef struct {
    size_t size;    /* sizeof(foster_thread_info) */
    uint64_t os_id; /* as the system's own tools show it */
    foster_thread_state state;
    foster_stack stack; /* both NULL if the system would not say */
    char name[64];      /* empty if the system would not say */
} foster_thread_info;

/* The thread hook is called when a thread is first adopted, whether by a runtime, by
 * foster_thread_call or by attach, and later for that thread's end. In the child of a fork it is
 * not called for the threads that the child lacks. */
typedef enum { FOSTER_THREAD_ADOPTED, FOSTER_THREAD_ENDED } foster_thread_event;
typedef void foster_thread_hook(foster_thread_event event, const foster_thread_info *thread,
                                void *data);
FOSTER_API foster_status foster_set_thread_hook(foster_thread_hook *hook, void *data);

#ifdef __cplusplus
}
#endif

#endif

/* The fast path of libfoster-threads, for the author of a language runtime. Needs C11.
 *
 * A thread is outside (in host code, where a collection never disturbs it), managed (in the
 * runtime, where it may use heap pointers and must poll), or registered with bdwgc. Unless a
 * function says otherwise, `thread` is the calling thread's own record, which the library owns and
 * frees after destroy_thread.
 *
 * "A safepoint" below means that a collection may run during the call. Heap pointers in the
 * runtime's C frames and registers survive it, and so do the pointers that the embedder's hooks
 * push. A pointer to any byte of an object keeps the whole object alive, but see
 * needs_no_interior_pointers. Objects never move. No
 * function here is a cancellation point or changes errno.
 *
 * Managed code waits while a collection runs, unless it is *light*. Light code runs on while bdwgc
 * marks, and in return uses the barrier: see "Light code" below. */
#ifndef FOSTER_THREADS_INLINE_H
#define FOSTER_THREADS_INLINE_H

#include <foster/threads.h>

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    FOSTER_GRANULE = 2 * sizeof(void *), /* objects are aligned to this, and sized in it */
    FOSTER_BATCH_CLASSES = 17            /* objects of fewer granules come from batches */
};

/* Bits of a record's request word. The bits below FOSTER_REQUEST_USER are the library's. */
enum {
    FOSTER_REQUEST_FENCE = 1,      /* always set if there is no process-wide memory barrier */
    FOSTER_REQUEST_ONLY_LIGHT = 2, /* a collection is under way, so only light code may run */
    FOSTER_REQUEST_POLLED = 4,     /* the lowest of the bits that a poll looks at */
    FOSTER_REQUEST_USER = 1 << 8
};

/* The values of a record's `managed` word, which is zero while the thread is outside. */
enum { FOSTER_MANAGED = 1, FOSTER_MANAGED_LIGHT = 2 };

/* The first fields of a thread's record, whose layout never changes. The library's private fields
 * follow them. The two arrays are the thread's *batches*: free lists, by size in granules. */
typedef struct foster_thread {
    _Atomic uint32_t managed;
    _Atomic uint32_t request;
    void *object;          /* what the embedder's create_thread hook built */
    const char *span_base; /* the high end of the runtime's C frames, its *span* */
    foster_stack stack;    /* both NULL if the system would not say */
    void *scanned[FOSTER_BATCH_CLASSES];
    void *pointer_free[FOSTER_BATCH_CLASSES];
} foster_thread;

/* The switch of the barrier. A runtime with light code defines one, as a static variable that it
 * never writes. The library makes `phase` nonzero for the length of a collection. */
typedef struct {
    _Atomic uint32_t phase;
} foster_barrier;

/* What a runtime gives the library. A process has one embedder, which must outlive it. */
typedef struct {
    size_t size; /* sizeof(foster_embedder) */

    /* Builds thread->object. Runs on the new thread, which is managed and binds GC-inhibit, and may
     * allocate. Any status but FOSTER_OK undoes the adoption. The thread is also registered with
     * bdwgc, with one exception: while bdwgc has no other user, the process's first thread and the
     * thread that started the library run this hook unregistered. */
    foster_status (*create_thread)(foster_thread *thread);

    /* Frees thread->object. Runs managed as the thread exits; it must not allocate, poll or wait. A
     * thread can also vanish without notice: the child of a fork lacks it, or it was adopted in its
     * last round of key destructors. The hook then runs on another thread. */
    void (*destroy_thread)(foster_thread *thread);

    /* The two hooks that report roots, with foster_push_roots. They run on the collecting thread
     * while no thread is managed, and must not allocate, lock or wait. */
    void (*push_thread_roots)(foster_thread *thread);
    void (*push_global_roots)(void);

    /* Optional. Runs outside, in the child of a fork, after destroy_thread for each thread that
     * vanished. Those threads were all outside or at safepoints, and their foster_locks are now
     * free. */
    void (*after_fork)(void);

    /* Optional, for stress mode (foster_threads_set_stress). Returns a hash of the innermost
     * `frames` of the calling thread's backtrace in the runtime's language. Runs managed, within an
     * allocation; it must not allocate, poll or wait. */
    uint64_t (*hash_trace)(foster_thread *thread, unsigned frames);

    /* Optional, for verify mode (foster_threads_set_verify). Runs under the same rules as
     * push_thread_roots, and checks the roots which that hook is meant to report, using
     * foster_verify_object and foster_verify_log. Returns how many are bad. */
    size_t (*verify_thread_roots)(foster_thread *thread);

    /* Optional. The library sets these embedder's request bits on a thread after each 64 KiB or so
     * that the thread has allocated. They are a cue for the runtime to clear its long-lived C
     * frames of stale words, which would count as roots. */
    uint32_t request_after_fetch;

    /* Optional. When one of these embedder's request bits is set, the thread gives up a long wait
     * within a few milliseconds. That applies to a wait for other threads to unbind GC-inhibit, for
     * the thread's turn to collect, or for a very large object to be allocated. A collection or an
     * allocation that gives up fails; a binding of GC-inhibit goes ahead without waiting. As after
     * EINTR, serve the request and try again. */
    uint32_t requests_to_give_up;

    /* Optional. Without it all code waits for collections, even if it says that it is light. */
    foster_barrier *barrier;

    /* Optional, for a runtime that gives parts of a program their own limits. Runs managed, before
     * the thread takes that many more bytes: a batch, a large object, a charge or a dependent. If
     * it returns false, the request fails. It may allocate, poll and wait, and is not called during
     * the thread's own hold. */
    bool (*admit)(foster_thread *thread, size_t bytes);

    /* Optional. Declares that a pointer in the heap or in static data always points to the start of
     * its object, or to an offset given to GC_register_displacement. The runtime then works whether
     * or not bdwgc's interior pointers are on. Roots and C frames may point anywhere in an object
     * either way; a finalizer's `data` counts as in the heap. */
    bool needs_no_interior_pointers;
} foster_embedder;

/* Gives the library the runtime's hooks. Call it outside, after foster_threads_init. Repeating it
 * with the same embedder is harmless. A different embedder is FOSTER_CONFLICT, as is a bdwgc whose
 * interior pointers are off, unless the embedder sets needs_no_interior_pointers. */
FOSTER_API foster_status foster_threads_embed(const foster_embedder *embedder);

/* Scans the words of [low, high) conservatively. Only for push_thread_roots and
 * push_global_roots. */
FOSTER_API void foster_push_roots(const void *low, const void *high);

/* For verify_thread_roots: the usable size of the object that begins at `address`, and that came
 * from one of the foster_allocate functions. Zero if no object begins there, or if a collection has
 * freed it. */
FOSTER_API size_t foster_verify_object(const void *address);

/* For verify_thread_roots: logs a line about a bad root. Before a thread's first such line, the
 * library logs a line that names the thread. */
FOSTER_API void foster_verify_log(const char *line);

/* Gives the calling thread's record, with its object built, adopting the thread if need be. Call it
 * outside. Every call refuses a thread that has less than FOSTER_STACK_RESERVE of stack left. It
 * also refuses a thread that is managed, as when a signal handler has interrupted the runtime
 * (FOSTER_CONFLICT). Once the thread is adopted, a call takes a few nanoseconds. */
FOSTER_API foster_status foster_thread_adopt(foster_thread **out);

/* The calling thread's record, or NULL if it has not been adopted. Unlike a thread-local variable,
 * which some systems free early, it is still right in a thread-key destructor. */
FOSTER_API foster_thread *foster_thread_current(void);

/* The slow path of foster_thread_enter_as. Do not call it directly. */
FOSTER_API void foster_thread_enter_slowly(foster_thread *thread);

/* Takes the thread from outside to managed, to run light code or other code. It waits for any hold,
 * and other code also waits for any collection. Every heap pointer that the runtime keeps in C
 * frames must lie below `span_base`, or in a register. Returns true if one of the embedder's
 * request bits may be set. */
static inline bool foster_thread_enter_as(foster_thread *thread, const void *span_base,
                                          bool is_light) {
    atomic_store_explicit(&thread->managed, is_light ? FOSTER_MANAGED_LIGHT : FOSTER_MANAGED,
                          memory_order_relaxed);
    /* The collector's process-wide memory barrier orders this store before the load. */
    atomic_signal_fence(memory_order_seq_cst);
    const uint32_t ignored = is_light ? FOSTER_REQUEST_ONLY_LIGHT : 0;
    const bool requested =
        (atomic_load_explicit(&thread->request, memory_order_acquire) & ~ignored) != 0;
    if (requested) {
        foster_thread_enter_slowly(thread);
    }
    thread->span_base = span_base;
    return requested;
}

/* The same, for code that is not light. */
static inline bool foster_thread_enter(foster_thread *thread, const void *span_base) {
    return foster_thread_enter_as(thread, span_base, false);
}

/* Takes the thread from managed to outside, for a return or a foreign call. No C frame is scanned
 * afterwards. */
static inline void foster_thread_leave(foster_thread *thread) {
    atomic_store_explicit(&thread->managed, 0, memory_order_release);
}

/* Like foster_thread_enter_as for light code, but it never waits, and calls nothing. False, with
 * the thread still outside, if the thread has a request that a poll would see. */
static inline bool foster_thread_try_enter_light(foster_thread *thread, const void *span_base) {
    atomic_store_explicit(&thread->managed, FOSTER_MANAGED_LIGHT, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst); /* as in foster_thread_enter_as */
    const uint32_t requests = atomic_load_explicit(&thread->request, memory_order_acquire);
    if ((requests & ~(uint32_t)FOSTER_REQUEST_ONLY_LIGHT) != 0) {
        /* The request may be only FOSTER_REQUEST_FENCE, for which this store is the fence. */
        atomic_store(&thread->managed, FOSTER_MANAGED_LIGHT);
        if (atomic_load(&thread->request) >= FOSTER_REQUEST_POLLED) {
            foster_thread_leave(thread);
            return false;
        }
    }
    thread->span_base = span_base;
    return true;
}

/* The poll: whether any request is pending. When it is true, call foster_thread_safepoint. */
static inline bool foster_thread_requested(const foster_thread *thread) {
    return atomic_load_explicit(&thread->request, memory_order_relaxed) >= FOSTER_REQUEST_POLLED;
}

/* Stops for any collection or hold, then clears and returns the embedder's request bits. */
FOSTER_API uint32_t foster_thread_safepoint(foster_thread *thread);

/* Sets embedder's bits in any thread's request word, and ends its interruptible wait. It never
 * waits, and is async-signal-safe. The caller must ensure that destroy_thread has not returned for
 * that thread. */
FOSTER_API void foster_thread_request(foster_thread *thread, uint32_t bits);

/* For a profiler's clock, which calls it outside. Adds `ticks` to the count of each thread that is
 * not FOSTER_THREAD_WAITING, and sets `bits` in that thread's request word. No thread is stopped or
 * signalled. */
FOSTER_API void foster_threads_tick(uint32_t ticks, uint32_t bits);

/* Clears the request `bits`, and returns and zeroes the count of ticks. `thread` is the caller, or
 * a thread that the caller has stopped with foster_thread_hold_others. */
FOSTER_API uint32_t foster_thread_take_ticks(foster_thread *thread, uint32_t bits);

/* Runs `body` outside, from managed code, while the runtime's C frames and registers stay roots. It
 * is for waits, system calls and long library calls: `body` must return, and may touch only
 * pointer-free objects that those frames refer to. It cannot be cancelled, and errno is as `body`
 * left it. A safepoint. */
FOSTER_API void foster_thread_outside(foster_thread *thread, void (*body)(void *), void *data);

/* Copies the span, the runtime's C frames and registers, to a new scanned object. NULL if the heap
 * is full. A runtime that is about to enter itself again keeps the copy as a root, since entering
 * replaces span_base, and the frames above the new base are not scanned. */
FOSTER_API void *foster_thread_copy_span(foster_thread *thread);

/* The bytes that are assumed to lie below span_base on a stack whose bounds are unknown, such as a
 * fiber's on any system but Windows. */
enum { FOSTER_ASSUMED_ROOM = 64 * 1024 };

/* The bytes of C stack that are left below the caller, or are assumed to be. */
FOSTER_API size_t foster_thread_room(const foster_thread *thread);

/* The slow path of the next two functions. Do not call it directly. */
FOSTER_API void *foster_allocate_slowly(foster_thread *thread, size_t size, bool scanned);

/* Allocates a zeroed object whose every word is scanned, or returns NULL when the heap is full.
 * `size` is not zero. The thread is managed, or in create_thread. The call may be a safepoint, but
 * it leaves the embedder's request bits alone.
 *
 * A request that is larger than the whole heap limit fails at once. Any other request that finds no
 * room tries a full collection, if one can run, before it fails. A thread that has been refused may
 * then go a little past the limit, so that it can handle the failure. */
static inline void *foster_allocate(foster_thread *thread, size_t size) {
    if (size <= (size_t)(FOSTER_BATCH_CLASSES - 1) * FOSTER_GRANULE) {
        void **batch = &thread->scanned[(size + FOSTER_GRANULE - 1) / FOSTER_GRANULE];
        void **object = *batch;
        if (object != NULL) {
            *batch = *object;
            *object = NULL;
            return object;
        }
    }
    return foster_allocate_slowly(thread, size, true);
}

/* Like foster_allocate, for an object that is neither scanned nor zeroed. */
static inline void *foster_allocate_pointer_free(foster_thread *thread, size_t size) {
    if (size <= (size_t)(FOSTER_BATCH_CLASSES - 1) * FOSTER_GRANULE) {
        void **batch = &thread->pointer_free[(size + FOSTER_GRANULE - 1) / FOSTER_GRANULE];
        void **object = *batch;
        if (object != NULL) {
            *batch = *object;
            return object;
        }
    }
    return foster_allocate_slowly(thread, size, false);
}

/* Counts memory that the runtime keeps outside the heap, such as its stacks, toward the heap limit.
 * False, and nothing is counted, when an allocation of that size would fail. A safepoint. */
FOSTER_API bool foster_thread_charge(foster_thread *thread, size_t bytes);

/* Undoes foster_thread_charge for that many bytes, whichever thread was charged. Call it in any
 * state; it never waits. */
FOSTER_API void foster_threads_refund(size_t bytes);

/* Runs a full collection, from managed code. It waits for other threads to unbind GC-inhibit.
 * Returns false, and no collection runs, if this thread binds GC-inhibit or gives up (see
 * requests_to_give_up), if the host has disabled bdwgc, or if collection is deferred, which the log
 * then explains. */
FOSTER_API bool foster_thread_collect(foster_thread *thread);

/* Bind and unbind GC-inhibit, from managed code. Bindings nest, and end when their thread exits. No
 * collection starts while any thread has a binding; allocation grows the heap instead.
 *
 * Both functions are safepoints. If a collection is due, a thread's outermost foster_thread_inhibit
 * first waits for that collection to run, but waits at most two seconds for other threads to
 * unbind. The outermost foster_thread_uninhibit also waits for a collection that is due, unless
 * another thread still binds GC-inhibit. */
FOSTER_API void foster_thread_inhibit(foster_thread *thread);
FOSTER_API void foster_thread_uninhibit(foster_thread *thread);

/* Begin and end a *hold*, which stops every other thread at a safepoint without collecting. Both
 * are called from managed code, and are safepoints. Holds nest, and threads that want one take
 * turns. During a hold, threads that are outside run on, but cannot enter. The holding thread must
 * not wait, not even for a foster_lock, and it allocates as under GC-inhibit. */
FOSTER_API void foster_thread_hold_others(foster_thread *thread);
FOSTER_API void foster_thread_release_others(foster_thread *thread);

/* Iterates over the threads whose objects are built, the caller included. Call it only during the
 * caller's own hold. Returns the first thread if `previous` is NULL, and otherwise the thread after
 * `previous`, or NULL after the last. */
FOSTER_API foster_thread *foster_thread_next(const foster_thread *previous);

/* Describes any thread whose record the caller keeps alive, as by a hold. The caller sets
 * out->size. It asks the system for the name, so it is a safepoint for a managed caller. */
FOSTER_API foster_status foster_thread_describe(const foster_thread *thread,
                                                foster_thread_info *out);

/* Has the collector store NULL in `*link` once the object that `target` points into is unreachable.
 * The link is an aligned word of a pointer-free object, and the caller stores what it likes there,
 * such as a tagged `target`. Code that is not light reads it with a plain load. Linking it again
 * replaces its target. The link ends when the object that contains it dies. A `target` outside the
 * heap never dies, so a NULL `target` just removes the link. False if there is no memory. A
 * safepoint. */
FOSTER_API bool foster_weak_link(foster_thread *thread, void **link, const void *target);

/* Like foster_weak_link, for a link in malloc'd memory, by which the runtime learns that it may
 * free a resource. It is cleared later than a weak link: only once no finalizer can reach the
 * object either. Any thread may test it for NULL, in any state. Unless it has been cleared, it must
 * be unlinked before its memory is freed. */
FOSTER_API bool foster_phantom_link(foster_thread *thread, void **link, const void *target);

/* Memory outside the heap, such as machine code, that lasts as long as a heap object, its owner. */
typedef struct foster_dependent {
    size_t size; /* in bytes */
    /* Frees the memory, and this struct if need be. It runs on the collector's thread, which is not
     * adopted, and must not wait for a collection. */
    void (*release)(struct foster_dependent *self);
    uintptr_t owner;               /* the library's */
    struct foster_dependent *next; /* the library's */
} foster_dependent;

/* Has a dependent released soon after a phantom link to `owner` would be cleared. Until that link
 * would be, its size counts toward the heap limit, and it brings the next collection nearer as an
 * allocation does. The struct lies outside the heap, and `owner` points into a heap object.
 *
 * It is for memory that the runtime can do without. So it never waits for a collection, and is
 * false, with nothing added, if the heap would be nearly full, or if dependents would have more
 * than an eighth of the limit. A safepoint. */
FOSTER_API bool foster_dependent_add(foster_thread *thread, foster_dependent *dependent,
                                     const void *owner);

/* Has each core that runs one of the process's threads drop the instructions that it has fetched
 * ahead, if the processor needs that and the system safely allows it. Call it outside, after
 * writing machine code and maintaining the caches, and before another thread may run that code. */
FOSTER_API void foster_threads_synchronize_cores(void);

/* An entry for a weak table. It does not keep its key alive, and keeps its value alive only while
 * something other than that value leads to the key. When the collector clears weak links to the
 * key, it also *breaks* the ephemeron: the key and the value then read as NULL. A key outside the
 * heap never dies. */
typedef struct {
    uintptr_t header;             /* the embedder's, and zero at first */
    _Atomic uintptr_t key, value; /* hidden from bdwgc: use the two functions below */
    uintptr_t link;               /* the library's */
} foster_ephemeron;

/* Allocates an ephemeron with that key, and `item` as its value. It costs little more than
 * foster_allocate, and fails as that does. A *phantom* ephemeron, which suits a table of interned
 * objects, keeps neither its key nor its value alive. It is broken when a phantom link to either of
 * them would be cleared. */
FOSTER_API foster_ephemeron *foster_allocate_ephemeron(foster_thread *thread, void *key, void *item,
                                                       bool is_phantom);

/* An ephemeron's key or value, for managed code that is not light. The volatile stops the compiler
 * from keeping only the hidden form of the pointer across a safepoint. */
static inline void *foster_ephemeron_read(const _Atomic uintptr_t *word) {
    void *volatile plain = (void *)~atomic_load_explicit(word, memory_order_acquire);
    return plain;
}

/* Stores `fresh` as the value if that is still `old`, and says whether it did. The ephemeron must
 * not be broken. Light code must have read it since the latest safepoint. */
static inline bool foster_ephemeron_replace(foster_ephemeron *ephemeron, void *old, void *fresh) {
    uintptr_t expected = ~(uintptr_t)old;
    return atomic_compare_exchange_strong(&ephemeron->value, &expected, ~(uintptr_t)fresh);
}

/* How many ephemerons have been broken so far: a cheap cue to sweep a table of them. */
FOSTER_API size_t foster_ephemeron_breakages(void);

/* Asks for finalization of the object that `object` points into. When that object is unreachable
 * and its weak links have been cleared, the pair of `object` and `data` is put on a queue, once.
 * Pairs are queued in no particular order, and one object may be added many times. `data` is a root
 * while the pair waits to be queued, so it must not lead to the object. The library runs no
 * finalizer: a thread of the embedder's takes the pairs. False if there is no memory, or if
 * `object` is outside the heap. A safepoint. */
FOSTER_API bool foster_finalizer_add(foster_thread *thread, void *object, void *data);

/* Takes a pair from the queue of finalizers, from managed code. False if the queue is empty. */
FOSTER_API bool foster_finalizer_take(void **object, void **data);

/* Nanoseconds on a clock that never steps back. Any thread may call it, in any state. */
FOSTER_API int64_t foster_clock(void);
#define FOSTER_NEVER INT64_MAX

typedef enum { FOSTER_WAIT_WOKEN, FOSTER_WAIT_TIMED_OUT, FOSTER_WAIT_REQUESTED } foster_wait_result;

/* Waits outside, from managed code, while `*word` is `expected`: until a wake, the `deadline` on
 * foster_clock, or one of the embedder's request bits, which stays set. It may wake spuriously. */
FOSTER_API foster_wait_result foster_thread_wait(foster_thread *thread,
                                                 const _Atomic uint32_t *word, uint32_t expected,
                                                 int64_t deadline);

/* Wake threads that wait on `word`. Any thread may call them, managed or outside. They never wait,
 * and are async-signal-safe. */
FOSTER_API void foster_wake_one(const _Atomic uint32_t *word);
FOSTER_API void foster_wake_all(const _Atomic uint32_t *word);

/* Like foster_thread_wait, but waits while the queue of finalizers is empty. */
FOSTER_API foster_wait_result foster_finalizer_wait(foster_thread *thread, int64_t deadline);

/* Returns how many collections have ended, and so have cleared their links. While that count is
 * `seen`, it first waits until `deadline`, though it may wake spuriously. The caller need not be
 * adopted, and must not be managed unless the deadline has passed. */
FOSTER_API uint32_t foster_collections_ended(uint32_t seen, int64_t deadline);

/* A lock for managed code, which waits outside when it is contended. All zeroes is unlocked, and it
 * needs no destructor, so it can lie in a heap object. It does not nest. Acquiring is a safepoint,
 * and ignores the embedder's request bits. In the child of a fork, every lock is free again. */
typedef struct {
    _Atomic uint32_t word;
} foster_lock;

FOSTER_API void foster_lock_acquire(foster_thread *thread, foster_lock *lock);
FOSTER_API void foster_lock_release(foster_lock *lock);

/* ---- Surveys ----
 *
 * A *survey* adds up the sizes of the objects that some roots lead to, while other threads run on.
 * It includes the space that they waste in their blocks. It is conservative, as a collection is,
 * but keeps nothing alive: any word is safe to give it. If threads move pointers meanwhile, it may
 * miss what those lead to. */

typedef struct foster_survey foster_survey;

/* Called for a scanned object that the survey has not counted. `pointer` is the word that led to
 * it. Returns the bytes to count, normally `size`; or zero, to neither count the object nor look
 * inside it. The object may be garbage, so its words prove nothing. The filter runs outside, under
 * bdwgc's lock, and may call only foster_survey_add and foster_survey_size. */
typedef size_t foster_survey_filter(foster_survey *survey, const void *pointer, const void *object,
                                    size_t size, void *data);

/* NULL if there is no memory. */
FOSTER_API foster_survey *foster_survey_begin(void);
FOSTER_API void foster_survey_end(foster_survey *survey);

/* Adds a root. It never waits. */
FOSTER_API void foster_survey_add(foster_survey *survey, const void *word);

/* Adds each word of the calling thread's span as a root. A safepoint. */
FOSTER_API void foster_survey_add_span(foster_thread *thread, foster_survey *survey);

/* For a filter: the size of the scanned object that begins at `address`, or zero if none does. */
FOSTER_API size_t foster_survey_size(const void *address);

typedef enum { FOSTER_SURVEY_DONE, FOSTER_SURVEY_MORE, FOSTER_SURVEY_FAILED } foster_survey_result;

/* Does some tens of microseconds of the work, and adds what it counts to `*bytes`. No object is
 * counted twice, even if more roots are added after FOSTER_SURVEY_DONE. A survey fails if there is
 * no memory for it. A safepoint, which waits for any collection. */
FOSTER_API foster_survey_result foster_survey_step(foster_thread *thread, foster_survey *survey,
                                                   foster_survey_filter *filter, void *data,
                                                   size_t *bytes);

/* ---- Light code ----
 *
 * A collection takes a snapshot of the roots, and keeps all that was reachable then, and all that
 * is allocated afterwards. So light code may run while bdwgc marks, if it hides nothing:
 *
 * - Before it overwrites a pointer in a scanned heap object, or in static data that bdwgc scans, it
 *   passes the old pointer to foster_barrier_log, with no safepoint in between. The snapshot has
 * the spans and all that the hooks push, so those need no barrier. Nor does the first store to a
 * word of a new object.
 * - It reads weak links and ephemerons only with the two functions at the end of this section.
 * - It takes heap pointers from no memory that the snapshot leaves out.
 *
 * Light code may call every function in this header, and stays light across the call. Those that
 * use bdwgc wait for the collection to end: inhibiting, holding, collecting, making links and
 * finalizers, and allocating more than FOSTER_LARGEST_LIGHT_OBJECT bytes at once. */

enum { FOSTER_LARGEST_LIGHT_OBJECT = 128 * FOSTER_GRANULE };

static inline bool foster_thread_is_light(const foster_thread *thread) {
    return atomic_load_explicit(&thread->managed, memory_order_relaxed) == FOSTER_MANAGED_LIGHT;
}

/* Makes a managed thread's code light from here on. */
static inline void foster_thread_begin_light(foster_thread *thread) {
    atomic_store_explicit(&thread->managed, FOSTER_MANAGED_LIGHT, memory_order_relaxed);
}

/* The slow path of foster_thread_end_light. Do not call it directly. */
FOSTER_API void foster_thread_end_light_slowly(foster_thread *thread);

/* Makes a managed thread's code not light from here on, and so waits for any collection that is
 * under way. A safepoint, which leaves the embedder's request bits alone. */
static inline void foster_thread_end_light(foster_thread *thread) {
    atomic_store_explicit(&thread->managed, FOSTER_MANAGED, memory_order_relaxed);
    if ((atomic_load_explicit(&thread->request, memory_order_acquire) &
         FOSTER_REQUEST_ONLY_LIGHT) != 0) {
        foster_thread_end_light_slowly(thread);
    }
}

/* Whether a collection needs the barrier just now. It may turn on at any safepoint, and at no other
 * time. */
static inline bool foster_barrier_is_on(const foster_barrier *barrier) {
    return atomic_load_explicit(&barrier->phase, memory_order_acquire) != 0;
}

/* The slow path of foster_barrier_log. Do not call it directly. */
FOSTER_API void foster_barrier_log_slowly(const void *old);

/* Has the collection that is under way, if any, keep the object that `old` points into. Any other
 * word is ignored. For managed code; it never waits. */
static inline void foster_barrier_log(const foster_barrier *barrier, const void *old) {
    if (foster_barrier_is_on(barrier)) {
        foster_barrier_log_slowly(old);
    }
}

/* The slow path of foster_barrier_log_range. Do not call it directly. */
FOSTER_API void foster_barrier_log_range_slowly(const void *start, size_t size);

/* Logs every aligned word that overlaps those bytes, which are about to be overwritten. */
static inline void foster_barrier_log_range(const foster_barrier *barrier, const void *start,
                                            size_t size) {
    if (foster_barrier_is_on(barrier)) {
        foster_barrier_log_range_slowly(start, size);
    }
}

/* Says that C code, which has no barrier, may overwrite the pointers in a new scanned object. For
 * as long as the object lives, each collection scans it again in its second pause. Light code must
 * log any pointer that it takes from such an object, or gets from C, since C may just have taken
 * that out of one. False if there is no memory. It is not a safepoint. */
FOSTER_API bool foster_barrier_lend(foster_thread *thread, const void *object);

/* The slow paths of the next two functions. Do not call them directly. */
FOSTER_API void *foster_barrier_read_link_slowly(void *const *link);
FOSTER_API void *foster_barrier_read_ephemeron_slowly(const _Atomic uintptr_t *word);

/* Read a weak link, and an ephemeron's key or value, for any managed code. They wait while a
 * collection clears dead links, which is brief, but they are not safepoints. */
static inline void *foster_barrier_read_link(const foster_barrier *barrier, void *const *link) {
    return foster_barrier_is_on(barrier) ? foster_barrier_read_link_slowly(link) : *link;
}

static inline void *foster_barrier_read_ephemeron(const foster_barrier *barrier,
                                                  const _Atomic uintptr_t *word) {
    return foster_barrier_is_on(barrier) ? foster_barrier_read_ephemeron_slowly(word)
                                         : foster_ephemeron_read(word);
}

#endif

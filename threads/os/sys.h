/* All that the library asks of the system. Each group of functions below has several files, named
 * GROUP-SYSTEM.c, and configure picks the first of them that compiles.
 *
 * The functions may change errno unless they say otherwise. */
#ifndef THREADS_OS_SYS_H
#define THREADS_OS_SYS_H

#include <foster/threads.h>

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A thread's first access to a thread-local variable may call malloc: on macOS, and where the
 * library was loaded by dlopen. So a signal handler that may run on any thread must not read
 * one. */
#define SYS_THREAD_LOCAL _Thread_local

/* stack-*.c */

/* Finds the calling thread's own stack, less its guard. False if the system will not say. */
bool sys_stack_bounds(foster_stack *out);

/* barrier-*.c */

/* Sets up the process-wide memory barrier. False if the system has none. */
bool sys_memory_barrier_prepare(void);

/* Has every running thread of the process make a full fence. False if the system refuses. */
bool sys_memory_barrier(void);

/* See foster_threads_synchronize_cores. Call it only where the memory barrier works. */
void sys_synchronize_cores(void);

/* wait-*.c. None is a cancellation point or changes errno. */

/* Sleeps while `*word` is `expected`, until a wake, `deadline` on sys_clock, or for no reason.
 * INT64_MAX is no deadline. */
void sys_wait(const _Atomic uint32_t *word, uint32_t expected, int64_t deadline);

/* Wake one or all of the threads that sleep on `word`. Both are async-signal-safe, and neither
 * reads the word, which may have been freed. */
void sys_wake_one(const _Atomic uint32_t *word);
void sys_wake_all(const _Atomic uint32_t *word);

/* identity-*.c */

/* The calling thread's id, as the system's own tools show it. */
uint64_t sys_thread_id(void);

/* True only if the process surely has no such thread. */
bool sys_thread_is_gone(uint64_t id);

/* Stores the name of the thread `id`, or an empty one if the system will not say. */
void sys_thread_name(uint64_t id, char *name, size_t size);

/* Names the calling thread, as far as the system allows. */
void sys_name_this_thread(const char *name);

/* first-*.c */

/* The sys_thread_id of the thread with which the process began. */
uint64_t sys_first_thread_id(void);

/* modules-*.c */

/* What a module that links bdwgc expects of the library, from the least to the most. */
typedef enum {
    NO_OTHER_USER,
    USER_LINKS_LIBRARY,         /* it links this library too, and so knows its rules */
    USER_IS_UNAWARE,            /* it does not, and expects what GC_INIT does */
    USER_SETS_INTERIOR_POINTERS /* and it imports GC_set_all_interior_pointers; seen only in ELF */
} sys_collector_user;

/* The most that any loaded module expects, other than Foster's own. */
sys_collector_user sys_collector_other_user(void);

/* Whether bdwgc can begin to scan static data later, if it is started with that scanning turned
 * off. */
bool sys_static_data_can_wait(void);

/* loader-*.c */

/* Finds the lock that dl_iterate_phdr uses. The search itself takes that lock. */
void sys_find_loader_lock(void);

/* Whether the caller is known to own that lock. It never waits, and is always false until
 * sys_find_loader_lock has been called. */
bool sys_owns_loader_lock(void);

/* segments-*.c */

/* Whether bdwgc lists the modules under a recursive lock that a host's callback may own. */
bool sys_loader_lock_nests(void);

typedef struct {
    size_t count;
    struct {
        void *low, *high;
    } ranges[];
} sys_segments;

/* Only for a system on which sys_loader_lock_nests is true. Takes the loader's lock, and meanwhile
 * calls `use` with a malloc'd list of the modules' writable segments. False if there is no memory
 * for the list. */
bool sys_with_segments(void (*use)(sys_segments *, void *), void *data);

/* thread-*.c */

/* Has `hook` run on each thread that exits after sys_exit_hook_arm. Do not call it again once it
 * succeeds. */
bool sys_exit_hook_install(void (*hook)(void *));

/* Has the exit hook run, with `argument`, when the calling thread exits. */
bool sys_exit_hook_arm(void *argument);

/* The argument that the calling thread gave to sys_exit_hook_arm. NULL if it gave none, or once the
 * hook has begun. */
void *sys_exit_hook_argument(void);

/* In the child of a fork: disarms the exit hook for every thread but the caller. */
void sys_exit_hook_after_fork(void);

/* The first defers cancellation, and returns the state for the second to restore. Neither changes
 * errno. */
int sys_cancellation_defer(void);
void sys_cancellation_restore(int state);

/* Starts a detached thread, with the caller's signal mask, that calls `start->run(start)`. */
typedef struct sys_start {
    void (*run)(struct sys_start *);
} sys_start;
bool sys_spawn(size_t stack_size, sys_start *start);

/* fork-*.c. Where the system cannot fork, these do nothing. */

/* Tells bdwgc how to handle forks. Call it before bdwgc starts. */
void sys_collector_expect_forks(void);

typedef struct {
    void (*before)(void), (*in_parent)(void), (*in_child)(void);
} sys_fork_hooks;

/* Has the hooks run around each fork. bdwgc is prepared for the fork after `before` has run, and
 * works again before either of the others runs. Do not call it again once it succeeds. */
bool sys_fork_hooks_install(sys_fork_hooks given);

/* signals-*.c */

typedef struct {
    uint64_t opaque[16];
} sys_signal_mask;

/* The two signals with which bdwgc stops and restarts a thread. Each is negative where it uses
 * none. */
typedef struct {
    int suspend, restart;
} sys_stop_signals;

static inline bool sys_signals_any(sys_stop_signals signals) {
    return signals.suspend > 0 || signals.restart > 0;
}

/* Blocks the deferrable signals: all but the faults, `spared`, and the real-time ones that have
 * handlers. Stores the earlier mask, for sys_signals_restore. */
void sys_signals_defer(sys_stop_signals spared, sys_signal_mask *saved);
void sys_signals_restore(const sys_signal_mask *saved);

/* Unblocks both signals. Returns those that were blocked, for sys_signals_block; the others are
 * negative. */
sys_stop_signals sys_signals_unblock(sys_stop_signals signals);
void sys_signals_block(sys_stop_signals signals);

/* Whether the calling thread blocks either signal. */
bool sys_signals_are_blocked(sys_stop_signals signals);

/* handlers-*.c */

/* Call both, around the start of bdwgc, so that the host's handlers for bdwgc's signals stay in
 * place. */
void sys_handlers_save(sys_stop_signals signals);
void sys_handlers_restore(void);

/* Installs a relay, which passes the signals that bdwgc sends to bdwgc's handlers, and all others
 * to the host's. */
void sys_handlers_share(void);

/* Call it before bdwgc sends a signal. If the host has replaced the relay, it is installed again,
 * and passes the host's signals to that new handler. */
void sys_handlers_renew(void);

/* Tells the relay which signal bdwgc is about to send, or zero once that has been received. */
void sys_handlers_expect(int number);

/* quota-*.c */

/* The limit on the memory of the process's container, or UINT64_MAX. */
uint64_t sys_memory_quota(void);

/* secure-*.c has foster_threads_is_secure. */

/* system-*.c */

/* Nanoseconds on a clock that never steps back. */
int64_t sys_clock(void);

void sys_yield(void);

/* The least of physical memory, the quota, and the address space that the process may use. */
size_t sys_memory_size(void);

/* In a secure process (see foster_threads_is_secure), removes the environment variables with that
 * prefix, as the loader does with its own. It is for variables that another library reads without
 * checking. */
void sys_unset_if_secure(const char *prefix);

/* Whether the system would give the process that much more memory just now. */
bool sys_has_memory(size_t bytes);

/* Before bdwgc starts: keeps its heap from the lowest addresses, where each count or size of a few
 * thousand or million would look like a pointer. */
void sys_keep_heap_high(void);

/* Writes to standard error without taking a lock. */
void sys_write_error(const char *text, size_t length);

#endif

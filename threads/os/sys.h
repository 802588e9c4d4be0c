/* All that the library asks of the system. Each group below is one file, named for the group and
 * for the way it is done, and configure picks the first that compiles.
 *
 * These functions may change errno unless they say otherwise. */
#ifndef THREADS_OS_SYS_H
#define THREADS_OS_SYS_H

#include <foster/threads.h>

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A thread's first access to one may call malloc: on macOS, and where the library came by dlopen.
 * So a signal handler that may run on any thread must not read one. */
#define SYS_THREAD_LOCAL _Thread_local

/* stack-*.c */

/* The calling thread's own stack, less its guard. */
bool sys_stack_bounds(foster_stack *out);

/* barrier-*.c */

/* False if the system has no process-wide barrier. */
bool sys_barrier_prepare(void);

/* Has every running thread of the process make a full fence. */
bool sys_barrier(void);

/* wait-*.c. None is a cancellation point or changes errno. */

/* Sleeps while `*word` is `expected`, until a wake, `deadline` on sys_clock, or for no reason.
 * INT64_MAX is no deadline. */
void sys_wait(const _Atomic uint32_t *word, uint32_t expected, int64_t deadline);

/* Async-signal-safe. They do not read the word, which may have been freed. */
void sys_wake_one(const _Atomic uint32_t *word);
void sys_wake_all(const _Atomic uint32_t *word);

/* identity-*.c */

uint64_t sys_thread_id(void);

/* True only if the process surely has no such thread. */
bool sys_thread_is_gone(uint64_t id);

/* Stores an empty name if the system will not say. */
void sys_thread_name(uint64_t id, char *name, size_t size);
void sys_name_this_thread(const char *name);

/* first-*.c */

/* The sys_thread_id of the thread with which the process began. */
uint64_t sys_first_thread_id(void);

/* modules-*.c */

/* Whether a loaded module other than Foster's own is linked against bdwgc. */
bool sys_collector_has_other_user(void);

/* Whether bdwgc can begin to scan static data later, if it is started without. */
bool sys_static_data_can_wait(void);

/* loader-*.c */

/* The second says whether the caller is known to hold the lock of dl_iterate_phdr, and never waits.
 * It is always false unless the first, which takes that lock, has been called. */
void sys_find_loader_lock(void);
bool sys_owns_loader_lock(void);

/* segments-*.c */

/* Whether bdwgc lists the modules under a lock that a host's callback may hold, and take again. */
bool sys_loader_lock_nests(void);

typedef struct {
    size_t count;
    struct {
        void *low, *high;
    } ranges[];
} sys_segments;

/* Where it does: takes that lock, and gives `use` a malloc'd list of the writable segments. False
 * if there is no memory for that. */
bool sys_with_segments(void (*use)(sys_segments *, void *), void *data);

/* thread-*.c */

/* Call it until it succeeds, and no more. `hook` then runs on each thread that exits armed. */
bool sys_exit_hook_install(void (*hook)(void *));

/* Arms the calling thread with the hook's argument. */
bool sys_exit_hook_arm(void *argument);

/* What the calling thread is armed with, or NULL. The hook disarms it. */
void *sys_exit_hook_argument(void);

/* In the child: disarms it for every thread but the caller. */
void sys_exit_hook_after_fork(void);

/* Defers cancellation, and returns the state to restore. Neither changes errno. */
int sys_cancellation_defer(void);
void sys_cancellation_restore(int state);

/* Starts a detached thread, with the caller's signal mask, that calls `start->run(start)`. */
typedef struct sys_start {
    void (*run)(struct sys_start *);
} sys_start;
bool sys_spawn(size_t stack_size, sys_start *start);

/* fork-*.c. Where the system cannot fork, these do nothing. */

/* Call it before bdwgc starts. */
void sys_collector_expect_forks(void);

typedef struct {
    void (*before)(void), (*in_parent)(void), (*in_child)(void);
} sys_fork_hooks;

/* Call it until it succeeds, and no more. bdwgc is ready for the fork after `before` has run, and
 * works again before either of the others does. */
bool sys_fork_hooks_install(sys_fork_hooks given);

/* signals-*.c */

typedef struct {
    uint64_t opaque[16];
} sys_signal_mask;

/* The two with which bdwgc stops and restarts a thread. Each is negative where it uses none. */
typedef struct {
    int suspend, restart;
} sys_stop_signals;
#define SYS_NO_SIGNALS ((sys_stop_signals){-1, -1})

/* Blocks every signal but the faults, `spared`, and the real-time ones that have handlers. */
void sys_signals_defer(sys_stop_signals spared, sys_signal_mask *saved);
void sys_signals_restore(const sys_signal_mask *saved);

/* Unblocks the two, and returns those that were blocked, with the others negative. */
sys_stop_signals sys_signals_unblock(sys_stop_signals signals);
void sys_signals_block(sys_stop_signals signals);

/* Whether the calling thread blocks either. */
bool sys_signals_are_blocked(sys_stop_signals signals);

/* handlers-*.c */

/* Around the start of bdwgc, so that the host's handlers of its signals stay in place. */
void sys_handlers_save(sys_stop_signals signals);
void sys_handlers_restore(void);

/* From now on, those that bdwgc sends reach its handlers, and all others the host's. */
void sys_handlers_share(void);

/* Before bdwgc sends any. A handler that the host has set since then is taken as its own. */
void sys_handlers_renew(void);

/* Names the signal that bdwgc is about to send, or zero once it has been received. */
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

/* In a secure process, removes the environment variables with that prefix, as the loader does with
 * its own. It is for those that another library reads without asking. */
void sys_unset_if_secure(const char *prefix);

/* Whether the system would give the process that much more memory just now. */
bool sys_has_memory(size_t bytes);

/* Before bdwgc starts: keeps its heap from the lowest addresses, where each count or size of a few
 * thousand or million would look like a pointer. */
void sys_keep_heap_high(void);

/* Writes to standard error without taking a lock. */
void sys_write_error(const char *text, size_t length);

#endif

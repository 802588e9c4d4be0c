/* The VM's state for one adopted thread: the object that the VM attaches to the thread's record.
 * The state is malloc'd. It changes only while its thread is managed, or while another thread holds
 * that thread. */
#ifndef RUNTIME_VM_STATE_VM_THREAD_H
#define RUNTIME_VM_STATE_VM_THREAD_H

#include "runtime/os/errors.h"
#include "runtime/os/vector-registers.h"
#include "runtime/vm/state/entry.h"
#include "runtime/vm/state/slot-cache.h"

/* The VM's bits in a thread's request word, beside REQUEST_ALARM. */
enum {
    REQUEST_THUNKS = FOSTER_REQUEST_USER << 1,     /* call the first of `thunks` */
    REQUEST_SAMPLE = FOSTER_REQUEST_USER << 2,     /* take a sample for the profiler */
    REQUEST_WIPE_STACK = FOSTER_REQUEST_USER << 3, /* see interpret_on_wiped_stack */
    REQUEST_UNINHIBIT = FOSTER_REQUEST_USER << 4   /* undo `stale_inhibitions` */
};

struct vm_thread {
    thread_values values; /* first, so that thread_values_of can reach it */
    foster_thread *record;
    uint64_t id; /* never zero, and never used for a second thread */

    /* The part of the thread's own stack that has FOSTER_STACK_RESERVE bytes below it. Its size is
     * zero if there is no such part, or the stack's bounds are unknown. */
    uintptr_t roomy_low, roomy_size;

    /* The entry that the thread is running. While the thread is outside, that entry may have
     * closed, been freed, or moved to another thread. */
    vm_entry *current;

    /* The entries on the thread's own stack. Those on fibers are in the fiber table. */
    vm_entry *open;    /* newest first */
    vm_entry *dormant; /* those whose foreign calls seem to have been left by a longjmp */
    uint32_t pins;     /* while nonzero, no other thread may take over any of these entries */

    /* The pools of closed entries and activations, ready for reuse. */
    uint32_t spare_activation_count;
    vm_entry *spare_entries;
    activation *spare_activations;

    /* How many of this thread's bindings of GC-inhibit belong to entries that another thread has
     * taken over. Only this thread can undo them. */
    uint32_t stale_inhibitions;

    int *errors; /* the address of the thread's errno; see runtime/os/errors.h */

    /* errno as Scheme sees it: restored before each foreign call, and saved after. The real errno
     * would not do, because the runtime makes system calls of its own in between. */
    sys_errors foreign_errors;

    /* False only while the thread's last status is FOSTER_OK; see ffi/status/status-inline.h. */
    bool may_have_failed;

    uint64_t scope;        /* the host's innermost reference scope, or 0 */
    value thunks;          /* a list from interrupt_thread_with, oldest first */
    _Atomic int64_t alarm; /* when the timer is to give the thread REQUEST_ALARM */
    int64_t watch_period;  /* see deadline/sandbox-call.h */
    uint64_t traces_seen;  /* see was_stressed, in deadline/cleanup-allowance.c */

    slot_cache reference_slots, scope_slots;

    /* The thread's SRFI 18 object. NULL until first asked for; it may be from an earlier world. */
    struct scheme_thread *identity;

    /* See counters.h. */
    uint64_t entries_made;
    uint64_t trace_time;
};

/* The world that new entries join, or NULL if none is running. */
extern world *_Atomic running_world;

/* The calling thread's state, or NULL if the thread has not been adopted. The caller may be managed
 * or outside. */
vm_thread *this_vm_thread(void);

/* A cache of this_vm_thread, for speed. It may be NULL even on an adopted thread, because some
 * systems clear thread-locals before a host's key destructors run. */
extern _Thread_local vm_thread *cached_vm_thread;

/* Reads cached_vm_thread, in code that may make the thread's first access to a thread-local. */
__attribute__((always_inline)) static inline vm_thread *read_cached_vm_thread(void) {
    discard_vector_registers();
    vm_thread *thread = cached_vm_thread;
    discard_vector_registers();
    return thread;
}

/* The thread with that id, or NULL if it is gone. The caller holds the other threads. */
vm_thread *find_thread(uint64_t id);

static inline vm_thread *thread_of(const context *cx) {
    return entry_of(cx)->thread;
}

/* Whether any of those bits is set in the thread's request word. */
static inline bool is_requested(const vm_thread *thread, uint32_t bits) {
    return (atomic_load_explicit(&thread->record->request, memory_order_relaxed) & bits) != 0;
}

static inline void withdraw_request(const vm_thread *thread, uint32_t bits) {
    atomic_fetch_and(&thread->record->request, ~bits);
}

/* Whether the address lies in the stack that the system gave the thread, and so not on a fiber. */
static inline bool on_own_stack(const vm_thread *thread, const void *address) {
    const foster_stack stack = thread->record->stack;
    return (uintptr_t)address >= (uintptr_t)stack.low && (uintptr_t)address < (uintptr_t)stack.high;
}

/* Whether the calling thread may become managed at `here` without asking foster_thread_adopt: it is
 * adopted, is outside, and has room on its own stack. `cached` is its cached_vm_thread. */
static inline bool can_enter_quickly(const vm_thread *cached, const void *here) {
    return LIKELY(cached != NULL) &&
           LIKELY((uintptr_t)here - cached->roomy_low < cached->roomy_size) &&
           LIKELY(atomic_load_explicit(&cached->record->managed, memory_order_relaxed) == 0);
}

#endif

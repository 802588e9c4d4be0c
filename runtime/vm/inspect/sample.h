/* Threads sample themselves. The profiler's clock only counts ticks for each one, and makes a
 * request of it. The thread charges them to its stack at its next poll, return or crossing, before
 * that stack has changed. So none is ever stopped or signalled, and one that is in C is charged as
 * it comes back. */
#ifndef RUNTIME_VM_INSPECT_SAMPLE_H
#define RUNTIME_VM_INSPECT_SAMPLE_H

#include "runtime/vm/inspect/recording.h"

/* One frame of the stacks that were sampled, in a tree that all threads share and only add to. */
typedef struct call_node {
    trace_item item;
    struct call_node *_Atomic first_callee;
    struct call_node *next; /* its caller's next callee */
    atomic_size_t ticks;    /* for which it was the innermost frame */
} call_node;

/* In the collected heap. */
typedef struct {
    call_node root; /* its ticks fell in an entry with no frame, as while compiling */
    atomic_size_t node_count;
    uintptr_t serial;
    unsigned rate; /* in ticks per second */
} call_tree;

/* NULL unless that world's profiler is running. Aligned memory reads as a fixnum. */
static inline call_tree *running_tree(const world *home) {
    const value root = slot_get(&home->roots[ROOT_PROFILE]);
    return is_true(root) ? (call_tree *)root : NULL;
}

static inline bool is_profiling(const context *cx) {
    return is_true(root_get(cx, ROOT_PROFILE));
}

static inline bool is_sample_due(const vm_thread *thread) {
    return is_requested(thread, REQUEST_SAMPLE);
}

/* Charges the ticks of the thread that runs the first entry to the stack of the second, or drops
 * them if that is NULL. It cannot fail. A safepoint. */
void take_sample_of(vm_entry *running, const vm_entry *charged) __attribute__((cold));

static inline void take_sample(vm_entry *entry) {
    take_sample_of(entry, entry);
}

/* The same for a thread that the caller holds. */
void charge_ticks(context *cx, const vm_thread *other, const vm_entry *entry, call_tree *tree);

#endif

/* Takes the profiler's samples. Each thread samples itself: the profiler's clock only counts ticks
 * for the thread, and sets REQUEST_SAMPLE. The thread charges those ticks to its stack at its next
 * poll, return, or passage between C and Scheme, before the stack has changed. So no thread is
 * stopped or signalled, and a thread that is in C is charged when it comes back. */
#ifndef RUNTIME_VM_INSPECT_SAMPLE_H
#define RUNTIME_VM_INSPECT_SAMPLE_H

#include "runtime/vm/inspect/recording.h"

/* One frame of the stacks that were sampled, in a tree that all threads share and only add to. */
typedef struct call_node {
    trace_item item;
    struct call_node *_Atomic first_callee;
    struct call_node *next; /* its caller's next callee */
    atomic_size_t ticks;    /* the ticks during which this was the innermost frame */
} call_node;

/* The samples of one run of the profiler. It lies in the collected heap. */
typedef struct {
    call_node root; /* gets the ticks of an entry that has no frame, as while compiling */
    atomic_size_t node_count;
    uintptr_t serial;
    unsigned rate; /* in ticks per second */
} call_tree;

/* The tree of the world's running profiler, or NULL. ROOT_PROFILE has the tree as an untagged
 * pointer, which looks like a fixnum. */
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

/* Takes the ticks that have been counted for the thread that runs the entry `running`, and charges
 * them to the stack of the entry `charged`. Drops them if `charged` is NULL. It cannot fail. A
 * safepoint. */
void take_sample_of(vm_entry *running, const vm_entry *charged) __attribute__((cold));

/* Charges the ticks of the entry's thread to the entry's own stack. */
static inline void take_sample(vm_entry *entry) {
    take_sample_of(entry, entry);
}

/* Charges the ticks of the thread `other` to the entry's stack in `tree`. `other` must be the
 * calling thread, or be held. Drops the ticks if `entry` or `tree` is NULL, or if the entry is in
 * another world. */
void charge_ticks(context *cx, const vm_thread *other, const vm_entry *entry, call_tree *tree);

#endif

/* A slot for a host's hook and its data, which any thread may replace while others read them.
 *
 * A reader never waits for a writer, since it may run while bdwgc has the writer suspended. So a
 * writer fills a cell that no reader is directed to, and then publishes it in one atomic step. */
#ifndef COMMON_HOOK_SLOT_H
#define COMMON_HOOK_SLOT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* The user casts `function` from and to the hook's own type. NULL means that there is no hook. */
typedef void (*hook_function)(void);
typedef struct {
    hook_function function;
    void *data;
} host_hook;

/* Cell 0 stands for an empty slot, and is never filled. A writer waits only if all the other cells
 * are taken. In the child of a fork, any cell that another thread was filling stays taken for good.
 * The number of cells is a power of two, so that `published` may wrap. */
enum { HOOK_CELLS = 16 };

/* All zeroes is an empty slot. */
typedef struct {
    /* The current cell's index, plus HOOK_CELLS for each replacement so far. */
    atomic_uint published;
    struct {
        atomic_bool taken; /* the cell is published, or a writer is filling it */
        _Atomic(hook_function) function;
        _Atomic(void *) data;
    } cells[HOOK_CELLS];
} hook_slot;

/* Replaces the hook. It cannot fail, and allocates nothing. */
static inline void hook_set(hook_slot *slot, host_hook replacement) {
    unsigned cell = 1;
    while (atomic_exchange(&slot->cells[cell].taken, true)) {
        cell = cell % (HOOK_CELLS - 1) + 1;
    }
    atomic_store(&slot->cells[cell].function, replacement.function);
    atomic_store(&slot->cells[cell].data, replacement.data);
    unsigned old = atomic_load(&slot->published);
    while (!atomic_compare_exchange_weak(&slot->published, &old,
                                         old - old % HOOK_CELLS + HOOK_CELLS + cell)) {
    }
    /* Static data may be scanned, and the old hook's data must not stay a root. */
    atomic_store(&slot->cells[old % HOOK_CELLS].data, NULL);
    atomic_store(&slot->cells[old % HOOK_CELLS].taken, false);
}

/* The current hook, with its own data. A cell is reused only after `published` has changed, so an
 * unchanged `published` proves that the function and the data belong together. */
static inline host_hook hook_get(hook_slot *slot) {
    unsigned seen;
    host_hook found;
    do {
        seen = atomic_load(&slot->published);
        found = (host_hook){atomic_load(&slot->cells[seen % HOOK_CELLS].function),
                            atomic_load(&slot->cells[seen % HOOK_CELLS].data)};
    } while (atomic_load(&slot->published) != seen);
    return found;
}

#endif

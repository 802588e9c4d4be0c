/* The slot in which both libraries keep a host's hook. */
#include "tests/threads/scenario.h"

#include "common/hook-slot.h"

enum { WRITERS = 3, REPLACEMENTS = 300000 };

static hook_slot slot;
static int first_calls, second_calls;
static atomic_int finished_writers;

static void first(void) {
    first_calls++;
}

static void second(void) {
    second_calls++;
}

static void replace_often(void) {
    for (int i = 0; i < REPLACEMENTS; i++) {
        hook_set(&slot, i % 3 == 0 ? (host_hook){first, &first_calls}
                                   : (host_hook){second, &second_calls});
    }
    finished_writers++;
}

static void keeps_pairs_together(void) {
    team writers;
    REQUIRE(hook_get(&slot).function == NULL);
    hook_set(&slot, (host_hook){first, &first_calls});
    start(&writers, WRITERS, replace_often);
    while (finished_writers < WRITERS) {
        const host_hook found = hook_get(&slot);
        REQUIRE(found.data == (found.function == first ? &first_calls : &second_calls));
    }
    join(&writers);
}

/* Leaves a cell as a writer would that was suspended, or lost in a fork, half way through. */
static void abandon_a_write(void) {
    size_t cell = 1;
    while (atomic_exchange(&slot.cells[cell].taken, true)) {
        cell++;
    }
    slot.cells[cell].function = second;
}

static void passes_a_suspended_writer(void) {
    hook_set(&slot, (host_hook){first, &first_calls});
    abandon_a_write();
    REQUIRE(hook_get(&slot).function == first);
    hook_set(&slot, (host_hook){NULL, NULL});
    REQUIRE(hook_get(&slot).function == NULL);
}

int main(void) {
    claim("a reader never pairs one hook with another's data", keeps_pairs_together);
    claim("a suspended writer delays neither readers nor writers", passes_a_suspended_writer);
    return tap_done();
}

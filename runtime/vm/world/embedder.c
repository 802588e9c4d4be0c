/* Builds and frees each thread's state, and reports the VM's roots. */
#include "runtime/vm/world/embedder.h"

#include "runtime/number/gmp-step.h"
#include "runtime/value/mix.h"
#include "runtime/value/symbol.h"
#include "runtime/vm/deadline/timer.h"
#include "runtime/vm/inspect/walk.h"
#include "runtime/vm/run/activation-lifetime.h"
#include "runtime/vm/sandbox/memory.h"
#include "runtime/vm/stack/roots.h"
#include "runtime/vm/stack/verify-roots.h"
#include "runtime/vm/state/counters.h"
#include "runtime/vm/threads/thread.h"

#include <stdlib.h>

static foster_status create_thread(foster_thread *record) {
    static _Atomic uint64_t latest_id;
    vm_thread *thread = calloc(1, sizeof(vm_thread));
    if (thread == NULL) {
        return FOSTER_OUT_OF_MEMORY;
    }
    thread->values.last_raised = ABSENT;
    thread->record = record;
    const size_t stack_size = (uintptr_t)record->stack.high - (uintptr_t)record->stack.low;
    thread->roomy_low = (uintptr_t)record->stack.low + FOSTER_STACK_RESERVE;
    thread->roomy_size = stack_size > FOSTER_STACK_RESERVE ? stack_size - FOSTER_STACK_RESERVE : 0;
    thread->may_have_failed = true;
    thread->errors = os_errors_place();
    thread->thunks = NIL;
    thread->id = atomic_fetch_add_explicit(&latest_id, 1, memory_order_relaxed) + 1;
    atomic_init(&thread->alarm, FOSTER_NEVER);
    thread->watch_period = FOSTER_NEVER;
    record->object = thread;
    cached_vm_thread = thread;
    return FOSTER_OK;
}

static void destroy_thread(foster_thread *record) {
    vm_thread *thread = record->object;
    if (cached_vm_thread == thread) {
        cached_vm_thread = NULL;
    }
    if (thread->identity != NULL) {
        end_thread(thread->identity,
                   thread->identity->adopted ? THREAD_RETURNED : THREAD_TERMINATED);
    }
    const world *running = running_world;
    if (running != NULL && running->release_thread != NULL) {
        running->release_thread(running, record);
    }
    keep_counts_of(thread);
    destroy_entries(thread->open);
    destroy_entries(thread->dormant);
    destroy_entries(thread->spare_entries);
    destroy_activations(thread->spare_activations);
    free(thread);
}

static void push_roots_of(foster_thread *record) {
    push_thread_roots(record->object);
}

static size_t verify_roots_of(foster_thread *record) {
    return verify_thread_roots(record->object);
}

/* Hashes the thread's innermost Scheme frames, so that stress mode can tell a new trace from a
 * repeated trace. A procedure is hashed by its name and source position, so that compiling it again
 * does not make it new. */
static uint64_t hash_trace(foster_thread *record, unsigned frames) {
    uint64_t hash = 0;
    const vm_entry *entry = ((const vm_thread *)record->object)->current;
    for (walker step = walk_from(entry != NULL ? entry->current : NULL);
         frames > 0 && walk_next(&step);) {
        if (step.kind == WALK_SCHEME) {
            const position where = as_node(step.body->source)->position;
            const value name = step.body->name;
            hash = mix(hash, is_symbol(name) ? ((const symbol *)object_of(name))->hash : 0);
            hash = mix(hash, (uint64_t)where.line << 32 | where.column);
            hash = mix(hash, (uint64_t)(step.pc - step.body->units));
            frames--;
        }
    }
    return hash;
}

static void push_shared_roots(void) {
    const world *const running = running_world;
    foster_push_roots(&running, &running + 1);
    push_fiber_roots();
}

static void after_fork(void) {
    forget_timer(this_vm_thread());
    forget_gmp_steps();
}

const foster_embedder vm_embedder = {
    .size = sizeof(foster_embedder),
    .create_thread = create_thread,
    .destroy_thread = destroy_thread,
    .push_thread_roots = push_roots_of,
    .push_global_roots = push_shared_roots,
    .after_fork = after_fork,
    .hash_trace = hash_trace,
    .verify_thread_roots = verify_roots_of,
    .request_after_fetch = REQUEST_WIPE_STACK,
    .requests_to_give_up = REQUEST_ALARM,
    .barrier = &heap_barrier,
    .admit = admit_allocation,
};

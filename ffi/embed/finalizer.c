/* The finalizer thread. The collector's queue outlives a world, so the collector is given only a
 * numeric key for each finalizer. The world's table maps that key to a procedure, or to a boxed
 * host_finalizer. Whoever removes the key from the table runs the finalizer. */
#include "ffi/embed/finalizer.h"

#include "ffi/embed/host-call.h"
#include "ffi/embed/request.h"
#include "runtime/value/primitive.h"
#include "runtime/value/table.h"
#include "runtime/value/vector.h"

#include <stdlib.h>
#include <string.h>

/* How long the thread waits, in nanoseconds, before it tries again to enter. */
#define RETRY_DELAY INT64_C(50000000)

typedef enum { THREAD_NONE, THREAD_WANTED, THREAD_EXITING } thread_state;

/* Only the thread itself, or a failure to start it, makes this THREAD_NONE again. */
static _Atomic thread_state state;
static _Atomic(foster_thread *) finalizer_thread;
static atomic_uintptr_t keys_made;

static host_finalizer unboxed(value box) {
    host_finalizer finalizer;
    memcpy(&finalizer, as_bytevector(box)->bytes, sizeof finalizer);
    return finalizer;
}

static foster_status call_finalizer(void *data) {
    const host_finalizer *finalizer = data;
    finalizer->finalize(finalizer->pointer);
    return FOSTER_OK;
}

static bool add_finalizer(context *cx, value object, value action);

/* Runs the next finalizer that is due, if any. `data` points to a bool that is set if one ran. */
static value run_next(context *cx, request *self __attribute__((unused)), void *data) {
    const value table = root_get(cx, ROOT_FINALIZERS);
    void *object, *key;
    while (foster_finalizer_take(&object, &key)) {
        const value action = table_get(table, key);
        if (action == ABSENT || !table_remove(cx, table, key)) {
            continue;
        }
        *(bool *)data = true;
        if (is_procedure(action)) {
            const value garbage = object;
            return run_procedure(cx, action, &garbage, 1);
        }
        host_finalizer finalizer = unboxed(action);
        if (!retire(finalizer.uses)) {
            return done_if(add_finalizer(cx, object, action)); /* it is garbage no longer */
        }
        return done_if(call_host(cx, call_finalizer, &finalizer, FALSE_VALUE));
    }
    return UNSPECIFIED;
}

/* Each finalizer has an entry of its own, and none is open in between, so a shutdown waits only for
 * one that is running. False if the world could not be entered. */
static bool run_one(void) {
    bool ran = false;
    const foster_status status = request_run(REQUEST(run_next, &ran), NULL);
    if (ran && status != FOSTER_OK) {
        status_blame("in a finalizer");
        status_report_blamed();
    }
    return ran || status == FOSTER_OK;
}

static bool await_garbage(foster_thread *thread, bool back_off) {
    static const _Atomic uint32_t never_changes;
    foster_thread_enter(thread, __builtin_frame_address(0));
    const foster_wait_result result =
        back_off ? foster_thread_wait(thread, &never_changes, 0, foster_clock() + RETRY_DELAY)
                 : foster_finalizer_wait(thread, FOSTER_NEVER);
    foster_thread_safepoint(thread);
    foster_thread_leave(thread);
    return result == FOSTER_WAIT_WOKEN;
}

static bool take_exit_request(void) {
    thread_state exiting = THREAD_EXITING;
    return atomic_compare_exchange_strong(&state, &exiting, THREAD_NONE);
}

static void run_finalizers(void *unused __attribute__((unused))) {
    foster_thread *thread;
    if (foster_thread_adopt(&thread) != FOSTER_OK) {
        atomic_store(&state, THREAD_NONE);
        return;
    }
    atomic_store(&finalizer_thread, thread);
    bool refused = false;
    while (!take_exit_request()) {
        refused = await_garbage(thread, refused) && !run_one();
    }
}

static bool start_thread_if_needed(context *cx) {
    if (atomic_load(&state) == THREAD_WANTED ||
        atomic_exchange(&state, THREAD_WANTED) != THREAD_NONE) {
        return true;
    }
    const foster_status status = foster_thread_spawn("foster-finalize", 0, run_finalizers, NULL);
    if (status != FOSTER_OK) {
        atomic_store(&state, THREAD_NONE);
        fail(cx, ERROR_LIMIT, NIL, "cannot start the finalizer thread: %s",
             foster_threads_last_error());
    }
    return status == FOSTER_OK;
}

void finalizers_after_fork(void) {
    atomic_store(&state, THREAD_NONE);
}

static void ask_thread_to_exit(context *cx) {
    thread_state wanted = THREAD_WANTED;
    if (!atomic_compare_exchange_strong(&state, &wanted, THREAD_EXITING)) {
        return;
    }
    /* The thread may have exited and its record been freed. Only during a hold can the list of
     * records be searched safely. */
    foster_thread_hold_others(cx->thread);
    for (foster_thread *each = foster_thread_next(NULL); each != NULL;
         each = foster_thread_next(each)) {
        if (each == atomic_load(&finalizer_thread)) {
            foster_thread_request(each, FOSTER_REQUEST_USER);
        }
    }
    foster_thread_release_others(cx->thread);
}

bool finalizers_start(context *cx) {
    const value table = make_table(cx);
    if (table != FAILED) {
        root_set(cx, ROOT_FINALIZERS, table);
    }
    return table != FAILED;
}

/* On a 32-bit machine the numbers wrap round, and an old key may still be in use. */
static value unused_key(value table) {
    value key;
    do {
        key = make_fixnum((intptr_t)(atomic_fetch_add(&keys_made, 1) % FIXNUM_MAX));
    } while (table_get(table, key) != ABSENT);
    return key;
}

static bool add_finalizer(context *cx, value object, value action) {
    const value table = root_get(cx, ROOT_FINALIZERS);
    const value key = unused_key(table);
    if (!start_thread_if_needed(cx) || !table_set(cx, table, key, action)) {
        return false;
    }
    if (!foster_finalizer_add(cx->thread, object, key)) {
        table_remove(cx, table, key);
        out_of_memory(cx);
        return false;
    }
    return true;
}

bool finalizer_add_host(context *cx, value object, host_finalizer finalizer) {
    return add_finalizer(cx, object, make_bytevector(cx, &finalizer, sizeof finalizer));
}

host_finalizer *finalizers_stop(context *cx) {
    ask_thread_to_exit(cx);
    const value table = root_get(cx, ROOT_FINALIZERS);
    const value entries = table_entries(cx, table);
    if (entries == FAILED) {
        return NULL;
    }
    host_finalizer *left = calloc((size_t)list_length(cx, entries) + 1, sizeof *left);
    if (left == NULL) {
        out_of_memory(cx);
        return NULL;
    }
    size_t count = 0;
    for (value rest = entries; is_pair(rest); rest = cdr(rest)) {
        const value action = cdr(car(rest));
        if (table_remove(cx, table, car(car(rest))) && !is_procedure(action)) {
            left[count++] = unboxed(action);
        }
        yield_to_collector(cx);
    }
    return left;
}

static bool can_be_garbage(value v) {
    return is_pair(v) || is_closure(v) || (is_object(v) && !is_kind(v, KIND_FLONUM));
}

PRIMITIVE(add_finalizer, "(add-finalizer! object procedure)",
          "Has the finalizer thread call the procedure with the object, once, after nothing else "
          "leads to it. A procedure that refers to the object keeps it alive.") {
    EXPECT(can_be_garbage, args[0], "an object that can become garbage");
    EXPECT(is_procedure, args[1], "a procedure");
    return done_if(add_finalizer(cx, args[0], args[1]));
}

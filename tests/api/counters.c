/* The counters, in C and in Scheme. */
#include "tests/api/check.h"

#include <stdatomic.h>

enum { THREADS = 4, CALLS = 1000 };

static long (*callback)(long);
static atomic_int paused;
static atomic_bool resumed;

static foster_counters counters(void) {
    foster_counters now = {.size = sizeof now};
    MUST(foster_get_counters(&now));
    return now;
}

/* Reading the counters is itself an entry. This leaves out the reading that it makes. */
static intmax_t entries_since(foster_counters before) {
    return (intmax_t)(counters().entries - before.entries) - 1;
}

static void call_often(void) {
    for (int i = 0; i < CALLS; i++) {
        callback(i);
    }
}

static void *call_before_and_after_pause(void *unused) {
    call_often();
    paused++;
    while (!resumed) {
        nap();
    }
    call_often();
    return unused;
}

static void count_threads_that_go(void) {
    foster_threads_statistics first = {.size = sizeof first};
    foster_threads_statistics last = first;
    MUST(foster_threads_get_statistics(&first));
    const foster_counters before = counters();
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        threads[i] = start_thread(call_before_and_after_pause, NULL);
    }
    while (paused < THREADS) {
        nap();
    }
    const intmax_t half = (intmax_t)THREADS * CALLS;
    tap_int(entries_since(before), half, "the entries of live threads are counted");
    resumed = true;
    const intmax_t rising = entries_since(before) - 1;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    MUST(foster_threads_get_statistics(&last));
    tap_ok(half <= rising && rising <= 2 * half, "they can be read as they rise");
    tap_int(entries_since(before) - 2, 2 * half, "and outlast their threads");
    tap_int((intmax_t)(last.adoptions - first.adoptions), THREADS, "each of which is an adoption");
}

int main(void) {
    foster_counters early = {.size = sizeof early};
    has_status(foster_get_counters(&early), FOSTER_NOT_RUNNING, "counters need foster_init");
    MUST(foster_init(NULL));
    MUST(foster_eval("(import (foster control) (foster ffi) (foster gc))", NULL));

    callback = (long (*)(long))function_of("(lambda (n) (reset (+ n 1)))", "long(long)");
    foster_counters before = counters();
    call_often();
    tap_int(entries_since(before), CALLS, "each callback is an entry, and a reset is none");
    count_threads_that_go();

    MUST(foster_eval("(define (nest n) (if (= n 0) 0 (again (- n 1))))"
                     "(define nested (c-callback \"long(long)\" nest))"
                     "(define again (c-function (c-cast \"long (*)(long)\" nested)))",
                     NULL));
    before = counters();
    MUST(foster_eval("(nest 20)", NULL));
    tap_int(entries_since(before), 21, "so is a call of the API, and a callback under a call");

    before = counters();
    char wanted[32];
    (void)snprintf(wanted, sizeof wanted, "%ju", (uintmax_t)before.entries + 1);
    prints_as(value_of("(cdr (assq 'entries (collector-statistics)))"), wanted,
              "Scheme sees the same count");

    foster_counters older = {offsetof(foster_counters, trace_time), 0, 77};
    MUST(foster_get_counters(&older));
    tap_ok(older.entries > 0 && older.trace_time == 77, "a smaller struct is filled no further");
    fails_with(foster_get_counters(&(foster_counters){0}), FOSTER_INVALID_ARGUMENT, "size",
               "one without a size is refused");
    MUST(foster_shutdown(-1));
    return tap_done();
}

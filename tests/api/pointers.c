/* A wrapped pointer comes back only under its tag, and is finalized exactly once. */
#include "tests/api/check.h"

#include <stdatomic.h>

enum { WRAPPED = 1000, MOST_TRIES = 5000 };

static atomic_int finalized[WRAPPED], total, on_main_thread, complaints;
static pthread_t main_thread;

static void finalize(void *pointer) {
    atomic_fetch_add((atomic_int *)pointer, 1);
    on_main_thread += pthread_equal(pthread_self(), main_thread) != 0;
    total++;
}

static void tags(void) {
    int thing;
    foster_ref wrapped, back;
    void *pointer;
    MUST(foster_from_pointer(&thing, "widget", NULL, &wrapped));
    MUST(foster_call(value_of("(lambda (x) (car (list x)))"), &wrapped, 1, &back));
    MUST(foster_to_pointer(back, "widget", &pointer));
    tap_ok(pointer == &thing, "a pointer passes through Scheme");
    fails_with(foster_to_pointer(back, "gadget", &pointer), FOSTER_WRONG_TYPE,
               "expected a host's gadget, got #<host-object widget>", "another tag is refused");
    has_status(foster_to_pointer(value_of("5"), "widget", &pointer), FOSTER_WRONG_TYPE,
               "as is another type");
}

/* The collector is conservative, so a few objects may linger. */
static bool collect_until(const atomic_int *counter, int wanted) {
    for (int i = 0; i < MOST_TRIES && *counter < wanted; i++) {
        MUST(foster_eval("(import (foster gc)) (collect-garbage)", NULL));
        nap();
    }
    return *counter >= wanted;
}

static void finalizing(void) {
    foster_ref wrapped;
    for (int i = 0; i < WRAPPED; i++) {
        finalized[i] = 0;
        MUST(foster_from_pointer(&finalized[i], "counter", finalize, &wrapped));
        if (i > 0) {
            MUST(foster_release(wrapped));
        }
    }
    total = on_main_thread = 0;
    tap_ok(collect_until(&total, WRAPPED * 9 / 10), "garbage is finalized");
    tap_int(on_main_thread, 0, "on another thread");
    tap_int(finalized[0], 0, "but not what a reference keeps");
    MUST(foster_shutdown(-1));
    int wrong = 0;
    for (int i = 0; i < WRAPPED; i++) {
        wrong += finalized[i] != 1;
    }
    tap_int(wrong, 0, "after the shutdown, each was finalized once");
}

static void hear(foster_status status MAYBE_UNUSED, const char *message, void *data MAYBE_UNUSED) {
    complaints += strstr(message, "in a finalizer") != NULL && strstr(message, "car") != NULL;
}

int main(void) {
    main_thread = pthread_self();
    MUST(foster_init(NULL));
    tags();
    finalizing();

    MUST(foster_init(NULL));
    MUST(foster_set_failure_hook(hear, NULL));
    MUST(foster_eval("(import (foster gc))"
                     "(do ((i 0 (+ i 1))) ((= i 20)) (add-finalizer! (vector i) car))",
                     NULL));
    tap_ok(collect_until(&complaints, 10), "in a new world, failing finalizers are each reported");
    MUST(foster_shutdown(-1));
    for (int i = 0; i < MOST_TRIES && statistics().live_threads > 1; i++) {
        nap();
    }
    tap_int((intmax_t)statistics().live_threads, 1, "the finalizer thread ends with Foster");
    return tap_done();
}

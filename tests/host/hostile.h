/* What the tests of hostile hosts share: a running Foster under constant collection, and callbacks
 * whose every result can be checked. Include it first. */
#ifndef TESTS_HOST_HOSTILE_H
#define TESTS_HOST_HOSTILE_H

#include "tests/threads/scenario.h"

#include <foster/foster.h>

/* A function, so that the message is fetched after the call. */
static inline void require_success(foster_status status, const char *file, int line) {
    require(status == FOSTER_OK, foster_last_message(), file, line);
}

#define SUCCEEDS(call) require_success(call, __FILE__, __LINE__)

typedef long long_function(long);

/* Each builds a list, and gives twice its argument. The second calls `in_host` in between. */
static long_function *twice, *twice_around;
static long_function *raises;

/* What Scheme's `in-host` does on this thread. */
static _Thread_local long_function *host_action;
static _Thread_local int failures_heard;

static inline long in_host(long argument) {
    return host_action != NULL ? host_action(argument) : argument;
}

static inline void hear_failure(foster_status status, const char *message, void *data) {
    (void)status;
    (void)message;
    (void)data;
    failures_heard++;
}

static inline long_function *callback_of(const char *expression) {
    foster_fn made = NULL;
    SUCCEEDS(foster_function(expression, "long(long)", &made));
    return (long_function *)made;
}

static inline void start_foster(const foster_options *options) {
    SUCCEEDS(foster_set_failure_hook(hear_failure, NULL));
    SUCCEEDS(foster_init(options));
    SUCCEEDS(foster_register_function("in_host", (foster_fn)in_host));
    SUCCEEDS(foster_eval("(import (foster ffi) (foster gc))"
                         "(define in-host (c-function \"long in_host(long)\"))"
                         "(define (twice x between)"
                         "  (let ((items (map list (make-list 50 x))))"
                         "    (between x)"
                         "    (/ (apply + (map car items)) 25)))",
                         NULL));
    twice = callback_of("(lambda (x) (twice x values))");
    twice_around = callback_of("(lambda (x) (guard (e ((string? e) -1)) (twice x in-host)))");
    raises = callback_of("(lambda (x) (raise \"expected\"))");
}

static inline void works(void) {
    for (long i = 1; i <= 20; i++) {
        const long doubled = twice(i);
        SUCCEEDS(foster_last_status());
        REQUIRE(doubled == 2 * i);
    }
}

/* The failure is this call's own: it is reported, and waits for no foreign call. */
static inline void fails_alone(void) {
    const int heard = failures_heard;
    REQUIRE(raises(1) == 0 && foster_last_status() == FOSTER_RAISED && failures_heard == heard + 1);
}

static inline uint64_t collections(void) {
    foster_threads_statistics now = {.size = sizeof now};
    REQUIRE(foster_threads_get_statistics(&now) == FOSTER_OK);
    return now.collections;
}

static inline void await_collection(void) {
    for (const uint64_t goal = collections() + 2; collections() < goal;) {
        nap(1);
    }
}

static atomic_bool collector_dismissed;

/* It goes on through shutdowns. */
static inline void keep_collecting(void) {
    while (!collector_dismissed) {
        foster_eval("(import (foster gc)) (collect-garbage)", NULL);
        nap(1);
    }
}

static team collector;

static inline void start_collecting(const foster_options *options) {
    start_foster(options);
    start(&collector, 1, keep_collecting);
}

static inline void stop_collecting(void) {
    collector_dismissed = true;
    join(&collector);
}

static void (*const *chosen_situation)(void);

static inline void run_chosen(void) {
    start_collecting(NULL);
    (*chosen_situation)();
    works();
    stop_collecting();
    SUCCEEDS(foster_shutdown(30000));
}

/* Tries a situation in a process of its own, where Foster must work and shut down afterwards. */
static inline void survives_unless(bool skip, const char *reason, const char *text,
                                   void (*situation)(void)) {
    chosen_situation = &situation;
    claim_unless(skip, reason, text, run_chosen);
    chosen_situation = NULL;
}

static inline void survives(const char *text, void (*situation)(void)) {
    survives_unless(false, "", text, situation);
}

#endif

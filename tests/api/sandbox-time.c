/* Every call into a sandbox has a deadline, and the sandbox's threads end with it. */
#include "tests/api/sandbox.h"

#include <foster/threads-inline.h>

enum { TIMEOUT_MS = 30, WARM_UP = 3000 };

static const char spinner[] = "(lambda (n) (let spin () (if (> n 0) (spin) 7)))";

/* Gives the value of one form. The host's own eval compiles it, with no deadline, but on a busy
 * machine even the short run that follows may pass one. */
static foster_ref patiently(foster_ref box, const char *form) {
    char script[512];
    snprintf(script, sizeof script, "(eval '%s box)", form);
    MUST(foster_define(FOSTER_GLOBAL, "box", box));
    foster_ref result;
    foster_status status;
    do {
        status = foster_eval(script, &result);
    } while (status == FOSTER_TIMED_OUT);
    MUST(status);
    return result;
}

static void timed_out(foster_status status, int64_t start, const char *claim) {
    has_status(status, FOSTER_TIMED_OUT, claim);
    tap_ok(foster_clock() - start >= TIMEOUT_MS * INT64_C(1000000), "and not before its time");
}

static foster_status wait_for_ever(const foster_ref *args MAYBE_UNUSED, size_t count MAYBE_UNUSED,
                                   foster_ref *result MAYBE_UNUSED, void *data MAYBE_UNUSED) {
    return foster_eval("(do () (#f))", NULL);
}

static void ways_in(void) {
    const foster_ref box = sandbox_with(NULL, 0, TIMEOUT_MS);
    int64_t start = foster_clock();
    timed_out(run_in(box, "(do () (#f))"), start, "an evaluation times out");
    has_status(run_in(box, "(let again () (guard (e (#t (again)))"
                           "  (dynamic-wind values (lambda () (do () (#f))) values)))"),
               FOSTER_TIMED_OUT, "whatever handlers it has");

    const foster_ref spin = patiently(box, spinner), zero = value_of("0"), one = value_of("1");
    for (int i = 0; i < WARM_UP; i++) {
        foster_call(spin, &zero, 1, NULL);
    }
    start = foster_clock();
    timed_out(foster_call(spin, &one, 1, NULL), start, "so does a call, after many short ones");

    foster_fn code;
    MUST(foster_callback(spin, "int(int)", NULL, &code));
    int (*const callback)(int) = (int (*)(int))code;
    for (int i = 0; i < WARM_UP; i++) {
        callback(0);
    }
    start = foster_clock();
    tap_ok(callback(1) == 0, "a callback gives its fallback");
    timed_out(foster_last_status(), start, "having timed out");

    MUST(foster_define(FOSTER_GLOBAL, "spin", spin));
    evaluates_to("(import (only (foster control) error-object-kind))"
                 "(do ((i 0 (+ i 1))) ((= i 3000)) (guard (e (#t #f)) (spin 0)))"
                 "(guard (e (#t (error-object-kind e))) (spin 1))",
                 "timed-out", "the host's Scheme code gets an error that it can catch");

    MUST(foster_define_procedure(box, "wait", 0, 0, wait_for_ever, NULL));
    has_status(run_in(box, "(wait)"), FOSTER_TIMED_OUT, "what a host procedure runs is included");
    MUST(foster_define(box, "host-spin", value_of("(lambda () (do () (#f)))")));
    foster_ref handed_back;
    MUST(foster_lookup(box, "host-spin", &handed_back));
    has_status(foster_call(handed_back, NULL, 0, NULL), FOSTER_TIMED_OUT,
               "as is the host's own procedure, when the sandbox hands it back");
    has_status(foster_eval("(import (srfi 18)) (thread-sleep! 0.06)", NULL), FOSTER_OK,
               "afterwards the thread has no deadline");
}

static atomic_int entered, left;

static foster_status count(const foster_ref *args MAYBE_UNUSED, size_t number MAYBE_UNUSED,
                           foster_ref *result MAYBE_UNUSED, void *counter) {
    ++*(atomic_int *)counter;
    return FOSTER_OK;
}

static void await(const atomic_int *counter, int wanted) {
    while (*counter < wanted) {
        nap();
    }
}

static foster_ref sandbox_with_threads(long timeout_ms) {
    const foster_ref box = sandbox_with("(scheme base) (foster threads)", 0, timeout_ms);
    entered = left = 0;
    MUST(foster_define_procedure(box, "entered", 0, 0, count, &entered));
    MUST(foster_define_procedure(box, "left", 0, 0, count, &left));
    return box;
}

static void threads(void) {
    foster_ref box = sandbox_with_threads(NO_TIMEOUT), copy;
    MUST(run_in(box, "(define (start body) (spawn-thread (lambda ()"
                     "  (dynamic-wind values (lambda () (entered) (body)) left))))"
                     "(start (lambda () (thread-sleep! 1000)))"
                     "(start (lambda () (start (lambda () (do () (#f)))) (thread-sleep! 1000)))"));
    await(&entered, 3);
    MUST(foster_retain(box, &copy));
    MUST(foster_release(box));
    gives_in(copy, "(length (all-threads))", "3", "its threads run while a reference owns it");
    const foster_ref start = value_in(copy, "(lambda () (thread-join! (start values)))");
    MUST(foster_release(copy));
    await(&left, 3);
    tap_ok(left == 3, "and end, through their winds, when the last is released");
    fails_with(foster_call(start, NULL, 0, NULL), FOSTER_RAISED, "terminated",
               "it can then start no more");

    box = sandbox_with_threads(TIMEOUT_MS);
    while (entered == 0) {
        run_in(box, "(spawn-thread (lambda () (dynamic-wind values"
                    "  (lambda () (entered) (do () (#f))) left)))");
        nap();
    }
    await(&left, 1);
    tap_ok(left > 0, "a thread ends at the deadline of the call that started it");
}

static void restarts(void) {
    const foster_ref box = sandbox_with_threads(TIMEOUT_MS);
    while (left == 0) {
        run_in(box, "(dynamic-wind values (lambda () (do () (#f)))"
                    "  (lambda () (guard (e (#t (left))) (spawn-thread entered) (left))))");
    }
    tap_int(entered, 0, "a cleanup after the deadline cannot start another");
}

/* Its pairs take longer to measure than a call is allowed. */
static void slow_to_measure(void) {
    const foster_ref box = sandbox_with(NULL, 12 * (size_t)MIB, 2);
    const foster_ref step =
        patiently(box, "(let ((all '()) (count 0))"
                       "  (lambda () (make-vector 2000)"
                       "    (when (< count 500) (set! all (cons (make-list 1000) all)))"
                       "    (set! count (+ count 1))))");
    int steps = 0;
    for (int tries = 0; tries < 20000 && steps < 1500; tries++) {
        steps += foster_call(step, NULL, 0, NULL) == FOSTER_OK;
    }
    tap_int(steps, 1500, "a sandbox that is slow to measure can still allocate");
    MUST(foster_release(step));
    MUST(foster_release(box));
}

static atomic_int is_released;

static foster_status await_release(const foster_ref *args MAYBE_UNUSED, size_t number MAYBE_UNUSED,
                                   foster_ref *result MAYBE_UNUSED, void *data MAYBE_UNUSED) {
    entered++;
    await(&is_released, 1);
    return FOSTER_OK;
}

static void *call_and_read(void *procedure) {
    foster_ref result;
    int64_t number = 0;
    if (foster_call(*(foster_ref *)procedure, NULL, 0, &result) == FOSTER_OK) {
        foster_to_integer(result, &number);
    }
    return number == 42 ? procedure : NULL;
}

static void release_under_a_call(void) {
    const foster_ref box = sandbox_with_threads(NO_TIMEOUT);
    MUST(foster_define_procedure(box, "await-release", 0, 0, await_release, NULL));
    foster_ref procedure = value_in(box, "(define answer 0) (set! answer 42)"
                                         "(lambda () (await-release) answer)");
    const pthread_t caller = start_thread(call_and_read, &procedure);
    await(&entered, 1);
    MUST(foster_release(procedure));
    MUST(foster_release(box));
    is_released = 1;
    void *finished;
    pthread_join(caller, &finished);
    tap_ok(finished != NULL, "a call that is running as the sandbox is released finishes");
}

int main(void) {
    MUST(foster_set_failure_hook(ignore_failure, NULL));
    MUST(foster_init(NULL));
    ways_in();
    threads();
    restarts();
    slow_to_measure();
    release_under_a_call();
    MUST(foster_shutdown(-1));
    return tap_done();
}

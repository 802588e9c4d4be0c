/* A callback leaves nothing behind for the next one that takes its entry from the pool. After each
 * kind of callback, the pooled entry and activations must be, byte for byte, as a new one is. */
#include "runtime/vm/state/vm-thread.h"
#include "tests/api/check.h"

#include <string.h>

static const char prelude[] =
    "(import (foster threads) (foster control) (foster ffi) (foster gc))"
    "(define setting (make-parameter 0))"
    "(define (spin) (spin))"
    "(define (descend n) (if (= n 0) 0 (+ 1 (descend (- n 1)))))"
    "(define apply-in-c (c-function \"long apply_in_c(long (*)(long), long)\"))";

static const struct {
    const char *name, *body;
    foster_status status;
} cases[] = {
    {"returns at once", "x", FOSTER_OK},
    {"computes with flonums", "(exact (* 2.0 x))", FOSTER_OK},
    {"tail-calls a built-in procedure", "(call-with-values (lambda () x) +)", FOSTER_OK},
    {"grows its stack", "(descend 100000)", FOSTER_OK},
    {"captures a continuation", "(+ 1 (call/cc (lambda (k) (k x))))", FOSTER_OK},
    {"shifts", "(reset (+ 1 (shift k (k x))))", FOSTER_OK},
    {"catches an error", "(guard (e (#t x)) (car x))", FOSTER_OK},
    {"is called back in its turn", "(apply-in-c (lambda (y) y) x)", FOSTER_OK},
    {"has a callback fail under it", "(apply-in-c car x)", FOSTER_RAISED},
    {"fails under a binding", "(parameterize ((setting x)) (car x))", FOSTER_RAISED},
    {"fails without collection", "(without-collection (lambda () (car x)))", FOSTER_RAISED},
    {"exits past a cleanup", "(dynamic-wind list (lambda () (emergency-exit x)) list)",
     FOSTER_EXITED},
    {"runs out of time", "(with-deadline 0.001 (lambda () (dynamic-wind list spin list)))",
     FOSTER_TIMED_OUT},
    {"is called back under a handler and a binding",
     "(guard (e (#f x)) (parameterize ((setting x)) (apply-in-c (lambda (y) y) x)))", FOSTER_OK},
    {"is called back under a deadline",
     "(with-deadline 1000 (lambda () (apply-in-c (lambda (y) y) x)))", FOSTER_OK},
};

static long apply_in_c(long (*function)(long), long argument) {
    return function(argument);
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static bool is_unused(const activation *pooled, const activation_state *unused_state) {
    static const activation_run unused_run;
    return !pooled->is_modified && !pooled->floating &&
           same_bytes(&pooled->run, &unused_run, sizeof unused_run) &&
           same_bytes(&pooled->state, unused_state, sizeof *unused_state);
}

static bool pools_are_unused(const vm_thread *thread, const activation_state *unused_state) {
    bool unused = thread->spare_entries != NULL;
    for (const vm_entry *each = thread->spare_entries; each != NULL; each = each->next) {
        unused = unused && is_unused(&each->base, unused_state) && each->inhibitions == 0 &&
                 each->cx.condition == FALSE_VALUE && each->cx.parameters == NIL;
    }
    for (const activation *each = thread->spare_activations; each != NULL;
         each = each->next_spare) {
        unused = unused && is_unused(each, unused_state);
    }
    return unused;
}

static long (*callback_of(const char *body))(long) {
    char source[200];
    (void)snprintf(source, sizeof source, "(lambda (x) %s)", body);
    return (long (*)(long))function_of(source, "long(long)");
}

int main(void) {
    MUST(foster_init(NULL));
    MUST(foster_set_failure_hook(ignore_failure, NULL));
    MUST(foster_register_function("apply_in_c", (foster_fn)apply_in_c));
    const vm_thread *thread = foster_thread_current()->object;
    activation_state unused_state;
    memcpy(&unused_state, &thread->spare_entries->base.state, sizeof unused_state);
    MUST(foster_eval(prelude, NULL));

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        callback_of(cases[i].body)(1);
        const bool unused = pools_are_unused(thread, &unused_state);
        tap_int(foster_last_status(), cases[i].status, "a callback %s", cases[i].name);
        tap_ok(unused, "and leaves its entry as new");
    }
    long (*const fails)(long) = callback_of("(car x)");
    long (*const succeeds)(long) = callback_of("x");
    succeeds(fails(succeeds(1)));
    has_status(foster_last_status(), FOSTER_OK, "a callback's success replaces a failure's status");
    return tap_done();
}

/* Cleanups keep their share of the allowance when their thread is kept from running, as it is by a
 * busy machine or a long collection.
 *
 * The world's hook for requests stands in for those. A request is kept standing, so that each poll
 * reaches the hook, which sleeps where Scheme has told it to. Scheme tells it through a C variable,
 * since the time in a foreign call is the cleanup's own. */
#include "runtime/vm/state/vm-thread.h"
#include "tests/api/check.h"

/* A stall is longer than the whole allowance. */
enum { STALL_MS = 300, OWN_REQUEST = 1 << 30 };

static const char prelude[] =
    "(import (foster threads) (foster control) (foster ffi))"
    "(define stall-order ((c-function \"int *stall_order(void)\")))"
    "(define (stall-at-next-poll) (c-set! stall-order 1))"
    "(define (stall-when-cut-short) (c-set! stall-order 2))"
    "(define (spin) (let loop () (loop)))"
    "(define (stall-and-spin) (stall-at-next-poll) (spin))"
    "(define (count-down n) (if (> n 0) (count-down (- n 1))))"
    "(define ran '())"
    "(define (note what) (set! ran (cons what ran)))"
    "(define (last) (note 'last))"
    /* The thunks become cleanups, which run in the order given. */
    "(define (abort-through . thunks)"
    "  (set! ran '())"
    "  (guard (e (#t (reverse ran)))"
    "    (with-deadline 1000 (lambda ()"
    "      (let wind ((left (reverse thunks)))"
    "        (if (null? left)"
    "            (begin (pass-deadline) (spin))"
    "            (dynamic-wind list (lambda () (wind (cdr left))) (car left))))))))";

enum { NO_STALL, AT_NEXT_POLL, WHEN_CUT_SHORT };

static int order;
static bool (*serve_requests)(context *cx, uint32_t requests);

static int *stall_order(void) {
    return &order;
}

static void stall(void) {
    order = NO_STALL;
    for (const int64_t end = foster_clock() + STALL_MS * INT64_C(1000000); foster_clock() < end;) {
        nap();
    }
}

static bool serve_with_stalls(context *cx, uint32_t requests) {
    foster_thread_request(cx->thread, requests & OWN_REQUEST);
    if (order == AT_NEXT_POLL) {
        stall();
    }
    const bool goes_on = serve_requests(cx, requests & ~(uint32_t)OWN_REQUEST);
    if (!goes_on && order == WHEN_CUT_SHORT) {
        stall();
    }
    return goes_on;
}

static vm_thread *own_thread(void) {
    foster_thread *thread = NULL;
    MUST(foster_thread_adopt(&thread));
    return thread->object;
}

static foster_status take_hook(const foster_ref *args MAYBE_UNUSED, size_t count MAYBE_UNUSED,
                               foster_ref *result MAYBE_UNUSED, void *data MAYBE_UNUSED) {
    world *running = own_thread()->current->cx.world;
    serve_requests = running->serve_requests;
    running->serve_requests = serve_with_stalls;
    return FOSTER_OK;
}

/* A deadline that fell by the clock might fall before the winds are in place. */
static foster_status pass_deadline(const foster_ref *args MAYBE_UNUSED, size_t count MAYBE_UNUSED,
                                   foster_ref *result MAYBE_UNUSED, void *data MAYBE_UNUSED) {
    modify(own_thread()->current->current)->deadline.time = foster_clock();
    foster_thread_request(own_thread()->record, REQUEST_ALARM | OWN_REQUEST);
    return FOSTER_OK;
}

static foster_status call_late(const foster_ref *args, size_t count MAYBE_UNUSED,
                               foster_ref *result, void *data MAYBE_UNUSED) {
    stall();
    return foster_call(args[0], NULL, 0, result);
}

int main(void) {
    MUST(foster_init(NULL));
    MUST(foster_set_failure_hook(ignore_failure, NULL));
    MUST(foster_register_function("stall_order", (foster_fn)stall_order));
    MUST(foster_define_procedure(FOSTER_GLOBAL, "take-hook", 0, 0, take_hook, NULL));
    MUST(foster_define_procedure(FOSTER_GLOBAL, "pass-deadline", 0, 0, pass_deadline, NULL));
    MUST(foster_define_procedure(FOSTER_GLOBAL, "call-late", 1, 1, call_late, NULL));
    MUST(foster_eval(prelude, NULL));
    MUST(foster_eval("(take-hook)", NULL));
    evaluates_to("(abort-through spin spin spin last)", "(last)",
                 "cleanups that never return leave time for the next");
    evaluates_to("(abort-through (lambda () (stall-when-cut-short) (spin)) last)", "(last)",
                 "a stall between two cleanups takes nothing from the second");
    evaluates_to("(abort-through stall-and-spin stall-and-spin last)", "(last)",
                 "nor do stalls in cleanups that never return");
    evaluates_to("(abort-through stall-and-spin"
                 "               (lambda () (stall-at-next-poll) (count-down 10) (note 'stalled))"
                 "               last)",
                 "(stalled last)", "a short cleanup that stalls for all of its turn still ends");
    fails_with(foster_eval("(dynamic-wind list (lambda () (pass-deadline) (let body () (body)))\n"
                           "              (lambda () (let after () (after))))",
                           NULL),
               FOSTER_TIMED_OUT, ":1:",
               "the failure is placed where the deadline fell, though a cleanup was cut short");
    MUST(foster_threads_set_stress(0)); /* its collections would start a turn again */
    evaluates_to("(define (overrun) (call-late list) (count-down 10) (note 'in))"
                 "(abort-through"
                 "  (lambda () (with-deadline 1000 overrun) (count-down 10) (note 'out)))",
                 "(in out)", "a turn that was extended in a nested activation goes on outside it");
    evaluates_to("(define (slow-call) (note 'called) (call-late spin))"
                 "(<= 1 (length (apply abort-through (make-list 40 slow-call))) 2)",
                 "#t", "the time before a foreign call calls back is not given back");
    evaluates_to("(define (stalling) (note 'stall) (stall-at-next-poll) (count-down 1) (stalling))"
                 "(<= 1 (length (apply abort-through (make-list 40 stalling))) 8)",
                 "#t", "delays are given back only up to a limit");
    return tap_done();
}

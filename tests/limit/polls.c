/* A primitive polls in each slice of each pass over its data, and gives up when a poll fails.
 *
 * No clock is read. A request is kept standing, so that every poll reaches the world's hook, where
 * this test counts it or makes it fail. */
#include "runtime/vm/state/vm-thread.h"
#include "tests/api/check.h"

enum { SLICES = 32, ELEMENTS = SLICES * 16384, OWN_REQUEST = 1 << 30, FAILURES_TRIED = 3 };

/* Each of these has ELEMENTS elements. */
static const char data[] = "(import (srfi 133) (srfi 152))"
                           "(define n (* 32 16384))"
                           "(define s (make-string n #\\a)) (define s2 (string-copy s))"
                           "(define greek (make-string n #\\x3bb))"
                           "(define quotes (string-append \"A\\x3a3;\" (make-string n #\\')))"
                           "(define zeroes (make-string n #\\0))"
                           "(define digits (make-string n #\\7))"
                           "(define exponent (string-append \"1e\" zeroes))"
                           "(define name (string->symbol s))"
                           "(define v (make-vector n #\\a)) (define v2 (vector-copy v))"
                           "(define b (make-bytevector n 97)) (define b2 (bytevector-copy b))"
                           "(define l (make-list n #\\a)) (define l2 (list-copy l))"
                           "(define pairs (make-list n '(1 . 2)))"
                           "(define circle (let ((l (list 1))) (set-cdr! l l) l))"
                           "(define (written write x) (write x (open-output-string)))";

static const struct {
    const char *expression;
    int passes;
} cases[] = {
    {"(make-string n)", 1},
    {"(string-copy s)", 1},
    {"(substring s 0 n)", 1},
    {"(string-append s s)", 2},
    {"(string-copy! s2 0 s)", 1},
    {"(string-fill! s2 #\\a)", 1},
    {"(string->list s)", 1},
    {"(list->string l)", 2},
    {"(string-concatenate l)", 5},
    {"(string=? s s2)", 1},
    {"(string<? s s2)", 1},
    {"(string>? s s2)", 1},
    {"(string<=? s s2 s)", 2},
    {"(string>=? s s2 s)", 2},
    {"(string-ci=? s s2)", 5},
    {"(string-ci<? greek greek)", 3},
    {"(string-upcase s)", 2},
    {"(string-foldcase greek)", 1},
    {"(string-downcase quotes)", 2},
    {"(string-prefix? s s2)", 1},
    {"(string-suffix? s s2)", 1},
    {"(string-prefix-length s s2)", 1},
    {"(string-suffix-length s s2)", 1},
    {"(string-contains s s2)", 2},
    {"(string-contains-right s s2)", 2},
    {"(string->utf8 s)", 2},
    {"(utf8->string b)", 2},
    {"(string->vector s)", 1},
    {"(vector->string v)", 1},
    {"(string->number zeroes)", 1},
    {"(string->number exponent)", 1},
    {"(string->number digits 8)", 2},
    {"(get-environment-variable s)", 2},
    {"(make-vector n #f)", 1},
    {"(vector-copy v)", 1},
    {"(vector-copy! v2 0 v)", 1},
    {"(vector-copy! v2 1 v2 0 (- n 1))", 1},
    {"(vector-append v v)", 2},
    {"(vector-fill! v2 #\\a)", 1},
    {"(vector->list v)", 1},
    {"(list->vector l)", 2},
    {"(reverse-list->vector l)", 2},
    {"(make-bytevector n)", 1},
    {"(make-bytevector n 1)", 2},
    {"(bytevector-copy b)", 1},
    {"(bytevector-copy! b2 0 b)", 1},
    {"(bytevector-append b b)", 4},
    {"(make-list n)", 1},
    {"(list? l)", 1},
    {"(length l)", 1},
    {"(append l '())", 1},
    {"(reverse l)", 1},
    {"(list-copy l)", 1},
    {"(list-ref circle n)", 1},
    {"(memv 0 l)", 1},
    {"(assv 0 pairs)", 1},
    {"(member s (list s2))", 1},
    {"(assoc b (list (cons b2 0)))", 1},
    {"(equal? s s2)", 1},
    {"(equal? b b2)", 1},
    {"(equal? v v2)", 1},
    {"(equal? l l2)", 1},
    {"(written display s)", 1},
    {"(written write name)", 2},
    {"(written write-shared v)", 2},
};

/* A primitive that is called with ELEMENTS of one argument, with its passes over them. */
static const struct {
    const char *procedure, *argument;
    int passes;
} applications[] = {{"list", "0", 1},
                    {"vector", "0", 1},
                    {"values", "0", 1},
                    {"bytevector", "0", 1},
                    {"string", "#\\a", 1},
                    {"append", "'()", 1},
                    {"string-append", "\"\"", 3},
                    {"vector-append", "#()", 2},
                    {"bytevector-append", "#u8()", 2},
                    {"boolean=?", "#t", 1},
                    {"symbol=?", "'a", 1},
                    {"char<?", "#\\a", 1},
                    {"char-ci=?", "#\\a", 1},
                    {"string<?", "\"\"", 1},
                    {"+", "0", 1},
                    {"<", "0", 1},
                    {"=", "+nan.0", 1},
                    {"max", "0", 1},
                    {"gcd", "0", 1},
                    {"(lambda all all)", "0", 1}};

static bool (*serve_requests)(context *cx, uint32_t requests);
static bool watching;
static long polls, failing_poll;

static bool serve_and_count(context *cx, uint32_t requests) {
    if ((requests & OWN_REQUEST) != 0 && watching) {
        if (++polls == failing_poll) {
            watching = false;
            cx->condition = TRUE_VALUE;
            return false;
        }
        foster_thread_request(cx->thread, OWN_REQUEST);
    }
    return requests == OWN_REQUEST || serve_requests(cx, requests & ~(uint32_t)OWN_REQUEST);
}

static foster_thread *own_thread;

/* Scheme calls this, since only a thread that is in a call is sure to know the world. */
static foster_status take_hook(const foster_ref *args MAYBE_UNUSED, size_t count MAYBE_UNUSED,
                               foster_ref *result MAYBE_UNUSED, void *unused MAYBE_UNUSED) {
    MUST(foster_thread_adopt(&own_thread));
    world *running = ((vm_thread *)own_thread->object)->current->cx.world;
    serve_requests = running->serve_requests;
    running->serve_requests = serve_and_count;
    return FOSTER_OK;
}

typedef struct {
    foster_ref procedure;
    const foster_ref *args;
    size_t count;
} call;

/* `failing` is the poll that is to fail, or zero. */
static foster_status watch(call what, long failing) {
    polls = 0;
    failing_poll = failing;
    watching = true;
    foster_thread_request(own_thread, OWN_REQUEST);
    const foster_status status = foster_call(what.procedure, what.args, what.count, NULL);
    watching = false;
    return status;
}

static long count_polls(call what) {
    MUST(watch(what, 0));
    return polls;
}

/* `others` are the polls that it takes to make such a call. */
static void check(const char *claim, call what, int passes, long others) {
    const long own = count_polls(what) - others;
    int obeyed = 0;
    for (int i = 1; i <= FAILURES_TRIED; i++) {
        obeyed += watch(what, others + own * i / (FAILURES_TRIED + 1)) == FOSTER_RAISED;
    }
    if (!tap_ok(own >= (long)passes * (SLICES - 2) && obeyed == FAILURES_TRIED, "%s", claim)) {
        tap_note("%ld polls in %d passes, and it obeyed %d that failed", own, passes, obeyed);
    }
}

static call evaluation_of(const char *expression) {
    char source[256];
    snprintf(source, sizeof source, "(lambda () %s)", expression);
    return (call){value_of(source), NULL, 0};
}

static call application_of(const char *procedure, const char *argument) {
    static foster_ref args[ELEMENTS];
    args[0] = value_of(argument);
    for (size_t i = 1; i < ELEMENTS; i++) {
        args[i] = args[0];
    }
    return (call){value_of(procedure), args, ELEMENTS};
}

/* The arguments are all in place before car is found to take only one. Putting that into words
 * polls too, but as often for half as many. */
static long count_polls_of_passing(void) {
    call refused = application_of("car", "0");
    watch(refused, 0);
    const long for_all = polls;
    refused.count /= 2;
    watch(refused, 0);
    return 2 * (for_all - polls);
}

int main(void) {
    MUST(foster_init(NULL));
    MUST(foster_eval(data, NULL));
    MUST(foster_define_procedure(FOSTER_GLOBAL, "take-hook", 0, 0, take_hook, NULL));
    MUST(foster_eval("(take-hook)", NULL));
    const long calling = count_polls(evaluation_of("0"));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        check(cases[i].expression, evaluation_of(cases[i].expression), cases[i].passes, calling);
    }
    const long applying = calling + count_polls_of_passing();
    for (size_t i = 0; i < COUNT_OF(applications); i++) {
        check(applications[i].procedure,
              application_of(applications[i].procedure, applications[i].argument),
              applications[i].passes, applying);
    }
    return tap_done();
}

/* A sandbox keeps no more than its limit, however it hoards, and may make any amount of garbage. */
#include "tests/api/sandbox.h"

enum { LIMIT = MIB, HEADROOM = 640 * KIB };

static const char with_tables[] =
    "(scheme base) (scheme eval) (scheme write) (srfi 69) (foster threads)";

static void within_limit(foster_ref box, const char *claim) {
    const size_t kept = memory_of(box);
    if (!tap_ok(kept <= LIMIT + HEADROOM, "%s", claim)) {
        tap_note("it keeps %zu bytes", kept);
    }
}

#define FOR_EVER(step) "(define all '()) (do ((i 0 (+ i 1))) (#f) " step ")"
#define HOARD(item) FOR_EVER("(set! all (cons " item " all))")

static void hoards(void) {
    static const char *const scripts[] = {
        HOARD("i"),
        HOARD("(make-bytevector 100000)"),
        HOARD("(make-bytevector 2050)"),
        HOARD("(string->symbol (number->string i))"),
        HOARD("(eval `(lambda () ,i))"),
        HOARD("(call/cc values)"),
        FOR_EVER("(eval `(define ,(string->symbol (number->string i 36)) 0))"),
        FOR_EVER("(write-string \"some text\" (begin (if (null? all) (set! all "
                 "(open-output-string))) all))"),
        "(let loop ((all '())) (loop (cons 1 all)))",
        "(let ((t (make-hash-table))) (do ((i 0 (+ i 1))) (#f) (hash-table-set! t i i)))",
        "(define l (make-thread-local '()))" FOR_EVER(
            "(thread-local-set! l (cons 1 (thread-local-ref l)))"),
        "(write (do ((i 0 (+ i 1)) (x '() (list x))) ((= i 40000) x)) (open-output-string))",
        "(write-shared (do ((i 0 (+ i 1)) (x '() (list x))) ((= i 40000) x)) (open-output-string))",
        "(make-list 10000000)",
        "(make-vector 100000000)",
        "(let loop ((s \"ab\")) (loop (string-append s s)))",
        "(let loop ((n 3)) (loop (* n n)))",
        "(define-syntax m (syntax-rules () ((_ x ...) (m x ... x ...)))) (m 1)",
    };
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        const foster_ref box = sandbox_with(with_tables, LIMIT, NO_TIMEOUT);
        fails_with(run_in(box, scripts[i]), FOSTER_OUT_OF_MEMORY, "the sandbox's limit",
                   scripts[i]);
        within_limit(box, "and keeps no more than its limit");
        MUST(foster_release(box));
    }
}

static void recovers(void) {
    const foster_ref box = sandbox_with(NULL, LIMIT, NO_TIMEOUT);
    MUST(run_in(box, "(define all '()) (define (hoard) (set! all (cons 1 all)) (hoard))"));
    gives_in(box, "(guard (e (#t (error-object-message e))) (hoard))",
             "\"out of memory: the sandbox's limit was reached\"", "it can catch the failure");
    tap_ok(memory_of(box) > LIMIT - LIMIT / 8,
           "by when it has been given seven eighths of its limit");
    int failures = 0;
    for (int i = 0; i < 12; i++) {
        failures += run_in(box, "(hoard)") == FOSTER_OUT_OF_MEMORY;
    }
    tap_ok(failures == 12, "each further attempt fails too");
    within_limit(box, "and gains it little");
    gives_in(box, "(set! all '()) (length (make-list 10000))", "10000",
             "yet it can still be told to let go");
    tap_ok(memory_of(box) < LIMIT / 8, "which the host can see");
    fails_with(run_in(box, "(let deeper () (+ 1 (deeper)))"), FOSTER_STACK_OVERFLOW,
               "the sandbox's limit", "its stack counts too");
    fails_with(foster_eval("(make-bytevector 268000000)", NULL), FOSTER_OUT_OF_MEMORY,
               "the heap limit", "the host's own failure is not blamed on it afterwards");
    fails_with(
        run_in(box, "(guard (e (#t (string-set! (error-object-message e) 0 #\\x))) (hoard))"),
        FOSTER_RAISED, "string-set!", "the failure that all share cannot be changed");
    MUST(foster_release(box));
}

static void churns(void) {
    const foster_ref box = sandbox_with(NULL, LIMIT, NO_TIMEOUT);
    MUST(run_in(box, "(define half (make-bytevector 500000))"));
    has_status(run_in(box, "(do ((i 0 (+ i 1))) ((= i 1100)) (make-bytevector 100000))"), FOSTER_OK,
               "it may make 100 times its limit in large garbage");
    has_status(run_in(box, "(do ((i 0 (+ i 1))) ((= i 100)) (reverse (make-list 5000 i)))"),
               FOSTER_OK, "or in lists");
    const foster_ref maker = value_in(box, "(lambda () (let ((v (make-bytevector 100000)))"
                                           "             (lambda () (make-bytevector 9000) v)))");
    foster_status status = FOSTER_OK;
    for (int i = 0; i < 30 && status == FOSTER_OK; i++) {
        foster_ref procedure;
        status = foster_call(maker, NULL, 0, &procedure);
        status = status == FOSTER_OK ? foster_call(procedure, NULL, 0, NULL) : status;
        foster_release(procedure);
    }
    has_status(status, FOSTER_OK, "or in procedures that the host has called and released");
    MUST(foster_release(maker));
    MUST(foster_release(box));
}

static foster_status fresh_text(const foster_ref *args MAYBE_UNUSED, size_t count MAYBE_UNUSED,
                                foster_ref *result, void *data MAYBE_UNUSED) {
    static const char zeroes[64 * KIB];
    return foster_from_bytevector(zeroes, sizeof zeroes, result);
}

/* Calls the procedure with a new value each time, until that fails. */
static foster_status feed(foster_ref procedure) {
    foster_status status = FOSTER_OK;
    for (int i = 0; i < 100 && status == FOSTER_OK; i++) {
        foster_ref text;
        MUST(fresh_text(NULL, 0, &text, NULL));
        status = foster_call(procedure, &text, 1, NULL);
        foster_release(text);
    }
    return status;
}

static void hoards_out_of_sight(void) {
    const char *keeper = "(let ((all (make-vector 1000)) (n 0))"
                         "  (lambda (x) (vector-set! all n x) (set! n (+ n 1))))";
    has_status(feed(value_in(sandbox_with(NULL, LIMIT, NO_TIMEOUT), keeper)), FOSTER_OUT_OF_MEMORY,
               "what the host passes in counts, though the sandbox allocates nothing");
    has_status(feed(value_in(sandbox_with(NULL, LIMIT, NO_TIMEOUT), "(lambda (x) 0)")), FOSTER_OK,
               "but only if it is kept");

    foster_ref box = sandbox_with(NULL, LIMIT, NO_TIMEOUT);
    MUST(foster_define_procedure(box, "fresh", 0, 0, fresh_text, NULL));
    has_status(run_in(box, "(define all (make-vector 100))"
                           "(do ((i 0 (+ i 1))) ((= i 100)) (vector-set! all i (fresh)))"),
               FOSTER_OUT_OF_MEMORY, "so does what a host procedure returns");

    box = sandbox_with(NULL, LIMIT, NO_TIMEOUT);
    foster_ref list;
    MUST(foster_from_list(&box, 1, &list));
    has_status(foster_call(value_in(box, "(lambda (l) (do () (#f) (set-cdr! l (cons 1 (cdr l)))))"),
                           &list, 1, NULL),
               FOSTER_OUT_OF_MEMORY, "and what it stores in an argument");

    box = sandbox_with(NULL, LIMIT, NO_TIMEOUT);
    foster_fn callback;
    const foster_ref hoarder =
        value_in(box, "(let ((all '())) (lambda () (set! all (cons (make-vector 1000) all)) 1))");
    MUST(foster_callback(hoarder, "int(void)", NULL, &callback));
    MUST(foster_release(hoarder));
    int calls = 0;
    while (calls < 2000 && ((int (*)(void))callback)() == 1) {
        calls++;
    }
    has_status(foster_last_status(), FOSTER_OUT_OF_MEMORY, "and what only a callback leads to");
    tap_ok(memory_of(box) > LIMIT / 2, "which the host is shown too");

    box = sandbox_with(NULL, LIMIT, NO_TIMEOUT);
    MUST(foster_define(
        FOSTER_GLOBAL, "hoarder",
        value_in(box, "(let ((all '())) (lambda () (set! all (cons (make-vector 1000) all))))")));
    has_status(foster_eval("(do ((i 0 (+ i 1))) ((= i 2000)) (hoarder))", NULL),
               FOSTER_OUT_OF_MEMORY, "and what only the host's Scheme code leads to");

    char *text;
    has_status(foster_to_text(value_in(sandbox_with(NULL, LIMIT, NO_TIMEOUT),
                                       "(do ((i 0 (+ i 1)) (x '() (cons x x))) ((= i 60) x))"),
                              &text),
               FOSTER_OUT_OF_MEMORY, "printing what it gave the host is within its limit too");
}

static foster_status call_back(const foster_ref *args, size_t count MAYBE_UNUSED,
                               foster_ref *result, void *depth) {
    ++*(int *)depth;
    return foster_call(args[0], NULL, 0, result);
}

static foster_status keep(const foster_ref *args, size_t count MAYBE_UNUSED,
                          foster_ref *result MAYBE_UNUSED, void *data MAYBE_UNUSED) {
    foster_ref kept;
    return foster_retain(args[0], &kept);
}

static void through_the_host(void) {
    foster_ref box = sandbox_with(NULL, LIMIT / 4, NO_TIMEOUT);
    int depth = 0;
    MUST(foster_define_procedure(box, "call-back", 1, 1, call_back, &depth));
    tap_ok(run_in(box, "(let again () (call-back again))") != FOSTER_OK && depth < 400,
           "calls that nest through a host procedure count");

    box = sandbox_with(NULL, LIMIT, NO_TIMEOUT);
    MUST(foster_define_procedure(box, "register", 1, 1, keep, NULL));
    has_status(run_in(box, "(do ((i 0 (+ i 1))) ((= i 100))"
                           "  (let ((b (make-bytevector 100000))) (register (lambda () b))))"),
               FOSTER_OUT_OF_MEMORY, "so do the procedures that it registers with the host");

    box = sandbox_with(NULL, LIMIT, NO_TIMEOUT);
    const foster_ref table = value_in(box, "(define slot (list 0)) slot");
    foster_status status = FOSTER_OK;
    for (int i = 0; i < 100 && status == FOSTER_OK; i++) {
        foster_ref item = value_of("(make-list 4000 0)"), rest, longer;
        MUST(foster_cdr(table, &rest));
        MUST(foster_cons(item, rest, &longer));
        status = foster_set_cdr(table, longer);
    }
    has_status(status, FOSTER_OUT_OF_MEMORY, "and what the host stores in its data");

    box = sandbox_with(NULL, LIMIT, NO_TIMEOUT);
    const foster_ref list = value_in(box, "(define all (make-list 45000 0)) all");
    char *text;
    has_status(foster_to_text(list, &text), FOSTER_OK, "the host can print all that it keeps");
    foster_free(text);

    foster_ref raised;
    run_in(box, "(do ((i 0 (+ i 1)) (x '() (cons x x))) ((= i 60) (raise x)))");
    MUST(foster_last_condition(&raised));
    MUST(foster_release(box));
    fails_with(foster_to_text(raised, &text), FOSTER_OUT_OF_MEMORY, "the sandbox's limit",
               "but not without end, even what it raised, after its release");
}

static void shares(void) {
    MUST(foster_eval("(define-library (atlas) (export map-data) (import (scheme base))"
                     "  (begin (define map-data (make-vector 500000 0))))",
                     NULL));
    const foster_ref box = sandbox_with("(scheme base) (atlas)", LIMIT, NO_TIMEOUT);
    const char *churn = "(do ((i 0 (+ i 1))) ((= i 30)) (make-bytevector 100000))";
    MUST(run_in(box, "(define borrowed map-data)"));
    has_status(run_in(box, churn), FOSTER_OK, "a library's data is not the sandbox's");
    const foster_ref gift = value_of("(make-vector 500000 0)");
    MUST(foster_define(box, "gift", gift));
    has_status(run_in(box, churn), FOSTER_OK, "nor is a value that the host has defined there");
    foster_ref bytes = value_of("(make-bytevector 4000000)");
    has_status(foster_call(value_in(box, "(lambda (b) (make-bytevector 600000)"
                                         "  (make-bytevector 600000) (bytevector-length b))"),
                           &bytes, 1, NULL),
               FOSTER_OK, "nor a bytevector that the host is holding");
    has_status(
        run_in(box,
               "(do ((i 0 (+ i 1))) ((= i 100)) (vector-set! gift i (make-bytevector 100000)))"),
        FOSTER_OUT_OF_MEMORY, "but what it adds to a gift is");
}

static void *hoard_again(void *box) {
    return run_in(*(foster_ref *)box, "(set! all '()) (hoard)") == FOSTER_OUT_OF_MEMORY ? box
                                                                                        : NULL;
}

static void neighbours(void) {
    foster_ref hoarder = sandbox_with(NULL, LIMIT, NO_TIMEOUT);
    const foster_ref worker = sandbox_with(NULL, LIMIT, NO_TIMEOUT);
    MUST(run_in(hoarder, "(define all '()) (define (hoard) (set! all (cons 1 all)) (hoard))"));
    const pthread_t threads[] = {start_thread(hoard_again, &hoarder),
                                 start_thread(hoard_again, &hoarder)};
    gives_in(worker, "(do ((i 0 (+ i 1)) (l '() (make-list 9000 i))) ((= i 50) (length l)))",
             "9000", "a sandbox works on while another is filled");
    for (size_t i = 0; i < 2; i++) {
        void *failed;
        pthread_join(threads[i], &failed);
        tap_ok(failed != NULL, "from two threads, which share its limit");
    }
    within_limit(hoarder, "and stay within it");

    const foster_ref box = sandbox_with(with_tables, LIMIT, NO_TIMEOUT);
    has_status(run_in(box, "(do () (#f) (spawn-thread (lambda () (thread-sleep! 1000))))"),
               FOSTER_OUT_OF_MEMORY, "its threads count against its limit");
    MUST(foster_release(box));
}

static void comes_back(void) {
    enum { LARGE = 24 * MIB };
    const size_t before = live_heap();
    const foster_ref box = sandbox_with(NULL, 0, NO_TIMEOUT);
    const foster_ref data = value_in(box, "(define all (make-vector 240))"
                                          "(do ((i 0 (+ i 1))) ((= i 240) (list 1 2))"
                                          "  (vector-set! all i (make-bytevector 104857)))");
    const foster_ref count = value_in(box, "(define (count) (vector-length all)) count");
    tap_ok(run_in(box, "(car (count))") == FOSTER_RAISED && memory_of(box) > LARGE,
           "a sandbox keeps 24 MiB, and a backtrace refers to its code");
    MUST(foster_define(FOSTER_GLOBAL, "count", count));
    MUST(foster_release(box));
    has_status(foster_call(count, NULL, 0, NULL), FOSTER_OK,
               "after its release, a procedure that the host has kept still works");
    MUST(foster_release(count));
    tap_ok(live_heap() < before + LARGE / 4, "once that is released too, the memory comes back");
    prints_as(data, "(1 2)", "data that it gave the host can still be read");
    fails_with(foster_eval("(count)", NULL), FOSTER_RAISED, "has been released",
               "but its code no longer runs");
}

static void many(void) {
    enum { COUNT = 10000 };
    static foster_ref boxes[COUNT];
    const size_t before = live_heap();
    for (size_t i = 0; i < COUNT; i++) {
        boxes[i] = sandbox_with(NULL, 0, NO_TIMEOUT);
    }
    tap_ok(live_heap() - before < (size_t)COUNT * 16 * KIB, "10,000 live at once, in 16 KiB each");
    gives_in(boxes[0], "(+ 1 2)", "3", "and work");
    for (size_t i = 0; i < COUNT; i++) {
        MUST(foster_release(boxes[i]));
    }
}

int main(void) {
    MUST(foster_set_failure_hook(ignore_failure, NULL));
    MUST(foster_init(
        &(foster_options){.size = sizeof(foster_options), .max_heap_size = 256 * (size_t)MIB}));
    comes_back();
    hoards();
    recovers();
    churns();
    hoards_out_of_sight();
    through_the_host();
    shares();
    neighbours();
    many();
    MUST(foster_shutdown(-1));
    return tap_done();
}

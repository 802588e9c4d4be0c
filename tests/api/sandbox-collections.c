/* A sandbox's registered comparators are its own, and its streams and coroutines keep its limits.
 */
#include "tests/api/sandbox.h"

static const char imports[] =
    "(scheme base) (scheme eval) (srfi 41) (srfi 125) (srfi 128) (srfi 158)";

#define ALL_EQUAL(predicate)                                    \
    "(comparator-register-default! (make-comparator " predicate \
    " (lambda (a b) #t) #f (lambda (x) 7)))"

static void registers(void) {
    const foster_ref a = sandbox_with(imports, 0, 0), b = sandbox_with(imports, 0, 0);
    const char *compare = "(=? default-comparator car cdr)";
    MUST(foster_eval("(import (srfi 128))" ALL_EQUAL("port?"), NULL));
    MUST(run_in(a, ALL_EQUAL("procedure?")));
    gives_in(
        a,
        "(list (default-hash car) (=? (make-default-comparator) car cdr)"
        "      (=? list-comparator (list car) (list cdr)) (=? pair-comparator (list car) (list "
        "cdr))"
        "      (=? vector-comparator (vector car) (vector cdr)) (comparator-if<=> car cdr 1 2 3)"
        "      (hash-table-ref (hash-table default-comparator car 'found) cdr)"
        "      (eval '(default-hash default-hash) (environment '(srfi 128))))",
        "(7 #t #t #t #t 2 found 7)", "a sandbox sees what it has registered");
    gives_in(b, compare, "#f", "another does not");
    evaluates_to(compare, "#f", "nor does the host");
    gives_in(b, "(default-hash (current-output-port))", "7", "a sandbox sees what the host has");
}

static void lets_go(void) {
    enum { LARGE = 8 * MIB };
    const size_t before = live_heap();
    const foster_ref box = sandbox_with(imports, 0, NO_TIMEOUT);
    MUST(run_in(
        box,
        "(let ((kept (make-vector 128)))"
        "  (do ((i 0 (+ i 1))) ((= i 128)) (vector-set! kept i (make-bytevector 65536)))" ALL_EQUAL(
            "(lambda (x) (eq? x kept))") ")"));
    tap_ok(memory_of(box) > LARGE, "what a sandbox registers counts toward its limit");
    tap_ok(run_in(box, "(car (default-hash car))") == FOSTER_RAISED &&
               foster_release(box) == FOSTER_OK && live_heap() < before + LARGE / 2,
           "and is freed with it, though a backtrace refers to its code");
}

/* Each of these would pass the limit if it kept what it has been through. */
static void stays_small(void) {
    const foster_ref box = sandbox_with(imports, MIB, NO_TIMEOUT);
    MUST(run_in(box, "(define (heavy) (stream-iterate (lambda (b) (make-bytevector 4096)) #u8()))"
                     "(define (from n) (stream-map (lambda (i b) i) (stream-from n) (heavy)))"));
    gives_in(box, "(stream-ref (stream-filter (lambda (n) (zero? (modulo n 600))) (from 0)) 3)",
             "1800", "stream-filter runs in bounded space");
    gives_in(box, "(stream-car (stream-drop 1000 (stream-append (stream 0) (from 1))))", "1000",
             "so does stream-drop");
    gives_in(box,
             "(stream-for-each values (stream-take 1000 (heavy)))"
             "(stream-length (stream-take 1000 (heavy)))",
             "1000", "and so do the consumers");
}

static void resumes(void) {
    const foster_ref box = sandbox_with(imports, 0, 0);
    MUST(run_in(box, "(define next (make-for-each-generator for-each '(1 2))) (next)"));
    gives_in(box, "(next)", "2", "a coroutine goes on in a later call from the host");
}

int main(void) {
    MUST(foster_set_failure_hook(ignore_failure, NULL));
    MUST(foster_init(NULL));
    registers();
    lets_go();
    stays_small();
    resumes();
    MUST(foster_shutdown(-1));
    return tap_done();
}

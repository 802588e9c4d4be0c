/* Any code can import the libraries that the host provides, and none can replace them. */
#include "tests/api/check.h"

enum { THREADS = 4, NAMES_EACH = 25 };

static foster_status constant(const foster_ref *args MAYBE_UNUSED, size_t count MAYBE_UNUSED,
                              foster_ref *result, void *data) {
    return foster_from_string(data, result);
}

static void export_constant(const char *name, const char *text) {
    foster_ref procedure;
    MUST(foster_from_procedure(0, 0, constant, (void *)text, NULL, &procedure));
    MUST(foster_export("(host api)", name, procedure));
    MUST(foster_release(procedure));
}

static void gives_in(foster_ref environment, const char *source, const char *wanted,
                     const char *claim) {
    foster_ref result;
    MUST(foster_eval_in(environment, NULL, source, &result));
    prints_as(result, wanted, claim);
}

static void importing(void) {
    fails_with(foster_eval("(import (host api))", NULL), FOSTER_RAISED, "not found",
               "there is no library before the first export");
    export_constant("greet", "hello");
    MUST(foster_export(" ( host  api ) ", "limit", value_of("10")));
    has_status(foster_eval("greet", NULL), FOSTER_RAISED, "an export is not a global");
    evaluates_to("(import (host api)) (list (greet) limit greet)",
                 "(\"hello\" 10 #<procedure greet>)", "FOSTER_GLOBAL imports it");
    evaluates_to("(define-library (user) (export twice (rename greet hi))"
                 "  (import (scheme base) (host api)) (begin (define (twice) (* 2 limit))))"
                 "(import (user)) (list (twice) (hi))",
                 "(20 \"hello\")", "so does a library");
    has_status(foster_run(write_file("program.scm", "(import (scheme base) (host api))"
                                                    "(unless (= limit 10) (error \"wrong\"))")),
               FOSTER_OK, "and a program");
    foster_ref box;
    MUST(foster_environment("(scheme base) (prefix (only (host api) limit) host:)", &box));
    gives_in(box, "host:limit", "10", "and a restricted environment");
    has_status(foster_eval_in(box, NULL, "(set! host:limit 0)", NULL), FOSTER_RAISED,
               "which cannot assign the variable");
    evaluates_to("(cond-expand ((library (host api)) 'found) (else 'missing))", "found",
                 "cond-expand finds it");

    MUST(foster_eval("(define (hot) (do ((i 0 (+ i 1)) (last #f (list (greet) limit)))"
                     "                  ((= i 3000) last)))"
                     "(hot)",
                     NULL));
    export_constant("greet", "again");
    MUST(foster_export("(host api)", "limit", value_of("11")));
    evaluates_to("(list (hot) (twice) (hi))", "((\"again\" 11) 22 \"again\")",
                 "importers see a new value, in hot code too");
    gives_in(box, "host:limit", "11", "as does the restricted environment");

    foster_ref defined;
    MUST(foster_define_procedure(box, "inner", 0, 0, constant, "inner"));
    MUST(foster_lookup(box, "inner", &defined));
    MUST(foster_export("(host api)", "outer", defined));
    evaluates_to("(import (host api)) (outer)", "\"inner\"", "a defined procedure can be exported");
}

static void refusals(void) {
    const foster_ref one = value_of("1");
    static const char *const bad_names[] = {"",        "host",        "()",    "(host",
                                            "(a) (b)", "(a -1)",      "(a/b)", "(host . api)",
                                            "(\"s\")", "#0=(a . #0#)"};
    for (size_t i = 0; i < sizeof bad_names / sizeof *bad_names; i++) {
        char claim[64];
        snprintf(claim, sizeof claim, "bad name %zu is refused", i);
        fails_with(foster_export(bad_names[i], "x", one), FOSTER_INVALID_ARGUMENT,
                   "foster_export: expected a library name", claim);
    }
    fails_with(foster_export(NULL, "x", one), FOSTER_INVALID_ARGUMENT, "`library` is NULL",
               "as is no library");
    fails_with(foster_export("(other)", NULL, one), FOSTER_INVALID_ARGUMENT, "`name` is NULL",
               "no name");
    fails_with(foster_export("(other)", "x", FOSTER_NONE), FOSTER_INVALID_ARGUMENT, "`object`",
               "and no value");
    has_status(foster_eval("(import (other))", NULL), FOSTER_RAISED, "which make no library");
    fails_with(foster_export("(scheme base)", "x", one), FOSTER_CONFLICT,
               "got the built-in (scheme base)", "a built-in library is refused");
    has_status(foster_export("(srfi 133)", "x", one), FOSTER_CONFLICT, "loaded or not");
    has_status(foster_export("(foster private primitives)", "x", one), FOSTER_CONFLICT,
               "private or not");
    fails_with(foster_export("(user)", "twice", one), FOSTER_CONFLICT, "defined in Scheme: (user)",
               "so is a library in Scheme");
    fails_with(foster_eval("(define-library (host api) (export limit) (import (scheme base))"
                           "  (begin (define limit 0)))",
                           NULL),
               FOSTER_RAISED, "cannot replace a library that the host provides: (host api)",
               "Scheme cannot redefine the host's library");
    evaluates_to("(twice)", "22", "and the refusals change nothing");
}

static void *export_many(void *data) {
    for (int i = 0; i < NAMES_EACH; i++) {
        char name[32];
        foster_ref one;
        snprintf(name, sizeof name, "n%d-%d", *(const int *)data, i);
        MUST(foster_from_integer(1, &one));
        MUST(foster_export("(host 2)", name, one));
    }
    return NULL;
}

static void racing(void) {
    pthread_t threads[THREADS];
    int numbers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        threads[i] = start_thread(export_many, &numbers[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    foster_ref box, found;
    MUST(foster_environment("(host 2)", &box));
    int present = 0;
    for (int i = 0; i < THREADS * NAMES_EACH; i++) {
        char name[32];
        snprintf(name, sizeof name, "n%d-%d", i / NAMES_EACH, i % NAMES_EACH);
        present += foster_lookup(box, name, &found) == FOSTER_OK;
    }
    tap_int(present, (intmax_t)THREADS * NAMES_EACH, "threads that race fill one library");
}

int main(void) {
    MUST(foster_init(NULL));
    importing();
    refusals();
    racing();
    MUST(foster_shutdown(-1));
    return tap_done();
}

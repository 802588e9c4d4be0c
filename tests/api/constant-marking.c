/* What depends on the collector stays right while light callbacks run beside constant marking. */
#include "tests/api/check.h"

#include <stdatomic.h>

enum { WORKERS = 2, ROUNDS = 10, LARGE_WORLD = 64 << 20 };

static const char definitions[] =
    "(import (srfi 1) (srfi 69) (foster gc) (foster image) (foster threads) (foster trace))"
    "(define ballast (make-list 50000 0))"
    "(define (check truth) (unless truth (error \"the claim is false\")))"
    "(define (collections) (cdr (assq 'collections (collector-statistics))))"
    "(define (eventually done?)"
    "  (let retry ((left 1000)) (check (> left 0)) (collect-garbage)"
    "    (unless (done?) (retry (- left 1)))))"
    "(define keys (vector-map list (make-vector 8 'key)))"
    "(define weak (make-weak-hash-table))"
    "(vector-for-each (lambda (key) (hash-table-set! weak key (list key))) keys)"
    "(define (name-of n) (string-append \"name-\" (number->string (modulo n 50))))"
    /* The light work: symbols that die and are made again, and weak entries that come and go. */
    "(define (work n)"
    "  (let ((key (vector-ref keys (modulo n 8))) (symbol (string->symbol (name-of n))))"
    "    (check (eq? (car (hash-table-ref weak key)) key))"
    "    (hash-table-set! weak key (list key))"
    "    (hash-table-set! weak (list n) n)"
    "    (check (eq? symbol (string->symbol (name-of n))))"
    "    (check (string=? (symbol->string symbol) (name-of n)))"
    "    n))";

static const struct {
    const char *claim, *source;
} scenarios[] = {
    {"a weak table loses its dead keys",
     "(let ((table (make-weak-hash-table)))"
     "  (do ((i 0 (+ i 1))) ((= i 200)) (hash-table-set! table (list i) i))"
     "  (eventually (lambda () (< (hash-table-size table) 20))))"},
    {"finalizers get their objects intact",
     "(let ((intact (make-atomic-box 0)))"
     "  (do ((i 0 (+ i 1))) ((= i 50))"
     "    (add-finalizer! (list (vector i))"
     "      (lambda (object)"
     "        (when (equal? object (list (vector i)))"
     "          (atomic-box-update! intact (lambda (n) (+ n 1)))))))"
     "  (eventually (lambda () (> (atomic-box-ref intact) 40))))"},
    {"no collection ends within without-collection",
     "(without-collection"
     "  (lambda ()"
     "    (let ((before (collections))) (thread-sleep! 0.002) (check (= before (collections))))))"},
    {"a hold sees every thread", "(check (> (length (map thread-state (all-threads))) 2))"},
    {"an image is saved", "(save-image image-path)"},
};

static long (*work)(long);
static foster_fn collect;
static atomic_bool finished;
static atomic_int workers_ready, wrong;

/* After a shutdown the callbacks give their fallback. */
static void *keep_working(void *unused) {
    for (long n = 1; !finished; n++) {
        wrong += work(n) != n && foster_last_status() == FOSTER_RAISED;
        workers_ready += n == 1;
    }
    return unused;
}

static void *keep_collecting(void *unused) {
    while (!finished) {
        collect();
    }
    return unused;
}

static void run_scenarios(void) {
    for (size_t i = 0; i < sizeof scenarios / sizeof scenarios[0]; i++) {
        foster_status status = FOSTER_OK;
        for (int round = 0; round < ROUNDS && status == FOSTER_OK; round++) {
            status = foster_eval(scenarios[i].source, NULL);
        }
        has_status(status, FOSTER_OK, scenarios[i].claim);
    }
}

#if IS_POSIX && !UNDER_TSAN
static void forks(void) {
    if (under_emulator("qemu")) {
        tap_skip("the child of a fork collects and calls back",
                 "qemu cannot follow a fork among threads");
        return;
    }
    int clean = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const pid_t child = fork();
        if (child == 0) {
            collect();
            _exit(work(7) == 7 ? EXIT_SUCCESS : EXIT_FAILURE);
        }
        clean += exits_cleanly(child);
    }
    tap_int(clean, ROUNDS, "the child of a fork collects and calls back");
}
#else
static void forks(void) {
    tap_skip("the child of a fork collects and calls back", "no thread can start after a fork");
}
#endif

static void define_image_path(void) {
    foster_ref path;
    MUST(foster_from_string(write_file("saved.image", ""), &path));
    MUST(foster_define(FOSTER_GLOBAL, "image-path", path));
}

/* What this thread last raised leads to the whole world. */
static void shutdown_frees_world(void) {
    MUST(foster_init(NULL));
    MUST(foster_eval("(define data (map (lambda (i) (make-vector 8000)) (make-list 2100 0)))",
                     NULL));
    foster_eval("(raise (lambda () data))", NULL);
    MUST(foster_shutdown(-1));
    limit_time(60);
    while (statistics().heap_in_use > LARGE_WORLD / 4) {
        nap();
    }
    tap_ok(true, "after the last shutdown the world is collected, unasked");
}

int main(void) {
    MUST(foster_init(NULL));
    MUST(foster_set_failure_hook(ignore_failure, NULL));
    MUST(foster_eval(definitions, NULL));
    define_image_path();
    work = (long (*)(long))function_of("work", "long(long)");
    collect = function_of("collect-garbage", "void(void)");

    pthread_t threads[WORKERS + 1];
    for (int i = 0; i <= WORKERS; i++) {
        threads[i] = start_thread(i < WORKERS ? keep_working : keep_collecting, NULL);
    }
    while (workers_ready < WORKERS) {
        nap();
    }
    run_scenarios();
    forks();
    has_status(foster_shutdown(-1), FOSTER_OK, "a shutdown ends the calls");
    finished = true;
    for (int i = 0; i <= WORKERS; i++) {
        pthread_join(threads[i], NULL);
    }
    tap_int(wrong, 0, "all the while, symbols stay unique and weak tables keep their live keys");

    shutdown_frees_world();
    return tap_done();
}

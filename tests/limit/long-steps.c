/* A GMP step that would take many seconds is left to a worker at its caller's deadline. Each
 * scenario has a process of its own, whose end stops the workers. */
#include "tests/api/check.h"

#include <dirent.h>
#include <stdatomic.h>

enum { PROMPT_SECONDS = 3, HUGE_WORKERS = 4, CALLERS = 12, MEGABYTE = 1 << 20 };

/* Random numbers of 2^26 bits, and so a product of the largest size. */
static const char operands[] =
    "(import (srfi 18) (srfi 27) (foster threads))"
    "(define (draw bits) (+ (* 2 (random-integer (expt 2 (- bits 2)))) 1))"
    "(define a (draw (expt 2 26))) (define b (draw (expt 2 26)))";

static const char *const steps[] = {
    "(number->string (- (expt 2 134000000) 1))",
    "(write a (open-output-string))",
    "(gcd a b)",
    "(lcm a b)",
    "(/ a b)",
    "(+ (/ a) (/ b))",
    /* These have other long steps to take after the one that is interrupted. */
    "(* (make-rectangular (/ a) (/ b)) (make-rectangular b a))",
    /* A thunk that waits to run must not hide the deadline. */
    ("(let ((me (current-thread))) (thread-start! (make-thread (lambda () (thread-sleep! .05)"
     " (thread-interrupt! me list)))) (gcd a b))"),
};

/* These take about a second, which is too little for a clock to tell. */
static const char *const shorter_steps[] = {
    "(* a b)", "(square a)", "(quotient a (+ (expt 2 30000000) 1))", "(exact-integer-sqrt a)",
    "(string->number (make-string 4000000 #\\7))"};

static const char *step;

static void require(bool holds, const char *claim) {
    if (!holds) {
        tap_note("not so: %s (%s)", claim, foster_last_message());
        fflush(stdout);
        _Exit(EXIT_FAILURE);
    }
}

static void start(size_t max_heap_size) {
    MUST(foster_init(
        &(foster_options){.size = sizeof(foster_options), .max_heap_size = max_heap_size}));
    MUST(foster_eval(operands, NULL));
}

/* The process ends as a failure unless the call is back promptly. */
static void time_out(const char *expression) {
    char source[512];
    snprintf(source, sizeof source, "(with-deadline %s (lambda () %s))",
             under_emulator("qemu") ? "1" : ".1", expression);
    limit_time(PROMPT_SECONDS);
    require(foster_eval(source, NULL) == FOSTER_TIMED_OUT, "the call times out");
}

static void computes(const char *claim) {
    require(foster_eval(claim, NULL) == FOSTER_OK, claim);
}

static void keeps_deadline(void) {
    start(0);
    time_out(step);
}

static _Atomic uint64_t caller;
static atomic_bool caller_is_back;

static void *call_until_interrupted(void *unused) {
    uint64_t self;
    MUST(foster_current_thread(&self));
    caller = self;
    require(foster_eval("(gcd a b)", NULL) == FOSTER_INTERRUPTED, "it is interrupted");
    caller_is_back = true;
    return unused;
}

static void obeys_interrupt(void) {
    start(0);
    limit_time(PROMPT_SECONDS);
    const pthread_t thread = start_thread(call_until_interrupted, NULL);
    while (!caller_is_back) {
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
        foster_interrupt(caller);
    }
    pthread_join(thread, NULL);
}

static void *time_out_gcd(void *unused) {
    time_out("(gcd a b)");
    return unused;
}

/* Negative if the system does not list a process's threads. */
static int count_workers(void) {
    DIR *tasks = IS_POSIX ? opendir("/proc/self/task") : NULL;
    if (tasks == NULL) {
        return -1;
    }
    int count = 0;
    for (const struct dirent *task; (task = readdir(tasks)) != NULL;) {
        char path[512];
        char name[32] = "";
        snprintf(path, sizeof path, "/proc/self/task/%s/comm", task->d_name);
        FILE *file = fopen(path, "r");
        if (file != NULL) {
            count += fgets(name, sizeof name, file) != NULL && strcmp(name, "foster-bignum\n") == 0;
            fclose(file);
        }
    }
    closedir(tasks);
    return count;
}

static void time_out_many(void) {
    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; i++) {
        callers[i] = start_thread(time_out_gcd, NULL);
    }
    for (int i = 0; i < CALLERS; i++) {
        pthread_join(callers[i], NULL);
    }
}

/* A caller whose deadline passes while it copies its operands leaves no worker behind. */
static void abandon(const char *expression, int workers) {
    char source[256];
    snprintf(source, sizeof source, "(let again () %s (again))", expression);
    for (int seen = 0, tries = 0; seen < workers; tries++) {
        require(tries < 100, "the step is left to a worker");
        time_out(source);
        seen = count_workers() >= 0 ? count_workers() : tries + 1;
    }
}

static void occupy_workers(void) {
    abandon("(gcd a b)", HUGE_WORKERS);
}

static void leaves_worker(void) {
    start(0);
    abandon(step, 1);
}

static void bounds_workers(void) {
    start(0);
    occupy_workers();
    time_out_many();
    require(count_workers() == HUGE_WORKERS, "there are few workers");
}

static const char smaller_step[] =
    "(let ((n (expt 3 400000))) (unless (= (sqrt (* n n)) n) (error \"wrong\")))";

static void serves_others(void) {
    start(0);
    occupy_workers();
    limit_time(PROMPT_SECONDS);
    computes(smaller_step);
    computes("(import (foster gc)) (collect-garbage)");
}

static void restarts(void) {
    start(0);
    time_out("(gcd a b)");
    require(foster_shutdown(-1) == FOSTER_OK && foster_init(NULL) == FOSTER_OK, "it restarts");
    computes(smaller_step);
    exit(EXIT_SUCCESS);
}

/* The gcd holds some 150 MB, and the heap has room for that or for the bytevector. */
static const char large_object[] = "(bytevector-length (make-bytevector 150000000))";

static void abandon_in_small_heap(void) {
    start((size_t)260 * MEGABYTE);
    abandon("(gcd a b)", 1);
}

static void counts_memory(void) {
    abandon_in_small_heap();
    require(foster_eval(large_object, NULL) == FOSTER_OUT_OF_MEMORY, "the worker's memory counts");
}

static void refuses_scratch(void) {
    start((size_t)100 * MEGABYTE);
    limit_time(PROMPT_SECONDS);
    require(foster_eval("(gcd a b)", NULL) == FOSTER_OUT_OF_MEMORY, "the step is refused");
    computes(smaller_step);
}

/* Each step holds over 20 MB. */
static void returns_memory(void) {
    MUST(foster_init(
        &(foster_options){.size = sizeof(foster_options), .max_heap_size = (size_t)64 * MEGABYTE}));
    computes(
        "(import (foster threads))"
        "(define n (- (expt 2 10000000) 1))"
        "(do ((i 0 (+ i 1))) ((= i 6))"
        "  (guard (e ((eq? (error-object-kind e) 'timed-out)))"
        "    (with-deadline .01 (lambda () (* n n)))))"
        "(unless (= (* n n) (+ (expt 2 20000000) (- (expt 2 10000001)) 1)) (error \"wrong\"))");
}

#if IS_POSIX
static void takes_huge_step(void) {
    limit_time(2 * PROMPT_SECONDS);
    computes("(* a (expt 3 2000))");
}

static void allocates_large_object(void) {
    computes(large_object);
}

static void forks_with_workers_busy(void) {
    start(0);
    occupy_workers();
    limit_time(3 * PROMPT_SECONDS);
    require(succeeds_apart(takes_huge_step), "the child has workers");
}

static void forks_with_memory_held(void) {
    abandon_in_small_heap();
    require(succeeds_apart(allocates_large_object), "the child has room");
}
#endif

static void check(void (*scenario)(void), const char *claim, const char *reason_to_skip) {
    if (reason_to_skip != NULL) {
        tap_skip(claim, reason_to_skip);
    } else {
        tap_ok(succeeds_apart(scenario), "%s", claim);
    }
}

int main(void) {
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        step = steps[i];
        check(keeps_deadline, step, NULL);
    }
    check(obeys_interrupt, "an interrupt ends the wait for a step", NULL);
    check(serves_others, "abandoned steps hold up no smaller step, and no collection", NULL);
    check(restarts, "neither a shutdown nor exit waits for an abandoned step", NULL);
    check(refuses_scratch, "a step whose scratch memory is past the heap limit is refused", NULL);
    check(returns_memory, "an abandoned step's memory comes back, to a step that waits for it",
          NULL);

    const char *unlisted = count_workers() < 0 ? "this system does not list threads" : NULL;
    for (size_t i = 0; i < sizeof shorter_steps / sizeof *shorter_steps; i++) {
        step = shorter_steps[i];
        check(leaves_worker, step, unlisted);
    }
    check(bounds_workers, "callers that time out leave a bounded number of threads", unlisted);
    check(counts_memory, "an abandoned step counts toward the heap limit", unlisted);
    const char *in_qemu = under_emulator("qemu") ? "qemu cannot follow a fork among threads" : NULL;
    check(ON_POSIX(forks_with_workers_busy), "the child of a fork has all of its workers",
          IS_POSIX ? in_qemu : "there is no fork");
    check(ON_POSIX(forks_with_memory_held), "and is not charged for its parent's steps",
          unlisted != NULL ? unlisted : in_qemu);
    return tap_done();
}

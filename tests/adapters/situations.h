/* The hosts that an adapter must survive, for either Lisp. A test defines the functions that are
 * declared here, and its main calls claim_every_situation. Include it first. */
#ifndef TESTS_ADAPTERS_SITUATIONS_H
#define TESTS_ADAPTERS_SITUATIONS_H

#include "tests/threads/tiny.h"

#include "doc/examples/adapters/adapter.h"

#include "threads/os/bdwgc.h"

#include <limits.h>
#include <poll.h>

/* Starts the Lisp as a host would that knew nothing of Foster. */
static void start_natively(void);

/* These run within lisp_call. define_functions defines, in the Lisp:
 *   (work n)          builds a list of 1 to n, and adds it up
 *   (collect)         collects
 *   (count-threads)   how many threads the Lisp knows
 *   (identify)        a number that stands for the Lisp's object for this thread
 *   (call-back n)     calls call_back
 *   (on-own-thread n) calls call_back on a new thread of the Lisp's
 *   (fail), (recurse) raise an error, and overflow the stack */
static void define_functions(void *unused);
static long evaluate_here(const char *text);

typedef struct {
    const char *text;
    long result;
} evaluation;

static void run_evaluation(void *data) {
    evaluation *e = data;
    e->result = evaluate_here(e->text);
}

static foster_status try_evaluate(const char *text) {
    return lisp_call(run_evaluation, &(evaluation){text, 0});
}

static long evaluate(const char *text) {
    evaluation e = {text, -1};
    REQUIRE(lisp_call(run_evaluation, &e) == FOSTER_OK);
    return e.result;
}

static void call_lisp(void) {
    REQUIRE(evaluate("(work 1000)") == 500500);
}

/* What the Lisp calls: it calls the Lisp again, `depth` deep. */
static long call_back(long depth) {
    char text[64];
    snprintf(text, sizeof text, "(+ (work 1) (call-back %ld))", depth - 1);
    return depth == 0 ? try_evaluate("(fail)") == FOSTER_RAISED : evaluate(text);
}

static atomic_int adoptions, endings;

static void count_thread(foster_thread_event event, const foster_thread_info *thread, void *data) {
    (void)thread;
    (void)data;
    (*(event == FOSTER_THREAD_ADOPTED ? &adoptions : &endings))++;
}

/* Returns how many threads the Lisp then knows. */
static long start_lisp(void) {
    REQUIRE(foster_set_thread_hook(count_thread, NULL) == FOSTER_OK);
    REQUIRE(lisp_start() == FOSTER_OK && lisp_call(define_functions, NULL) == FOSTER_OK);
    return evaluate("(count-threads)");
}

static void collect_constantly(void) {
    while (!finished) {
        evaluate("(collect)");
        nap(1);
    }
}

/* Guile forgets a thread a moment after it has gone, and may start one more for finalizers. */
static void await_thread_count(long most) {
    while (evaluate("(count-threads)") > most + 1) {
        nap(1);
    }
}

static void among_collections(void (*situation)(void)) {
    team collector;
    const long threads = start_lisp();
    start(&collector, 1, collect_constantly);
    await_collections(2);
    situation();
    finish(&collector);
    evaluate("(collect)");
    call_lisp();
    await_thread_count(threads);
}

/* ---- Threads that come and go ---- */

static void call_twice(void) {
    const long identity = evaluate("(identify)");
    call_lisp();
    REQUIRE(!GC_thread_is_registered() && evaluate("(identify)") == identity);
}

static void come_and_go(void) {
    const int before = adoptions;
    for (int round = 0; round < 25; round++) {
        on_threads(8, call_twice);
    }
    REQUIRE(adoptions == before + 200 && endings == 200);
}

static void churn(void) {
    among_collections(come_and_go);
}

static void exit_thread(void *unused) {
    pthread_exit(unused);
}

static void exit_in_call(void) {
    lisp_call(exit_thread, NULL);
    REQUIRE(false);
}

static void exit_attached(void) {
    REQUIRE(foster_thread_attach() == FOSTER_OK);
    call_lisp();
}

static void exit_abruptly(void) {
    on_threads(8, exit_in_call);
    on_threads(8, exit_attached);
}

static void abrupt_exits(void) {
    among_collections(exit_abruptly);
}

static void call_and_end_process(void) {
    call_lisp();
    evaluate("(collect)");
    exit(0);
}

static void process_exit(void) {
    start_lisp();
    on_threads(1, call_and_end_process);
    REQUIRE(false);
}

/* ---- Signals ---- */

static void call_with_signals_blocked(void) {
    sigset_t mask;
    sigfillset(&mask);
    pthread_sigmask(SIG_BLOCK, &mask, NULL);
    for (int i = 0; i < 20; i++) {
        call_lisp();
    }
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    REQUIRE(sigismember(&mask, GC_get_suspend_signal()) && sigismember(&mask, SIGINT));
}

static void block_before_and_after_adoption(void) {
    call_lisp();
    call_with_signals_blocked();
}

static void block_signals(void) {
    on_threads(4, call_with_signals_blocked);
    on_threads(4, block_before_and_after_adoption);
}

static void blocked_signals(void) {
    among_collections(block_signals);
}

static int alarm_pipe[2];
static atomic_int asleep;

static void call_and_sleep(void) {
    call_lisp();
    asleep++;
    REQUIRE(poll(&(struct pollfd){.fd = alarm_pipe[0], .events = POLLIN}, 1, -1) == 1);
    call_lisp();
}

/* There are more of them than the 256 processes that ECL has room for. */
static void idle_sleepers(void) {
    team sleepers[9];
    const long threads = start_lisp();
    REQUIRE(pipe(alarm_pipe) == 0);
    for (size_t i = 0; i < COUNT(sleepers); i++) {
        start(&sleepers[i], 32, call_and_sleep);
    }
    await_count(&asleep, 32 * COUNT(sleepers));
    const uint64_t collections = statistics().collections;
    for (int i = 0; i < 5; i++) {
        evaluate("(collect)");
    }
    REQUIRE(statistics().collections >= collections + 5);
    close(alarm_pipe[1]);
    for (size_t i = 0; i < COUNT(sleepers); i++) {
        join(&sleepers[i]);
    }
    await_thread_count(threads);
}

static void wait_inside(void *unused) {
    (void)unused;
    call_and_sleep();
}

static void stay_in_call(void) {
    REQUIRE(lisp_call(wait_inside, NULL) == FOSTER_OK);
}

/* With no collection, which would interrupt the sleeps of threads that are within a call. */
static void crowd_inside(void) {
    team crowd[9];
    start_lisp();
    GC_disable();
    REQUIRE(pipe(alarm_pipe) == 0);
    for (size_t i = 0; i < COUNT(crowd); i++) {
        start(&crowd[i], 32, stay_in_call);
    }
    await_count(&asleep, 32 * COUNT(crowd));
    close(alarm_pipe[1]);
    for (size_t i = 0; i < COUNT(crowd); i++) {
        join(&crowd[i]);
    }
    GC_enable();
    evaluate("(collect)");
    call_lisp();
}

/* ---- Key destructors ---- */

/* The destructor of one runs before the Lisp's and the library's, and that of the other after. */
static pthread_key_t keys[2];
static _Thread_local int rounds_run, first_calling_round;
static _Thread_local pthread_key_t *own_key;
static atomic_uint variant;

static void call_from_destructor(void *key) {
    if (++rounds_run >= first_calling_round) {
        call_lisp();
    }
    pthread_setspecific(*(pthread_key_t *)key, key);
}

/* A first_calling_round of zero has the thread call before it exits too. */
static void arm_destructor(void) {
    const unsigned chosen = variant++;
    own_key = &keys[chosen % 2];
    first_calling_round = (int)(chosen / 2 % (PTHREAD_DESTRUCTOR_ITERATIONS + 1));
    pthread_setspecific(*own_key, own_key);
    if (first_calling_round == 0) {
        call_lisp();
    }
}

static void exit_through_destructors(void) {
    REQUIRE(pthread_key_create(&keys[1], call_from_destructor) == 0);
    for (int round = 0; round < 12; round++) {
        on_threads(10, arm_destructor);
    }
    /* Adoptions look for what the last rounds left, once enough threads are alive. */
    REQUIRE(pipe(alarm_pipe) == 0);
    team living[2];
    start(&living[0], 32, call_and_sleep);
    start(&living[1], 28, call_and_sleep);
    await_count(&asleep, 60);
    on_threads(1, call_lisp);
    close(alarm_pipe[1]);
    join(&living[0]);
    join(&living[1]);
    REQUIRE(adoptions == endings + 2);
}

static void key_destructors(void) {
    REQUIRE(pthread_key_create(&keys[0], call_from_destructor) == 0);
    among_collections(exit_through_destructors);
}

/* ---- A first call during a collection ---- */

static atomic_int is_collecting, callers;

static void dawdle(foster_collection_event event, const foster_threads_statistics *now,
                   void *data) {
    (void)now;
    (void)data;
    if (event == FOSTER_COLLECTION_STARTED && !atomic_exchange(&is_collecting, 1)) {
        await_count(&callers, 4);
        nap(20);
    }
}

static void call_once_collecting(void) {
    await_count(&is_collecting, 1);
    callers++;
    call_lisp();
}

static void first_call_in_collection(void) {
    team newcomers;
    start_lisp();
    start(&newcomers, 4, call_once_collecting);
    REQUIRE(foster_set_collection_hook(dawdle, NULL) == FOSTER_OK);
    evaluate("(collect)");
    join(&newcomers);
}

/* ---- Failures and nesting ---- */

static void fail_and_nest(void) {
    for (int i = 0; i < 2; i++) {
        REQUIRE(try_evaluate("(fail)") == FOSTER_RAISED);
        REQUIRE(try_evaluate("(recurse)") == FOSTER_RAISED);
        REQUIRE(evaluate("(call-back 5)") == 6 && evaluate("(on-own-thread 2)") == 3);
    }
}

static void failures(void) {
    char path[PATH_MAX];
    char printed[4096] = "";
    snprintf(path, sizeof path, "%s/errors", getenv("TEST_TMPDIR"));
    REQUIRE(freopen(path, "w", stderr) != NULL);
    start_lisp();
    on_threads(1, fail_and_nest);
    FILE *file = fopen(path, "r");
    REQUIRE(file != NULL && fread(printed, 1, sizeof printed - 1, file) > 0 && fclose(file) == 0);
    REQUIRE(strstr(printed, "out of jam") != NULL);
}

/* ---- Who starts first ---- */

static void work_after_start(void) {
    start_lisp();
    for (int i = 0; i < 5; i++) {
        on_threads(2, call_twice);
        REQUIRE(evaluate("(+ (collect) (work 20000))") == 200010000);
    }
    REQUIRE(!GC_get_all_interior_pointers() && statistics().collections >= 5 && logged == 0);
}

static void lisp_first(void) {
    capture_log();
    start_natively();
    const int skips_static_data = GC_get_no_dls();
    work_after_start();
    REQUIRE(GC_get_no_dls() == skips_static_data);
}

static void library_first(void) {
    const foster_threads_options options = {.size = sizeof options, .max_heap_size = 99 * MIB};
    capture_log();
    REQUIRE(foster_threads_init(&options) == FOSTER_OK);
    REQUIRE(foster_thread_attach() == FOSTER_CONFLICT);
    REQUIRE(strstr(foster_threads_last_error(), "start that runtime first") != NULL);
    start_natively();
    REQUIRE(statistics().max_heap_size == 99 * MIB);
    work_after_start();
}

static void host_turns_pointers_off(void) {
    capture_log();
    GC_set_all_interior_pointers(0);
    REQUIRE(foster_threads_init(NULL) == FOSTER_OK && !GC_get_all_interior_pointers());
    work_after_start();
}

/* The tiny runtime needs interior pointers, and starts as Foster's Scheme does. */
static void embedder_first(void) {
    capture_log();
    start_tiny(0);
    start_natively();
    REQUIRE(evaluate_here("(+ 1 2)") == 3);
    GC_gcollect();
    call(work);
    REQUIRE(statistics().collections == 0 && strstr(log_text, "interior pointers off") != NULL);
}

static void claim_every_situation(void) {
    claim("threads come and go, each with one object, which it need not release", churn);
    claim("a thread may exit within a call, or attached", abrupt_exits);
    claim("any thread may end the process", process_exit);
    claim("a thread may block every signal", blocked_signals);
    claim("idle threads sleep through collections", idle_sleepers);
    claim("hundreds of threads may be within calls at once", crowd_inside);
    claim("key destructors call in every round, and nothing piles up", key_destructors);
    claim("a first call may come during a collection", first_call_in_collection);
    claim("calls nest, and an error or a full stack is a status", failures);
    claim("the Lisp may start first, and its settings stand", lisp_first);
    claim("the library may start first, and refuses calls until the Lisp has", library_first);
    claim("the host may turn interior pointers off before either", host_turns_pointers_off);
    claim("after a runtime that needs them, nothing is freed, and the log says why",
          embedder_first);
}

#endif

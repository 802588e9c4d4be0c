/* What a C library may do to a thread that calls Scheme, and what the Scheme code may do to it.
 * Each situation can be played any number of times, and beside the others. */
#ifndef TESTS_HOST_SITUATIONS_H
#define TESTS_HOST_SITUATIONS_H

#include "tests/host/hostile.h"

#include <fenv.h>
#include <limits.h>
#include <setjmp.h>

/* ---- Signals, and the rest of a thread's state ---- */

#if IS_POSIX
static inline long after_collection(long argument) {
    await_collection();
    return argument;
}

static inline void block_and_call(void) {
    sigset_t all;
    sigset_t before;
    sigset_t after;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    pthread_sigmask(SIG_SETMASK, NULL, &before);
    works();
    host_action = after_collection;
    REQUIRE(twice_around(4) == 8);
    SUCCEEDS(foster_eval("(make-vector 100000) (collect-garbage)", NULL));
    pthread_sigmask(SIG_SETMASK, NULL, &after);
    for (int number = 1; number < NSIG; number++) {
        REQUIRE(sigismember(&before, number) == sigismember(&after, number));
    }
}

static inline void call_and_block(void) {
    works();
    block_and_call();
}

static inline void blocks_signals(void) {
    on_threads(1, block_and_call);
    on_threads(1, call_and_block);
}
#else
#define blocks_signals works
#endif

static inline void call_with_odd_state(void) {
    long_function *divides = callback_of("(lambda (x) (if (= (/ 1.0 x) 0.3333333333333333) 1 2))");
    REQUIRE(fesetround(FE_UPWARD) == 0 && feclearexcept(FE_ALL_EXCEPT) == 0);
    errno = EDOM;
    REQUIRE(divides(3) == 1);
    fails_alone();
    REQUIRE(errno == EDOM);
    SUCCEEDS(foster_eval("(unless (= (/ 1.0 3) 0.3333333333333333) (raise 'rounded))", NULL));
    REQUIRE(fegetround() == FE_UPWARD && fetestexcept(FE_ALL_EXCEPT) == 0);
    SUCCEEDS(foster_callback_release((foster_fn)divides));
}

static inline void has_odd_state(void) {
    on_threads(1, call_with_odd_state);
}

/* ---- Stacks ---- */

static inline void is_refused(void) {
    REQUIRE(twice(1) == 0 && foster_last_status() == FOSTER_STACK_OVERFLOW);
    REQUIRE(strstr(foster_last_message(), "stack") != NULL);
}

__attribute__((noinline)) static void descend_until(size_t room, void (*then)(void)) {
    volatile char padding[1024];
    foster_stack stack;
    padding[0] = 0;
    REQUIRE(foster_stack_bounds(&stack) == FOSTER_OK);
    if ((size_t)((char *)__builtin_frame_address(0) - (char *)stack.low) > room) {
        descend_until(room, then);
    } else {
        then();
    }
    padding[1] = padding[0];
}

static inline void call_deep_and_shallow(void) {
    descend_until(24 * KIB, is_refused);
    descend_until(72 * KIB, works);
    descend_until(24 * KIB, is_refused);
    works();
}

static inline void call_on_least_stack(void) {
    descend_until(16 * KIB, is_refused);
}

static inline void has_little_stack(void) {
    on_stack_of(16 * KIB, call_on_least_stack);
    on_stack_of(512 * KIB, call_deep_and_shallow);
}

static inline void recurse_without_end(void) {
    long_function *const before = host_action;
    host_action = twice_around;
    REQUIRE(twice_around(1) == 0 && foster_last_status() == FOSTER_STACK_OVERFLOW);
    host_action = before;
    works();
}

static inline void recurses_through_c(void) {
    on_stack_of(512 * KIB, recurse_without_end);
}

/* ---- Fibers ---- */

#define WHY_NO_FIBERS "the C library has no makecontext, or a sanitizer cannot follow it"

#ifdef __GLIBC__
#include <ucontext.h>

enum { HAS_FIBERS = !UNDER_SANITIZER, FIBERS = 3, FIBER_STACK = 96 * 1024 };

static _Thread_local ucontext_t scheduler, fibers[FIBERS];
static _Thread_local int running_fiber, fibers_ended;

static inline long take_turns(long argument) {
    swapcontext(&fibers[running_fiber], &scheduler);
    return argument % 2 == 0 ? twice(argument) : raises(argument);
}

/* A raise under a fiber's foreign call reaches that call's guard, and no other fiber's. */
static inline void run_fiber(void) {
    const long own = 10L * (running_fiber + 1);
    for (long i = own; i < own + 4; i++) {
        fails_alone();
        REQUIRE(twice_around(i) == (i % 2 == 0 ? 2 * i : -1));
    }
    fibers_ended++;
}

static inline void make_fiber(int index, char *stacks, void (*body)(void)) {
    getcontext(&fibers[index]);
    fibers[index].uc_stack =
        (stack_t){.ss_sp = stacks + (size_t)index * FIBER_STACK, .ss_size = FIBER_STACK};
    fibers[index].uc_link = &scheduler;
    makecontext(&fibers[index], body, 0);
}

static inline void schedule_fibers(char *stacks) {
    host_action = take_turns;
    fibers_ended = 0;
    for (int i = 0; i < FIBERS; i++) {
        make_fiber(i, stacks, run_fiber);
    }
    while (fibers_ended < FIBERS) {
        for (running_fiber = FIBERS - 1; running_fiber >= 0; running_fiber--) {
            swapcontext(&scheduler, &fibers[running_fiber]);
        }
        SUCCEEDS(foster_eval("(collect-garbage)", NULL));
    }
    host_action = NULL;
}

static inline void runs_fibers(void) {
    char *stacks = malloc((size_t)FIBERS * FIBER_STACK);
    REQUIRE(stacks != NULL);
    schedule_fibers(stacks);
    make_fiber(0, stacks, recurse_without_end);
    swapcontext(&scheduler, &fibers[0]);
    free(stacks);
}

static inline void runs_fibers_in_own_stack(void) {
    char stacks[FIBERS * FIBER_STACK];
    schedule_fibers(stacks);
}
#else
enum { HAS_FIBERS = 0 };
#define runs_fibers works
#define runs_fibers_in_own_stack works
#endif

static inline bool checks_frames(void) {
    return !was_built("runtime/os/unwind-fallback.o");
}

/* ---- Ways to end ---- */

typedef struct {
    pthread_key_t key;
    int rounds;
} farewell;

static inline void call_at_exit(void *data) {
    farewell *self = data;
    works();
    self->rounds++;
    pthread_setspecific(self->key, self);
}

static inline void *call_and_exit(void *data) {
    works();
    pthread_setspecific(((farewell *)data)->key, data);
    return NULL;
}

static inline void calls_from_destructors(void) {
    farewell last = {0};
    pthread_t thread;
    REQUIRE(pthread_key_create(&last.key, call_at_exit) == 0);
    REQUIRE(pthread_create(&thread, NULL, call_and_exit, &last) == 0 &&
            pthread_join(thread, NULL) == 0);
    REQUIRE(last.rounds >= 4 && pthread_key_delete(last.key) == 0);
}

static inline long exit_thread(long argument) {
    pthread_exit(&host_action);
    return argument;
}

static inline long be_cancelled(long argument) {
    pthread_cancel(pthread_self());
    works(); /* Foster is no cancellation point */
    pthread_testcancel();
    return argument;
}

static inline void *end_in_foreign_call(void *how) {
    host_action = *(long_function **)how;
    twice_around(1);
    return NULL;
}

static inline void ends_in_foreign_call(void) {
    long_function *ways[] = {exit_thread, be_cancelled};
    for (size_t i = 0; i < COUNT(ways); i++) {
        pthread_t thread;
        void *result = NULL;
        REQUIRE(pthread_create(&thread, NULL, end_in_foreign_call, (void *)&ways[i]) == 0);
        REQUIRE(pthread_join(thread, &result) == 0 && result != NULL);
    }
}

static _Thread_local jmp_buf landing;

static inline long jump_out(long argument) {
    longjmp(landing, (int)argument);
}

__attribute__((noinline)) static void abandon_call(void) {
    long_function *const before = host_action;
    host_action = jump_out;
    if (setjmp(landing) == 0) {
        twice_around(1);
        REQUIRE(false);
    }
    host_action = before;
}

/* The dead frames lie untouched in its array. */
__attribute__((noinline)) static void fail_below_hole(void) {
    char hole[16 * 1024];
    __asm__ volatile("" : : "r"(hole) : "memory");
    fails_alone();
    __asm__ volatile("" : : "r"(hole) : "memory");
}

static inline long abandon_inner_call(long argument) {
    abandon_call();
    return argument;
}

static inline void jumps_out(void) {
    abandon_call();
    if (checks_frames()) {
        fail_below_hole();
    }
    fails_alone();
    host_action = abandon_inner_call;
    REQUIRE(twice_around(3) == 6);
    host_action = NULL;
}

/* ---- The Scheme code ---- */

static inline void fails_with(const char *expression, foster_status wanted, const char *part) {
    long_function *function = callback_of(expression);
    REQUIRE(function(1) == 0 && foster_last_status() == wanted);
    require(strstr(foster_last_message(), part) != NULL, foster_last_message(), __FILE__, __LINE__);
    SUCCEEDS(foster_callback_release((foster_fn)function));
    REQUIRE(function(1) == 0 && foster_last_status() == FOSTER_STALE);
}

static inline void exits(void) {
    fails_with("(lambda (x) (exit 3))", FOSTER_EXITED, "exit");
    fails_with("(lambda (x) (emergency-exit))", FOSTER_EXITED, "exit");
}

typedef struct {
    long_function *function;
    foster_status status;
} remote_call;

static inline void *run_remote_call(void *data) {
    remote_call *self = data;
    self->function(0);
    self->status = foster_last_status();
    return NULL;
}

static _Thread_local remote_call elsewhere;

static inline long call_on_other_thread(long argument) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, run_remote_call, &elsewhere) == 0 &&
            pthread_join(thread, NULL) == 0);
    return argument;
}

static inline void calls_dead_continuations(void) {
    elsewhere.function = callback_of(
        "(let ((k #f))"
        "  (lambda (x) (if (= x 0) (k 5) (call/cc (lambda (c) (set! k c) (in-host x))))))");
    host_action = call_on_other_thread;
    REQUIRE(elsewhere.function(1) == 1 && elsewhere.status == FOSTER_RAISED);
    host_action = NULL;
    REQUIRE(elsewhere.function(0) == 0 && strstr(foster_last_message(), "continuation") != NULL);
    SUCCEEDS(foster_callback_release((foster_fn)elsewhere.function));
}

static pthread_mutex_t host_lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local long_function *under_lock;
static _Thread_local long unlocked;

/* Zero asks how often it has finished. */
static inline long call_under_lock(long argument) {
    if (argument != 0) {
        pthread_mutex_lock(&host_lock);
        REQUIRE(under_lock(0) == 0 && foster_last_status() != FOSTER_OK);
        works();
        pthread_mutex_unlock(&host_lock);
        unlocked++;
    }
    return unlocked;
}

/* The after thunk and the clause both see that the C code has finished. */
static inline void leaves_across_lock(void) {
    under_lock = callback_of(
        "(let ((leave #f) (seen 0))"
        "  (define (cross x)"
        "    (dynamic-wind list (lambda () (in-host x) -1) (lambda () (set! seen (in-host 0)))))"
        "  (lambda (x)"
        "    (case x"
        "      ((0) (leave 100))"
        "      ((1) (set! leave raise) (guard (e (#t (+ e seen (in-host 0)))) (cross x)))"
        "      (else (+ (call/cc (lambda (k) (set! leave k) (cross x))) seen (in-host 0))))))");
    host_action = call_under_lock;
    unlocked = 0;
    REQUIRE(under_lock(1) == 102 && under_lock(2) == 104);
    host_action = NULL;
    SUCCEEDS(foster_callback_release((foster_fn)under_lock));
}

static inline long loop_for_ever(long argument) {
    for (int i = 0; i < 3; i++) {
        fails_alone();
        works();
    }
    return exit_thread(argument);
}

static inline void run_event_loop(void) {
    host_action = loop_for_ever;
    foster_eval("(guard (e ((number? e) e)) (in-host 1))", NULL);
    REQUIRE(false);
}

static inline void raises_in_event_loop(void) {
    on_threads(1, run_event_loop);
}

#endif

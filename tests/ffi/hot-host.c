/* What a host is promised of callbacks and foreign calls that are hot. Machine code may save errno
 * and the floating-point environment only where it can disturb them, so each callback here gets hot
 * on a harmless path, and then takes a rare one. */
/* link: -lm */
#include "tests/host/situations.h"

enum { CALLS_UNTIL_HOT = 1000 };

static void warm(long_function *function) {
    for (int i = 0; i < CALLS_UNTIL_HOT; i++) {
        function(1);
        SUCCEEDS(foster_last_status());
    }
}

static foster_fn function_of(const char *expression, const char *type) {
    foster_fn made = NULL;
    SUCCEEDS(foster_function(expression, type, &made));
    return made;
}

/* ---- The thread's state ---- */

static void set_odd_state(int flags) {
    REQUIRE(fesetround(FE_UPWARD) == 0 && feclearexcept(FE_ALL_EXCEPT) == 0 &&
            feraiseexcept(flags) == 0);
    errno = EDOM;
}

static bool kept_odd_state(int flags) {
    const bool kept =
        errno == EDOM && fegetround() == FE_UPWARD && fetestexcept(FE_ALL_EXCEPT) == flags;
    fesetenv(FE_DFL_ENV);
    return kept;
}

/* Gives 1 if it finds the default rounding. */
static long disturb(long argument) {
    const bool nearest = fegetround() == FE_TONEAREST;
    if (argument == 0) {
        errno = ERANGE;
        feclearexcept(FE_ALL_EXCEPT);
        fesetround(FE_DOWNWARD);
    }
    return nearest;
}

/* An expression of x, which is 1 until the callback is hot. When x is 0 it gives 1 as well, if it
 * has rounded to nearest. */
typedef struct {
    const char *expression;
    bool fails;   /* when x is 0 */
    bool is_slow; /* and so is not repeated until it is compiled too */
} rare_path;

/* clang-format off */
static const rare_path rare_paths[] = {
    {.expression = "(if (= x 1) 1 (if (= (/ (+ x 1.) 3) .3333333333333333) 1 0))"},
    {.expression = "(if (= (/ (if (= x 1) 3 1.) 3) (if (= x 1) 1 .3333333333333333)) 1 0)"},
    {.expression = "(if (= (/ 1. (- 3. (* x 2.))) (if (= x 1) 1. .3333333333333333)) 1 0)"},
    {.expression = "(if (< (vector-ref '#(+nan.0 0.) x) 2.) x 1)"},
    {.expression = "(if (= x 1) 1 (third-is-nearest))"},
    {.expression = "(begin (c-set! a-float (vector-ref '#(.1 1.) x)) 1)"},
    {.expression = "(begin (c-set! a-float (- 16777217 x)) (if (> (c-ref a-float) 16777216) 0 1))"},
    {.expression = "(if (c-ref signalling-nan x) 1 0)"},
    {.expression = "(in-host x)"},
    {.expression = "(begin (if (= x 0) (file-exists? \"/no/such/file\")) 1)", .is_slow = true},
    {.expression = "(begin (if (= x 0) (collect-garbage)) 1)", .is_slow = true},
    {.expression = "(begin (make-vector (if (= x 1) 1 1000000)) 1)", .is_slow = true},
    {.expression = "(if (= x 1) 1 (raise (/ (+ x 1.) 3)))", .fails = true, .is_slow = true},
    {.expression = "(if (= x 1) 1 (+ x .1))", .fails = true, .is_slow = true}};
/* clang-format on */

static void take_rare_path(const rare_path *path) {
    char source[200];
    snprintf(source, sizeof source, "(lambda (x) %s)", path->expression);
    long_function *function = callback_of(source);
    warm(function);
    for (int turn = 0; turn < (path->is_slow ? 2 : CALLS_UNTIL_HOT); turn++) {
        const int flags = turn % 2 == 0 ? 0 : FE_DIVBYZERO;
        set_odd_state(flags);
        const long result = function(0);
        require(kept_odd_state(flags) && result == !path->fails, source, __FILE__, __LINE__);
    }
}

static void takes_rare_paths(void) {
    SUCCEEDS(foster_eval("(define a-float (c-new \"float\"))"
                         "(define signalling-nan"
                         "  (c-cast \"float *\" (c-new \"uint32_t[]\" '(#x7fa00000 0))))"
                         "(define (third-is-nearest . none)"
                         "  (if (= (apply / 1. '(3)) .3333333333333333) 1 0))",
                         NULL));
    host_action = disturb;
    for (size_t i = 0; i < COUNT(rare_paths); i++) {
        take_rare_path(&rare_paths[i]);
    }
}

static void sees_redefinition(void) {
    SUCCEEDS(foster_eval("(define (helper x) x)", NULL));
    long_function *function = callback_of("(lambda (x) (helper x))");
    warm(function);
    SUCCEEDS(foster_eval("(define (helper x)"
                         "  (file-exists? \"/no/such/file\")"
                         "  (if (= (/ 1. x) .3333333333333333) 1 0))",
                         NULL));
    set_odd_state(0);
    const long result = function(3);
    REQUIRE(kept_odd_state(0) && result == 1);
}

static void converts_to_nearest(void) {
    float (*narrow)(double) = (float (*)(double))function_of("(lambda (x) x)", "float(double)");
    double (*widen)(long long) =
        (double (*)(long long))function_of("(lambda (x) x)", "double(long long)");
    for (int turn = 0; turn < CALLS_UNTIL_HOT; turn++) {
        set_odd_state(0);
        const volatile float single = narrow(16777217.0);
        const volatile double whole = widen((1LL << 53) + 1);
        REQUIRE(kept_odd_state(0) && single == 16777216.0F && whole == 0x1p53);
    }
}

/* ---- Leaving a foreign call ---- */

/* Replaces twice_around with one whose foreign call is direct, with a flonum live across it. */
static void warm_twice_around(void) {
    twice_around = callback_of("(let ((direct (lambda (x)"
                               "                (let ((y (* x 2.)) (items (list x x)))"
                               "                  (in-host x)"
                               "                  (exact (- (* y 2) (car items) (cadr items)))))))"
                               "  (lambda (x) (guard (e ((string? e) -1)) (direct x))))");
    warm(twice_around);
    warm(twice);
}

#define WHEN_HOT(situation)             \
    static void hot_##situation(void) { \
        warm_twice_around();            \
        situation();                    \
    }

#if IS_POSIX
static pid_t child;

static long fork_here(long argument) {
    child = fork();
    return argument;
}

static void forks(void) {
    host_action = fork_here;
    REQUIRE(twice_around(21) == 42 && child >= 0);
    host_action = NULL;
    if (child == 0) {
        SUCCEEDS(foster_eval("(collect-garbage)", NULL));
        warm(twice_around);
        _exit(0);
    }
    REQUIRE(exits_cleanly(child));
}
#else
#define forks works
#endif

#ifdef __GLIBC__
static ucontext_t traveller, *resumer;
static bool has_arrived;

/* A function of its own, so that errno's address is not an old thread's. */
__attribute__((noinline)) static int exchange_errno(int number) {
    __asm__ volatile("" ::: "memory");
    const int before = errno;
    errno = number;
    return before;
}

static long pause_traveller(long argument) {
    swapcontext(&traveller, resumer);
    exchange_errno(33);
    return argument;
}

static long_function *travels;

static void travel(void) {
    exchange_errno(ERANGE);
    REQUIRE(travels(10) == 20 + 10 + 33 + 10 + 2 && exchange_errno(0) == ERANGE);
    has_arrived = true;
    setcontext(resumer);
}

static void resume_traveller(void) {
    ucontext_t here;
    resumer = &here;
    host_action = pause_traveller;
    swapcontext(&here, &traveller);
    resumer = NULL;
    works();
}

/* It starts on this thread, and each later step is on a thread that then exits. */
static void moves_fiber(void) {
    static char stack[2 * FIBER_STACK];
    travels = callback_of("(lambda (x)"
                          "  (let* ((y (* x 2.)) (a (in-host x)) (number (c-errno))"
                          "         (items (list x x)) (b (in-host x)))"
                          "    (+ (exact y) a number b (length items))))");
    warm(travels);
    getcontext(&traveller);
    traveller.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&traveller, travel, 0);
    resume_traveller();
    while (!has_arrived) {
        await_collection();
        on_threads(1, resume_traveller);
    }
    host_action = NULL;
}
#else
#define moves_fiber works
#endif

WHEN_HOT(jumps_out)
WHEN_HOT(ends_in_foreign_call)
WHEN_HOT(recurses_through_c)
WHEN_HOT(has_little_stack)
WHEN_HOT(runs_fibers)
WHEN_HOT(forks)

static void outlives_shutdown(void) {
    start_foster(NULL);
    long_function *next = callback_of("(lambda (x) (+ x 1))");
    warm(next);
    SUCCEEDS(foster_shutdown(-1));
    REQUIRE(next(1) == 0 && foster_last_status() == FOSTER_NOT_RUNNING);
    SUCCEEDS(foster_init(NULL));
    REQUIRE(next(1) == 0 && foster_last_status() == FOSTER_STALE);
}

int main(void) {
    survives("a hot callback leaves errno and the floating-point state alone, on any path",
             takes_rare_paths);
    survives("so it does after what it calls is redefined", sees_redefinition);
    survives("and as it converts its result", converts_to_nearest);
    survives("a longjmp abandons a hot foreign call", hot_jumps_out);
    survives("a thread may end in one", hot_ends_in_foreign_call);
    survives("endless recursion through one is a status", hot_recurses_through_c);
    survives("a hot callback is refused where the stack is short", hot_has_little_stack);
    survives_unless(!HAS_FIBERS, WHY_NO_FIBERS, "fibers take turns in hot foreign calls",
                    hot_runs_fibers);
    survives_unless(!HAS_FIBERS, WHY_NO_FIBERS, "a fiber moves to another thread in one",
                    moves_fiber);
    survives_unless(!IS_POSIX || keeps_dead_threads(), "no fork among threads here",
                    "both sides of a fork return from a hot foreign call", hot_forks);
    claim("a hot callback gives its fallback after a shutdown", outlives_shutdown);
    return tap_done();
}

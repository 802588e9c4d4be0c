/* What a callback promises the C code that calls it. */
/* link: -lm */
#define _GNU_SOURCE
#include "tests/support/tap.h"

#include <foster/foster.h>

#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef long unary(long);

enum { KEPT_RELEASED = 65536 };

static void evaluate(const char *source, foster_ref *result) {
    if (foster_eval(source, result) != FOSTER_OK) {
        tap_bail("%s", foster_last_message());
    }
}

static foster_fn make(const char *expression, const char *type, const char *fallback) {
    foster_ref procedure;
    foster_callback_options options = {.size = sizeof options};
    foster_fn code;
    evaluate(expression, &procedure);
    evaluate(fallback, &options.fallback);
    if (foster_callback(procedure, type, &options, &code) != FOSTER_OK) {
        tap_bail("%s", foster_last_message());
    }
    return code;
}

static void check_errno(void) {
    unary *f =
        (unary *)make("(lambda (x) (file-exists? \"/no/such/file\") (/ 1 x))", "long(long)", "0");
    errno = EDOM;
    f(1);
    tap_int(errno, EDOM, "errno is left as it was found");
    errno = EDOM;
    f(0);
    tap_int(errno, EDOM, "and so it is after a failure");
}

static void round_upward(void) {
    fesetround(FE_UPWARD);
}

static void check_floating_point(void) {
    double (*divide)(double, double) =
        (double (*)(double, double))make("/", "double(double, double)", "0");
    const double nearest = divide(1, 3);
    const volatile long double too_precise = 1.0L / 3; /* POWER divides as it runs */
    feclearexcept(FE_ALL_EXCEPT);
    divide(1, 0);
    divide(1, 3);
    ((void (*)(long double))make("values", "void(long double)", "0"))(too_precise);
    tap_int(fetestexcept(FE_ALL_EXCEPT), 0,
            "Scheme raises none of the host's floating-point flags");
    fesetround(FE_UPWARD);
    feraiseexcept(FE_UNDERFLOW);
    const double third = divide(1, 3);
    const bool kept = fegetround() == FE_UPWARD && fetestexcept(FE_UNDERFLOW) != 0;
    fesetenv(FE_DFL_ENV);
    tap_ok(third == nearest, "Scheme rounds to nearest, whatever the host does");
    tap_ok(kept, "the host keeps its rounding and its flags");

    foster_register_function("round_upward", (foster_fn)round_upward);
    evaluate("(import (foster ffi) (foster control))", NULL);
    evaluate("(define (nest n) (if (= n 0) 0 (+ 1 (reset (nest (- n 1))))))", NULL);
    double (*divide_later)(double, double, int) = (double (*)(double, double, int))make(
        "(lambda (a b n) (reset ((c-function \"void round_upward(void)\")) (nest n)) (/ a b))",
        "double(double, double, int)", "0");
    int nearest_results = 0;
    for (int depth = 0; depth < 10; depth++) { /* past the size of the pool of activations */
        nearest_results += divide_later(1, 3, depth) == nearest;
    }
    tap_int(nearest_results, 10, "a mode that C sets within a reset ends with that reset");
#ifdef __GLIBC__
    feenableexcept(FE_DIVBYZERO);
    const double infinite = divide(1, 0);
    fesetenv(FE_DFL_ENV);
    tap_ok(infinite > 1e308, "the host's traps do not fire in Scheme");
#else
    tap_skip("the host's traps do not fire in Scheme", "feenableexcept is glibc's");
#endif
}

static void check_strings(void) {
    const char *shout = "(lambda (s) (string-append s \"!\"))";
    const char *(*lent)(const char *) =
        (const char *(*)(const char *))make(shout, "const char *(const char *)", "\"none\"");
    char *(*owned)(const char *) =
        (char *(*)(const char *))make(shout, "char *(const char *)", "\"none\"");
    tap_string(lent(lent("a")), "a!!", "a lent string can be the next argument");
    char *first = owned("one");
    char *second = owned("\xff");
    tap_int(foster_last_status(), FOSTER_RAISED, "string-append fails on an argument of bytes");
    tap_string(first, "one!", "a char * is the caller's own");
    tap_string(second, "none", "and so is its fallback");
    free(first);
    free(second);
}

static void check_late_calls(void) {
    const foster_fn late = make("(lambda (x) x)", "short(short)", "-7");
    foster_ref procedure;
    evaluate("(lambda (x) 1)", &procedure);
    foster_callback_release(late);
    foster_fn other = NULL;
    long others = 0;
    bool stale = true;
    for (; other != late && others <= 2L * KEPT_RELEASED; others++) {
        if (others == KEPT_RELEASED) {
            stale = ((short (*)(short))late)(0) == -7 && foster_last_status() == FOSTER_STALE;
        }
        foster_callback(procedure, "short(short)", NULL, &other);
        foster_callback_release(other);
    }
    tap_ok(stale && others > KEPT_RELEASED, "a late call is a status, %d releases later",
           KEPT_RELEASED);
    tap_ok(other == late, "after that the address is used again");
}

static _Atomic(unary *) current;
static atomic_bool finished;
static atomic_long wrong;

static void *call_current(void *unused) {
    while (!atomic_load(&finished)) {
        const long result = atomic_load(&current)(20);
        atomic_fetch_add(&wrong, result != (foster_last_status() == FOSTER_OK ? 20 : -1));
    }
    return unused;
}

static void check_racing_releases(void) {
    const char *copy = "(let ((kept (list 0))) (lambda (x) (+ (length (make-list x)) (car kept))))";
    pthread_t threads[2];
    atomic_store(&current, (unary *)make(copy, "long(long)", "-1"));
    for (int i = 0; i < 2; i++) {
        pthread_create(&threads[i], NULL, call_current, NULL);
    }
    for (int i = 0; i < 200; i++) {
        foster_callback_release((foster_fn)atomic_load(&current));
        evaluate(i % 10 == 0 ? "(collect-garbage)" : "0", NULL);
        atomic_store(&current, (unary *)make(copy, "long(long)", "-1"));
    }
    atomic_store(&finished, true);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
    }
    tap_int(atomic_load(&wrong), 0, "a call that races a release gives its result or its fallback");
}

static void check_shutdown(void) {
    const char *(*old)(void) =
        (const char *(*)(void))make("(lambda () \"alive\")", "const char *(void)", "\"gone\"");
    foster_shutdown(-1);
    const char *after = old();
    tap_int(foster_last_status(), FOSTER_NOT_RUNNING, "a call after shutdown is a status");
    tap_string(after, "gone", "and gives the fallback");
    foster_init(NULL);
    after = old();
    tap_int(foster_last_status(), FOSTER_STALE, "in the next world it is stale");
    tap_string(after, "gone", "and gives the fallback still");
}

static void stay_quiet(foster_status status, const char *message, void *data) {
    (void)status, (void)message, (void)data;
}

int main(void) {
    if (foster_init(NULL) != FOSTER_OK) {
        tap_bail("%s", foster_last_message());
    }
    foster_set_failure_hook(stay_quiet, NULL);
    evaluate("(import (foster gc))", NULL);
    check_errno();
    check_floating_point();
    check_strings();
    check_late_calls();
    check_racing_releases();
    check_shutdown();
    return tap_done();
}

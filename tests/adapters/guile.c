/* Guile 3, through its adapter. */
/* pkg-config: guile-3.0 */
/* link: -Wl,--wrap=GC_register_my_thread */
#include "tests/adapters/situations.h"

#include <libguile.h>

static void start_natively(void) {
    scm_init_guile();
}

static SCM call_back_from_guile(SCM depth) {
    return scm_from_long(call_back(scm_to_long(depth)));
}

static void define_functions(void *unused) {
    (void)unused;
    scm_c_define_gsubr("call-back", 1, 0, 0, (scm_t_subr)call_back_from_guile);
    scm_c_eval_string(
        "(use-modules (ice-9 threads))"
        "(define (work n) (apply + (iota n 1)))"
        "(define (collect) (gc) 0)"
        "(define (count-threads) (length (all-threads)))"
        "(define (identify) (object-address (current-thread)))"
        "(define (on-own-thread n) (join-thread (call-with-new-thread (lambda () (call-back n)))))"
        "(define (fail) (error \"out of jam\"))"
        "(define (recurse) (let deeper () (sort '(1 2) (lambda (a b) (deeper)))))"
        "(define saved #f)");
}

static long evaluate_here(const char *text) {
    return scm_to_long(scm_c_eval_string(text));
}

static void return_twice(void) {
    REQUIRE(evaluate("(call/cc (lambda (k) (set! saved k) 1))") == 1);
    REQUIRE(try_evaluate("(saved 2)") == FOSTER_RAISED &&
            try_evaluate("(exit 3)") == FOSTER_RAISED);
    call_lisp();
}

static void escapes(void) {
    REQUIRE(freopen("/dev/null", "w", stderr) != NULL);
    start_lisp();
    on_threads(1, return_twice);
}

/* The adapter registers only its heirs. Each gets a key whose destructor runs beside Guile's. */
static pthread_key_t bottom_key;
static bool watches_heirs;
static atomic_int heirs_ended;

static void check_frame_is_scanned(void *bottom) {
    REQUIRE((uintptr_t)__builtin_frame_address(0) < (uintptr_t)bottom);
    heirs_ended++;
}

int __real_GC_register_my_thread(const struct GC_stack_base *base);
int __wrap_GC_register_my_thread(const struct GC_stack_base *base);
int __wrap_GC_register_my_thread(const struct GC_stack_base *base) {
    if (watches_heirs) {
        pthread_setspecific(bottom_key, base->mem_base);
    }
    return __real_GC_register_my_thread(base);
}

static void destructor_is_scanned(void) {
    REQUIRE(pthread_key_create(&bottom_key, check_frame_is_scanned) == 0);
    watches_heirs = true;
    start_lisp();
    on_threads(2, call_lisp);
    await_count(&heirs_ended, 2);
}

int main(void) {
    claim_every_situation();
    claim("neither an old continuation nor exit leaves a call", escapes);
    claim("a thread's object is a root while Guile frees it", destructor_is_scanned);
    return tap_done();
}

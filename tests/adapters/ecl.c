/* ECL, through its adapter. */
/* library: ecl */
#include "tests/adapters/situations.h"

#include <ecl/ecl.h>

static void start_natively(void) {
    static char *arguments[] = {"ecl", NULL};
    cl_boot(1, arguments);
}

static cl_object call_back_from_ecl(cl_object depth) {
    const cl_object result = ecl_make_long(call_back(ecl_to_long(depth)));
    ecl_return1(ecl_process_env(), result);
}

static void define_functions(void *unused) {
    (void)unused;
    ecl_def_c_function(ecl_read_from_cstring("call-back"), (cl_objectfn_fixed)call_back_from_ecl,
                       1);
    evaluate_here("(progn (defun work (n) (reduce #'+ (loop for i from 1 to n collect i)))"
                  "       (defun collect () (ext:gc t) 0)"
                  "       (defun count-threads () (length (mp:all-processes)))"
                  "       (defun identify () (si:pointer mp:*current-process*))"
                  "       (defun on-own-thread (n) (mp:process-join (mp:process-run-function 'own "
                  "'call-back n)))"
                  "       (defun fail () (error \"out of jam\"))"
                  "       (defun recurse () (1+ (recurse)))"
                  "       (defvar *saved*)"
                  "       0)");
}

static long evaluate_here(const char *text) {
    return ecl_to_long(cl_eval(ecl_read_from_cstring(text)));
}

static void save_process_and_sleep(void) {
    evaluate("(progn (setf *saved* mp:*current-process*) 0)");
    call_and_sleep();
}

static void interrupts(void) {
    team sleeper;
    REQUIRE(freopen("/dev/null", "w", stderr) != NULL && pipe(alarm_pipe) == 0);
    start_lisp();
    start(&sleeper, 1, save_process_and_sleep);
    await_count(&asleep, 1);
    REQUIRE(try_evaluate("(progn (mp:interrupt-process *saved* 'collect) 0)") == FOSTER_RAISED);
    close(alarm_pipe[1]);
    join(&sleeper);
}

static void contend(void) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    evaluate("(dotimes (i 10 0) (mp:with-lock (*saved*) (sleep 0.002)))");
}

static void locks(void) {
    start_lisp();
    evaluate("(progn (setf *saved* (mp:make-lock)) 0)");
    on_threads(4, contend);
}

static void fail_badly(void) {
    REQUIRE(try_evaluate("(error \"~a and ~a\" 1)") == FOSTER_RAISED);
    REQUIRE(evaluate("(handler-case (call-back 0) (error () 7))") == 1);
}

static void unprintable_errors(void) {
    REQUIRE(freopen("/dev/null", "w", stderr) != NULL);
    start_lisp();
    on_threads(1, fail_badly);
}

int main(void) {
    claim_every_situation();
    claim("a thread cannot be interrupted between its calls", interrupts);
    claim("threads that block signals can wait for a lock", locks);
    claim("an error that cannot be printed is a status too", unprintable_errors);
    return tap_done();
}

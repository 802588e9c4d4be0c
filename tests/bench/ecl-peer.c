/* ECL, for the benchmarks: a natively compiled function, called between ecl_import_current_thread
 * and ecl_release_current_thread. */
/* command: ecl */
/* link: -lecl */
#include "tests/bench/measure.h"

#include <ecl/ecl.h>
#include <stdlib.h>
#include <string.h>

static const char prelude[] =
    "(let ((*standard-output* (make-broadcast-stream)))"
    "  (require :cmp)"
    "  (setf (fdefinition 'collect) (lambda () (ext:gc t)))"
    "  (compile 'c-labs '(lambda (n) (ffi:c-inline (n) (:long) :long \"labs(#0)\" :one-liner t)))"
    "  (lambda (form) (let ((*standard-output* (make-broadcast-stream))) (compile nil form))))";

static cl_object function;

static void attach(void) {
    ecl_import_current_thread(ECL_NIL, ECL_NIL);
}

static long call_attached(long number) {
    return ecl_fixnum(cl_funcall(2, function, ecl_make_fixnum(number)));
}

static long call(long number) {
    const bool imported = ecl_import_current_thread(ECL_NIL, ECL_NIL);
    const long result = call_attached(number);
    if (imported) {
        ecl_release_current_thread();
    }
    return result;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        return EXIT_FAILURE;
    }
    ecl_set_option(ECL_OPT_TRAP_SIGFPE, 0);
    cl_boot(1, argv);
    ecl_register_root(&function);
    function = cl_funcall(2, cl_eval(ecl_read_from_cstring(prelude)),
                          ecl_read_from_cstring(work_source(argv[1])));
    long (*const entry)(long) = strcmp(argv[1], "attached") == 0 ? call_attached : call;
    return measure(argv[1], argv[2], (any_function *)entry, attach, ecl_release_current_thread);
}

/* ECL, for the benchmarks: a natively compiled function, called between ecl_import_current_thread
 * and ecl_release_current_thread, or with a third argument through Foster's adapter. */
/* library: ecl */
#include "doc/examples/adapters/adapter.h"
#include "tests/bench/measure.h"

#include <ecl/ecl.h>
#include <stdlib.h>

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

static void call_in_ecl(void *data) {
    long *number = data;
    *number = call_attached(*number);
}

static long call_adapted(long number) {
    return lisp_call(call_in_ecl, &number) == FOSTER_OK ? number : -1;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        return EXIT_FAILURE;
    }
    ecl_set_option(ECL_OPT_TRAP_SIGFPE, 0);
    cl_boot(1, argv);
    /* ECL 21.2.1 cannot grow its own table of processes. */
    const cl_index count = cl_core.processes->vector.fillp;
    const cl_object table = si_make_vector(ECL_T, ecl_make_fixnum(1024), ECL_NIL,
                                           ecl_make_fixnum(count), ECL_NIL, ECL_NIL);
    ecl_copy_subarray(table, 0, cl_core.processes, 0, count);
    cl_core.processes = table;
    ecl_register_root(&function);
    function = cl_funcall(2, cl_eval(ecl_read_from_cstring(prelude)),
                          ecl_read_from_cstring(work_source(argv[1])));
    if (argc > 3) {
        return lisp_start() || measure(argv[1], argv[2], (any_function *)call_adapted, NULL, NULL);
    }
    long (*const entry)(long) = work_attaches(argv[1]) ? call_attached : call;
    return measure(argv[1], argv[2], (any_function *)entry, attach, ecl_release_current_thread);
}

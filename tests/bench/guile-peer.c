/* Guile 3, for the benchmarks: a compiled procedure, entered through scm_with_guile, or called
 * directly on a thread that scm_init_guile has attached, or with a third argument through Foster's
 * adapter. */
/* pkg-config: guile-3.0 */
#include "doc/examples/adapters/adapter.h"
#include "tests/bench/measure.h"

#include <libguile.h>

static const char prelude[] = "(use-modules (system foreign) (system foreign-library))"
                              "(define collect gc)"
                              "(define c-labs (foreign-library-function #f \"labs\" #:return-type "
                              "long #:arg-types (list long)))";

static SCM procedure;

static long call_attached(long number) {
    return scm_to_long(scm_call_1(procedure, scm_from_long(number)));
}

static void *call_in_guile(void *data) {
    long *number = data;
    *number = call_attached(*number);
    return NULL;
}

static long call(long number) {
    scm_with_guile(call_in_guile, &number);
    return number;
}

static void call_in_adapter(void *data) {
    call_in_guile(data);
}

static long call_adapted(long number) {
    return lisp_call(call_in_adapter, &number) == FOSTER_OK ? number : -1;
}

static void *compile_in_guile(void *expression) {
    scm_c_eval_string(prelude);
    SCM compile = scm_c_public_ref("system base compile", "compile");
    procedure =
        scm_gc_protect_object(scm_call_3(compile, scm_c_read_string(expression),
                                         scm_from_utf8_keyword("env"), scm_current_module()));
    return &procedure;
}

int main(int argc, char **argv) {
    if (argc < 3 || scm_with_guile(compile_in_guile, (void *)work_source(argv[1])) == NULL) {
        return EXIT_FAILURE;
    }
    if (argc > 3) {
        return lisp_start() || measure(argv[1], argv[2], (any_function *)call_adapted, NULL, NULL);
    }
    long (*const entry)(long) = work_attaches(argv[1]) ? call_attached : call;
    return measure(argv[1], argv[2], (any_function *)entry, scm_init_guile, NULL);
}

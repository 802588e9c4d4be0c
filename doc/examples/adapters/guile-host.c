/* A plain C thread calls Guile, through guile-adapter.c. */
/* pkg-config: guile-3.0 */
#include "adapter.h"

#include <libguile.h>
#include <pthread.h>
#include <stdio.h>

static SCM procedure;

static void define_square(void *unused) {
    (void)unused;
    procedure = scm_gc_protect_object(scm_c_eval_string("(lambda (x) (* x x))"));
}

static void call_square(void *data) {
    long *number = data;
    *number = scm_to_long(scm_call_1(procedure, scm_from_long(*number)));
}

/* The plain function, which any thread may call. */
static long square(long number) {
    return lisp_call(call_square, &number) == FOSTER_OK ? number : -1;
}

static void *worker(void *unused) {
    printf("12 squared is %ld\n", square(12));
    return unused;
}

int main(void) {
    foster_status status = lisp_start();
    if (status == FOSTER_OK) {
        status = lisp_call(define_square, NULL);
    }
    if (status != FOSTER_OK) {
        (void)fprintf(stderr, "Guile did not start: %s. %s\n", foster_status_text(status),
                      foster_threads_last_error());
        return 1;
    }
    pthread_t thread;
    return pthread_create(&thread, NULL, worker, NULL) || pthread_join(thread, NULL);
}

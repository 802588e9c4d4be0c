/* A plain C thread calls ECL, through ecl-adapter.c. */
/* library: ecl */
#include "adapter.h"

#include <ecl/ecl.h>
#include <pthread.h>
#include <stdio.h>

static cl_object function;

static void define_square(void *unused) {
    (void)unused;
    ecl_register_root(&function);
    function = cl_eval(ecl_read_from_cstring("(lambda (x) (* x x))"));
}

static void call_square(void *data) {
    long *number = data;
    *number = ecl_to_long(cl_funcall(2, function, ecl_make_long(*number)));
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
        (void)fprintf(stderr, "ECL did not start: %s. %s\n", foster_status_text(status),
                      foster_threads_last_error());
        return 1;
    }
    pthread_t thread;
    return pthread_create(&thread, NULL, worker, NULL) || pthread_join(thread, NULL);
}

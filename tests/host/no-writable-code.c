/* Callbacks work where libffi gets no memory that is both writable and executable, as on OpenBSD.
 */
/* posix: way for a program to replace a library's function */
/* link: -rdynamic */
#include "tests/api/check.h"

static int refusals;

void *ffi_closure_alloc(size_t size, void **code);
void *ffi_closure_alloc(size_t size MAYBE_UNUSED, void **code MAYBE_UNUSED) {
    refusals++;
    return NULL;
}

int main(void) {
    MUST(foster_init(NULL));
    foster_fn half = NULL;
    const foster_status status =
        foster_function("(lambda (x) (/ x 2))", "long double(long double)", &half);
    if (refusals == 0) {
        tap_skip("closures without libffi's memory", "this linker binds libffi's own function");
    } else if (has_status(status, FOSTER_OK, "a callback is made without libffi's memory")) {
        tap_ok(((long double (*)(long double))half)(5) == 2.5, "and it can be called");
    }
    MUST(foster_shutdown(-1));
    return tap_done();
}

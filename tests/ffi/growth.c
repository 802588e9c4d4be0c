/* Short-lived callbacks do not grow the process. */
#include "tests/support/system.h"
#include "tests/support/tap.h"

#include <foster/foster.h>

static const char rounds[] =
    "(import (foster ffi))"
    "(define search (c-function \"void *bsearch(const void *, const void *, size_t, size_t,"
    "                                           int (*)(const void *, const void *))\"))"
    "(define item (c-new \"int\"))"
    "(lambda (count)"
    "  (define calls 0)"
    "  (define (compare a b) (set! calls (+ calls 1)) 0)"
    "  (do ((i 0 (+ i 1))) ((= i count) calls)"
    "    (search item item 1 1 compare)"
    "    (search item item 1 1 (c-callback \"int(void *, void *)\" compare 'lifetime 'one-use))))";

/* How much of a roomy heap has been touched depends on how collections fall among the allocations.
 * This one is so small that the first run touches it all, and that a leak in it would fill it. */
int main(void) {
    const foster_options options = {.size = sizeof options, .max_heap_size = 8 << 20};
    foster_fn code;
    foster_ref procedure;
    if (foster_init(&options) != FOSTER_OK || foster_eval(rounds, &procedure) != FOSTER_OK ||
        foster_callback(procedure, "long(long)", NULL, &code) != FOSTER_OK) {
        tap_bail("%s", foster_last_message());
    }
    long (*run)(long) = (long (*)(long))code;
    run(100000);
    const long before = peak_resident_size();
    tap_int(run(500000), 1000000,
            "a million callbacks for one call or one use are made and called");
    const long after = peak_resident_size();
    tap_note("the peak went from %ld to %ld", before, after);
    tap_ok(before > 0 && after < before + before / 4, "and the process stays the size it was");
    return tap_done();
}

/* Measures the making of sandboxes, all of which stay alive. */
#include "tests/bench/measurements.h"

#include <stdio.h>

/* The first one is left out, since it may load what the rest share. */
void measure_sandboxes(const subject *s) {
    call(s, 0);
    const double resident = resident_kib();
    const double start = clock_ns();
    for (size_t i = 0; i < s->size; i++) {
        call(s, (long)i);
    }
    const double elapsed = clock_ns() - start;
    printf("%.2f %.2f\n", elapsed / 1000 / (double)s->size,
           (resident_kib() - resident) / (double)s->size);
}

/* Takes one measurement of a Lisp. Every work is a Lisp function that C calls, and every answer is
 * checked. A peer in C links this; one that cannot be embedded loads it. */
#ifndef TESTS_BENCH_MEASURE_H
#define TESTS_BENCH_MEASURE_H

typedef long long_function(long);

/* The work's function, as text that is both Scheme and Common Lisp. It may use `collect`, a full
 * collection, and `c-labs`, C's labs; the peer defines both. A Common Lisp also defines Scheme's
 * `make-vector`, `vector-ref` and `vector-set!`. */
const char *work_source(const char *work);

/* Prints the result, and returns a process status. `size` is a number of threads or of megabytes,
 * as the work requires. For the work "attached", each thread first calls `attach`, and last
 * `detach`; either may be NULL. */
int measure(const char *work, const char *size, long_function *function, void (*attach)(void),
            void (*detach)(void));

#endif

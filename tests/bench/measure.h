/* Takes one measurement of a Lisp. Every work is a Lisp function that C calls, and every answer is
 * checked. A peer in C links this; one that cannot be embedded loads it. */
#ifndef TESTS_BENCH_MEASURE_H
#define TESTS_BENCH_MEASURE_H

#include <stdbool.h>

typedef void any_function(void);

/* The work's function, as text that is both Scheme and Common Lisp. It may use `collect`, a full
 * collection, and `c-labs`, C's labs; the peer defines both. A Common Lisp also defines Scheme's
 * `make-vector`, `vector-ref` and `vector-set!`. Only Foster can run the text of "pointers". */
const char *work_source(const char *work);

/* The C type of the pointer that `measure` must be given for the work. For "host-call" that points
 * to the peer's own C function, which gives its argument and 1 to the work's function. For
 * "sandboxes" it is the peer's own too: it makes a sandbox, keeps that, and adds 1. */
const char *work_type(const char *work);

/* Whether the work's threads are attached beforehand. */
bool work_attaches(const char *work);

/* Prints the result, and returns a process status. `size` is a number of threads or of megabytes,
 * as the work requires. For a work that attaches, each thread first calls `attach`, and last
 * `detach`; either may be NULL. */
int measure(const char *work, const char *size, any_function *function, void (*attach)(void),
            void (*detach)(void));

#endif

/* The table of works: for each, the Lisp function that is called, and how it is measured. */
#include "tests/bench/measure.h"

#include "tests/bench/measurements.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    const char *type;
    const char *source;
    void (*measure)(const subject *s);
} work_row;

#define LONG_TO_LONG "long (*)(long)"
#define ADD "(lambda (x y) (+ x y))"
#define SUBTRACT_POINTED_TO "(lambda (a b) (- (c-ref a) (c-ref b)))"
#define ADD_ONE "(lambda (x) (+ x 1))"
#define LIST_OF_10 \
    "(lambda (x) (do ((n 10 (- n 1)) (items '() (cons (+ x n) items))) ((= n 0) (car items))))"
#define CALL_LABS "(lambda (x) (do ((n 0 (+ n 1)) (y (+ x 1) (c-labs (- 0 y)))) ((= n x) y)))"
#define COLLECT "(lambda (x) (when (< x 0) (collect)) (+ x 1))"

static const work_row works[] = {
    {"callback", LONG_TO_LONG, ADD_ONE, measure_calls},
    {"attached", LONG_TO_LONG, ADD_ONE, measure_calls},
    {"sandboxed", LONG_TO_LONG, ADD_ONE, measure_calls},
    {"sandboxed-list", LONG_TO_LONG, LIST_OF_10, measure_calls},
    {"sandboxes", LONG_TO_LONG, NULL, measure_sandboxes},
    {"doubles", "double (*)(double, double)", ADD, measure_calls_with_doubles},
    {"pointers", "int (*)(const int *, const int *)", SUBTRACT_POINTED_TO,
     measure_calls_with_pointers},
    {"host-call", LONG_TO_LONG, ADD, measure_calls},
    {"list-of-10", LONG_TO_LONG, LIST_OF_10, measure_calls},
    {"latency", LONG_TO_LONG, LIST_OF_10, measure_latency},
    {"foreign-call", LONG_TO_LONG, CALL_LABS, measure_foreign_calls},
    {"new-thread", LONG_TO_LONG, ADD_ONE, measure_new_threads},
    {"idle-memory", LONG_TO_LONG, ADD_ONE, measure_idle_memory},
    {"pause", LONG_TO_LONG, COLLECT, measure_pause},
    {"sleepers", LONG_TO_LONG, COLLECT, measure_sleepers},
    {"many-threads", LONG_TO_LONG, LIST_OF_10, measure_many_threads},
    {"churn", LONG_TO_LONG, live_heap_source, measure_churn},
    {"spike", LONG_TO_LONG, live_heap_source, measure_spike},
};

static const work_row *find_work(const char *name) {
    for (size_t i = 0; i < sizeof works / sizeof *works; i++) {
        if (strcmp(works[i].name, name) == 0) {
            return &works[i];
        }
    }
    fail("no work has that name");
}

const char *work_source(const char *work) {
    return find_work(work)->source;
}

const char *work_type(const char *work) {
    return find_work(work)->type;
}

bool work_attaches(const char *work) {
    return strcmp(work, "attached") == 0 || strcmp(work, "sleepers") == 0;
}

int measure(const char *work, const char *size, any_function *function, void (*attach)(void),
            void (*detach)(void)) {
    const long count = strtol(size, NULL, 10);
    if (count < 1 || function == NULL) {
        fail("expected a function, and a positive number of threads or megabytes");
    }
    const bool attached = work_attaches(work);
    find_work(work)->measure(
        &(subject){function, attached ? attach : NULL, attached ? detach : NULL, (size_t)count});
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

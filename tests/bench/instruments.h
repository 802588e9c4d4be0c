/* What the measurements share: the function under test, a clock, the process's memory, quantiles,
 * and the threads that make the calls. */
#ifndef TESTS_BENCH_INSTRUMENTS_H
#define TESTS_BENCH_INSTRUMENTS_H

#include "tests/bench/measure.h"

#include <pthread.h>
#include <stddef.h>

enum { MAX_THREADS = 10000 };

/* What is measured. */
typedef struct {
    any_function *function;
    void (*attach)(void), (*detach)(void);
    size_t size; /* the row's argument: a number of threads, or megabytes of heap */
} subject;

_Noreturn void fail(const char *why);

/* Calls the subject's function as a long(long), and fails unless it gives the expected answer. */
static inline void call_expecting(const subject *s, long argument, long expected) {
    if (((long (*)(long))s->function)(argument) != expected) {
        fail("a call gave the wrong answer");
    }
}

/* The same, for the usual kind of function, which adds one to its argument. */
static inline void call(const subject *s, long argument) {
    call_expecting(s, argument, argument + 1);
}

double clock_ns(void);
void sleep_ms(long ms);

/* The process's resident size, and the greatest that it has been. */
double resident_kib(void);
double peak_resident_kib(void);

/* Sorts the samples. The fraction is under 1. */
double quantile(double *samples, size_t count, double fraction);

/* The median time of a few calls with this argument. */
double ns_a_long_call(const subject *s, long argument);

typedef struct {
    pthread_t thread;
    const subject *subject;
    double result;
    double *samples;
} worker;

extern worker workers[MAX_THREADS];

/* Starts a thread for each of the first `count` workers, with that worker as the argument of
 * `body`. The attributes may be NULL. */
void start_workers(const subject *s, size_t count, const pthread_attr_t *attributes,
                   void *(*body)(void *));

/* Returns the sum of their results. */
double join_workers(size_t count);

#endif

/* Measures calls that are made back to back. */
#include "tests/bench/measurements.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { WARM_UP_MS = 30, MEASURE_MS = 200, BATCH = 50, TIMED_CALLS = 300000 };

typedef enum { WARMING_UP, MEASURING, OVER } phase;
static _Atomic phase now;
static _Atomic size_t started, finished;

/* Makes `count` calls, and checks each answer. There is one for each C type of function. */
typedef void caller(const subject *s, int count);
static caller *make_calls;

static void call_with_long(const subject *s, int count) {
    for (int i = 0; i < count; i++) {
        call(s, i);
    }
}

static void call_with_doubles(const subject *s, int count) {
    double (*const add)(double, double) = (double (*)(double, double))s->function;
    for (int i = 0; i < count; i++) {
        if (add(i, 0.5) != i + 0.5) {
            fail("a call gave the wrong answer");
        }
    }
}

static void call_with_pointers(const subject *s, int count) {
    int (*const subtract)(const int *, const int *) =
        (int (*)(const int *, const int *))s->function;
    for (int i = 0; i < count; i++) {
        const int operands[] = {i, 7};
        if (subtract(&operands[0], &operands[1]) != i - 7) {
            fail("a call gave the wrong answer");
        }
    }
}

static double calls_during(const subject *s, phase current) {
    double calls = 0;
    while (now == current) {
        make_calls(s, BATCH);
        calls += BATCH;
    }
    return calls;
}

static void *keep_calling(void *data) {
    worker *self = data;
    if (self->subject->attach != NULL) {
        self->subject->attach();
    }
    make_calls(self->subject, 1);
    started++;
    calls_during(self->subject, WARMING_UP);
    self->result = calls_during(self->subject, MEASURING);
    if (self->subject->detach != NULL) {
        self->subject->detach();
    }
    finished++;
    return NULL;
}

/* The time that passes for each call that any of the threads completes. */
static double ns_a_call(const subject *s, caller *chosen) {
    make_calls = chosen;
    start_workers(s, s->size, NULL, keep_calling);
    sleep_ms(WARM_UP_MS);
    while (started < s->size) {
        sleep_ms(1);
    }
    const double start = clock_ns();
    now = MEASURING;
    sleep_ms(MEASURE_MS);
    now = OVER;
    const double calls = join_workers(s->size);
    if (finished < s->size) {
        fail("the Lisp ended one of the calling threads");
    }
    if (calls == 0) {
        fail("no batch of calls began in the time allowed");
    }
    return (clock_ns() - start) / calls;
}

void measure_calls(const subject *s) {
    printf("%.2f\n", ns_a_call(s, call_with_long));
}

void measure_calls_with_doubles(const subject *s) {
    printf("%.2f\n", ns_a_call(s, call_with_doubles));
}

void measure_calls_with_pointers(const subject *s) {
    printf("%.2f\n", ns_a_call(s, call_with_pointers));
}

/* The work calls C as many times as its argument says. The first run that is long enough counts. */
void measure_foreign_calls(const subject *s) {
    long count = 1;
    double ns = 0;
    while (ns < MEASURE_MS * 1e6) {
        count *= 2;
        const double start = clock_ns();
        call(s, count);
        ns = clock_ns() - start;
    }
    printf("%.2f\n", ns / (double)count);
}

static void *time_each_call(void *data) {
    const worker *self = data;
    call(self->subject, 0);
    for (long i = 0; i < TIMED_CALLS; i++) {
        const double start = clock_ns();
        call(self->subject, i);
        self->samples[i] = clock_ns() - start;
    }
    return NULL;
}

/* Each figure includes one reading of the clock. */
void measure_latency(const subject *s) {
    const size_t count = s->size * TIMED_CALLS;
    double *samples = calloc(count, sizeof *samples);
    if (samples == NULL || s->size > MAX_THREADS) {
        fail("too many threads");
    }
    for (size_t i = 0; i < s->size; i++) {
        workers[i].samples = samples + i * TIMED_CALLS;
    }
    start_workers(s, s->size, NULL, time_each_call);
    join_workers(s->size);
    printf("%.0f", quantile(samples, count, 0.5));
    printf(" %.0f", quantile(samples, count, 0.99));
    printf(" %.0f\n", quantile(samples, count, 0.999));
    free(samples);
}

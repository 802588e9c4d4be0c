/* Measures a Lisp that has a large live heap: how long a periodic callback takes while the heap is
 * churned, and how much memory goes back to the system once the heap is dropped. */
#include "tests/bench/measurements.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

/* ---- The live heap ---- */

/* The heap is a vector of lists. Its first SHORT_LISTS slots are the periodic callback's, and the
 * rest hold the bulk of the data. The source below has the same numbers. */
enum { SLOTS = 131072, SHORT_LISTS = 1000, SHORT_LENGTH = 10, LONG_LENGTH = 1000 };
enum { COLLECT = -1, DROP_ALL = -2 };
enum { PAIR_BYTES = 16 };

/* Given a slot, the function stores there a new list of that slot's number, and answers with the
 * first item plus the length of the list that was there before. */
const char live_heap_source[] =
    "(let ((lists (make-vector 131072 '(0))))"
    "  (lambda (x)"
    "    (cond ((= x -1) (collect) 0)"
    "          ((= x -2) (do ((i 0 (+ i 1))) ((= i 131072) 0) (vector-set! lists i '(0))))"
    "          ((>= x 0)"
    "           (do ((old (vector-ref lists x))"
    "                (n (if (< x 1000) 10 1000) (- n 1))"
    "                (items '() (cons x items)))"
    "               ((= n 0) (vector-set! lists x items) (+ (car old) (length old))))))))";

static void replace_list(const subject *s, long slot) {
    call_expecting(s, slot, slot + (slot < SHORT_LISTS ? SHORT_LENGTH : LONG_LENGTH));
}

/* Returns how many long lists it made. */
static long fill_heap(const subject *s) {
    const double long_lists = (double)s->size * 1e6 / (LONG_LENGTH * PAIR_BYTES);
    if (SHORT_LISTS + long_lists > SLOTS) {
        fail("expected at most 2000 megabytes");
    }
    for (long slot = 0; slot < SHORT_LISTS + (long)long_lists; slot++) {
        call_expecting(s, slot, 1);
    }
    return (long)long_lists;
}

static double megabytes(double kib) {
    return kib * 1024 / 1e6;
}

/* ---- A callback each millisecond, while the heap is churned ---- */

enum {
    PERIOD_NS = 1000000,
    MAX_PERIODS = 600000,
    MIN_CHURN_SECONDS = 5,
    MIN_TURNOVERS = 6, /* how many times the size of the live heap is allocated */
    COLLECTIONS_TIMED = 3
};

static double latencies[MAX_PERIODS];
static _Atomic size_t periods;
static atomic_bool churn_is_over;

/* Returns whether a signal's handler ran during the sleep. */
static bool sleep_until(int64_t ns) {
    const struct timespec time = {.tv_sec = (time_t)(ns / 1000000000),
                                  .tv_nsec = (long)(ns % 1000000000)};
    bool interrupted = false;
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL) == EINTR) {
        interrupted = true;
    }
    return interrupted;
}

/* No call is left out: those that fall due during a long one are made as soon as it ends. A call's
 * latency is its own duration, plus the backlog: how late it would begin, because of the calls
 * before it, if the kernel always woke this thread on time. */
static void *call_periodically(void *data) {
    const worker *self = data;
    replace_list(self->subject, 0);
    double backlog = 0;
    for (int64_t due = (int64_t)clock_ns(); !churn_is_over || backlog > 0; due += PERIOD_NS) {
        if (periods == MAX_PERIODS) {
            fail("the churn took too long");
        }
        const bool interrupted = sleep_until(due);
        const double start = clock_ns();
        if (interrupted) {
            /* A collector stopped this thread with a signal, so the late start is the Lisp's. */
            backlog = start - (double)due;
        }
        replace_list(self->subject, (long)(periods % SHORT_LISTS));
        const double latency = backlog + (clock_ns() - start);
        latencies[periods++] = latency;
        backlog = latency > PERIOD_NS ? latency - PERIOD_NS : 0;
    }
    return NULL;
}

/* Replaces long lists in a random order, which is the same in every run. */
static void churn(const subject *s, long long_lists) {
    const double earliest_end = clock_ns() + MIN_CHURN_SECONDS * 1e9;
    uint64_t random = 1;
    for (long i = 0; i < MIN_TURNOVERS * long_lists || clock_ns() < earliest_end; i++) {
        random = random * UINT64_C(6364136223846793005) + 1;
        replace_list(s, SHORT_LISTS + (long)(random >> 33) % long_lists);
    }
}

static double ns_a_collection(const subject *s) {
    double samples[COLLECTIONS_TIMED];
    for (size_t i = 0; i < COLLECTIONS_TIMED; i++) {
        const double start = clock_ns();
        call_expecting(s, COLLECT, 0);
        samples[i] = clock_ns() - start;
    }
    return quantile(samples, COLLECTIONS_TIMED, 0.5);
}

void measure_churn(const subject *s) {
    const long long_lists = fill_heap(s);
    start_workers(s, 1, NULL, call_periodically);
    while (periods == 0) {
        sleep_ms(1);
    }
    churn(s, long_lists);
    churn_is_over = true;
    join_workers(1);
    const double peak_kib = peak_resident_kib();
    const double collection = ns_a_collection(s);

    printf("%.1f", quantile(latencies, periods, 0.99) / 1000);
    printf(" %.1f", quantile(latencies, periods, 0.999) / 1000);
    printf(" %.1f", latencies[periods - 1] / 1000); /* the longest, now that they are sorted */
    printf(" %.0f %.0f\n", collection / 1000, megabytes(peak_kib));
}

/* ---- Memory after a spike ---- */

enum { IDLE_MS = 5000 };

void measure_spike(const subject *s) {
    const long long_lists = fill_heap(s);
    replace_list(s, SHORT_LISTS + long_lists - 1); /* checks that the lists are as asked for */
    call_expecting(s, DROP_ALL, 0);
    sleep_ms(IDLE_MS);
    printf("%.0f %.0f\n", megabytes(peak_resident_kib()), megabytes(resident_kib()));
}

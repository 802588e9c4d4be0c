/* The ways to measure a work. Each prints its figures on one line, in the order of that work's
 * labels in report.awk. doc/performance.md says what they mean. */
#ifndef TESTS_BENCH_MEASUREMENTS_H
#define TESTS_BENCH_MEASUREMENTS_H

#include "tests/bench/instruments.h"

/* measure-calls.c */
void measure_calls(const subject *s);
void measure_calls_with_doubles(const subject *s);
void measure_calls_with_pointers(const subject *s);
void measure_foreign_calls(const subject *s);
void measure_latency(const subject *s);

/* measure-threads.c */
void measure_new_threads(const subject *s);
void measure_idle_memory(const subject *s);
void measure_pause(const subject *s);
void measure_sleepers(const subject *s);
void measure_many_threads(const subject *s);

/* measure-heap.c, whose subject's function is made from this source */
extern const char live_heap_source[];
void measure_churn(const subject *s);
void measure_spike(const subject *s);

/* measure-sandboxes.c */
void measure_sandboxes(const subject *s);

#endif

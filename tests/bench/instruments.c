/* The clock, memory gauges, quantiles and threads that the measurements share. */
#include "tests/bench/instruments.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

_Noreturn void fail(const char *why) {
    fprintf(stderr, "measure: %s\n", why);
    _Exit(EXIT_FAILURE);
}

double clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* A peer's collector may interrupt a sleep. */
void sleep_ms(long ms) {
    struct timespec left = {.tv_sec = ms / 1000, .tv_nsec = ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

static double status_kib(const char *field) {
    char line[256];
    double kib = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status != NULL && fgets(line, sizeof line, status) != NULL) {
        if (strncmp(line, field, strlen(field)) == 0) {
            kib = strtod(line + strlen(field), NULL);
        }
    }
    if (status == NULL || fclose(status) != 0) {
        fail("cannot read the resident size");
    }
    return kib;
}

double resident_kib(void) {
    return status_kib("VmRSS:");
}

double peak_resident_kib(void) {
    return status_kib("VmHWM:");
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double quantile(double *samples, size_t count, double fraction) {
    qsort(samples, count, sizeof *samples, compare_doubles);
    return samples[(size_t)(fraction * (double)count)];
}

double ns_a_long_call(const subject *s, long argument) {
    enum { LONG_CALLS = 11 };
    double samples[LONG_CALLS];
    for (size_t i = 0; i < LONG_CALLS; i++) {
        const double start = clock_ns();
        call(s, argument);
        samples[i] = clock_ns() - start;
    }
    return quantile(samples, LONG_CALLS, 0.5);
}

worker workers[MAX_THREADS];

void start_workers(const subject *s, size_t count, const pthread_attr_t *attributes,
                   void *(*body)(void *)) {
    if (count > MAX_THREADS) {
        fail("expected at most 10000 threads");
    }
    for (size_t i = 0; i < count; i++) {
        workers[i].subject = s;
        if (pthread_create(&workers[i].thread, attributes, body, &workers[i]) != 0) {
            fail("cannot make a thread");
        }
    }
}

double join_workers(size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        pthread_join(workers[i].thread, NULL);
        sum += workers[i].result;
    }
    return sum;
}

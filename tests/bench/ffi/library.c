/* The C functions that the programs in this folder call. They are in a shared library of their own,
 * so that no compiler knows them and can do without the call. */
#include "tests/bench/ffi/library.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int add_one(int number) {
    return number + 1;
}

double add_doubles(double a, double b) {
    return a + b;
}

int text_length(const char *text) {
    return (int)strlen(text);
}

int read_int(const int *place) {
    return *place;
}

void fill_shuffled(int *numbers, int count) {
    uint64_t state = 1;
    for (int i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        const uint32_t other = (uint32_t)(state >> 32) % (uint32_t)(i + 1);
        numbers[i] = numbers[other];
        numbers[other] = i;
    }
}

int count_misplaced(const int *numbers, int count) {
    int misplaced = 0;
    for (int i = 0; i < count; i++) {
        misplaced += numbers[i] != i;
    }
    return misplaced;
}

static int comparisons;

static int compare_and_count(const void *a, const void *b) {
    comparisons++;
    return *(const int *)a - *(const int *)b;
}

int count_comparisons(int *numbers, int count) {
    comparisons = 0;
    fill_shuffled(numbers, count);
    qsort(numbers, (size_t)count, sizeof *numbers, compare_and_count);
    return comparisons;
}

double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

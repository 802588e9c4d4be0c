/* What library.c exports. Each program in this folder declares the same in its own language. */
#ifndef TESTS_BENCH_FFI_LIBRARY_H
#define TESTS_BENCH_FFI_LIBRARY_H

int add_one(int number);
double add_doubles(double a, double b);
int text_length(const char *text);
int read_int(const int *place);

/* Stores the numbers from 0 to count - 1, in a random order that is the same each time. */
void fill_shuffled(int *numbers, int count);

/* How many of those numbers are not where sorting would put them. */
int count_misplaced(const int *numbers, int count);

/* How many comparisons qsort makes to sort them, so that no timed comparator need count. */
int count_comparisons(int *numbers, int count);

/* The clock of the peers, since Lua has none for the time that passes. */
double monotonic_seconds(void);

#endif

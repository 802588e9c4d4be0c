/* The file /tmp/perf-PID.map, from which Linux's perf takes the names of generated code. */
#ifndef RUNTIME_OS_PERF_H
#define RUNTIME_OS_PERF_H

#include <stddef.h>

/* Appends one whole line, from any thread that is outside. A line that cannot be written safely is
 * dropped. From the first line on, the child of each fork gets a file with the lines so far. It may
 * change errno. */
void os_append_to_perf_map(const char *line, size_t size);

#endif

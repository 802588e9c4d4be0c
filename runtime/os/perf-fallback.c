/* For a system that has no perf. */
#include "runtime/os/perf.h"

void os_append_to_perf_map(const char *line, size_t size) {
    (void)line;
    (void)size;
}

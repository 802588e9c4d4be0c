/* foster_get_counters. */
#include "runtime/vm/state/counters.h"

#include "ffi/embed/request.h"

#include <string.h>

static value fill_counters(context *cx, request *self __attribute__((unused)), void *data) {
    foster_counters *out = data;
    const vm_counts counts = read_counts(cx);
    const foster_counters now = {out->size, counts.entries, counts.trace_time};
    memset(out, 0, now.size);
    memcpy(out, &now, now.size < sizeof now ? now.size : sizeof now);
    return UNSPECIFIED;
}

foster_status foster_get_counters(foster_counters *out) {
    if (out == NULL || out->size < sizeof out->size) {
        return status_fail(FOSTER_INVALID_ARGUMENT,
                           "foster_get_counters: expected a struct with its size set");
    }
    return request_run(REQUEST(fill_counters, out), NULL);
}

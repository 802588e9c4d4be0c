/* foster_get_counters. */
#include "runtime/vm/state/counters.h"

#include "common/sized-struct.h"
#include "ffi/embed/request.h"

static value fill_counters(context *cx, request *self __attribute__((unused)), void *data) {
    foster_counters *out = data;
    const vm_counts counts = read_counts(cx);
    const foster_counters now = {sizeof now, counts.entries, counts.trace_time};
    sized_copy(out, &now);
    return UNSPECIFIED;
}

foster_status foster_get_counters(foster_counters *out) {
    if (out == NULL || !sized_has_size(out)) {
        return status_fail(FOSTER_INVALID_ARGUMENT,
                           "foster_get_counters: expected a struct with its size set");
    }
    return request_run(REQUEST(fill_counters, out), NULL);
}

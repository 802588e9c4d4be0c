/* What the tests of sandboxes share. */
#ifndef TESTS_API_SANDBOX_H
#define TESTS_API_SANDBOX_H

#include "tests/api/check.h"

enum { KIB = 1024, MIB = 1024 * KIB, NO_TIMEOUT = -1 };

static inline foster_ref sandbox_with(const char *imports, size_t max_memory, long timeout_ms) {
    const foster_sandbox_options options = {sizeof options, imports, max_memory, timeout_ms};
    foster_ref box;
    MUST(foster_sandbox(&options, &box));
    return box;
}

static inline foster_status run_in(foster_ref box, const char *script) {
    return foster_eval_in(box, "script.scm", script, NULL);
}

static inline foster_ref value_in(foster_ref box, const char *script) {
    foster_ref result;
    MUST(foster_eval_in(box, "script.scm", script, &result));
    return result;
}

static inline void gives_in(foster_ref box, const char *script, const char *wanted,
                            const char *claim) {
    foster_ref result;
    if (foster_eval_in(box, "script.scm", script, &result) == FOSTER_OK) {
        prints_as(result, wanted, claim);
        foster_release(result);
    } else {
        tap_string(foster_last_message(), wanted, "%s", claim);
    }
}

static inline size_t memory_of(foster_ref box) {
    size_t bytes;
    MUST(foster_sandbox_memory(box, &bytes));
    return bytes;
}

static inline size_t live_heap(void) {
    MUST(foster_eval("(import (only (foster gc) collect-garbage)) (collect-garbage)", NULL));
    return (size_t)statistics().heap_in_use;
}

/* Text that an output hook has been given. */
typedef struct {
    char text[256];
    size_t size;
} transcript;

static inline foster_status record_output(foster_stream stream, const char *bytes, size_t size,
                                          void *data) {
    transcript *self = data;
    const int room = (int)(sizeof self->text - self->size);
    const int added = snprintf(self->text + self->size, (size_t)room, "%s%.*s",
                               stream == FOSTER_STDERR ? "!" : "", (int)size, bytes);
    self->size += (size_t)(added < room ? added : room - 1);
    return FOSTER_OK;
}

#endif

/* Gives a runtime any thread's id, state, stack and name. */
#include "common/sized-struct.h"
#include "threads/base/status.h"
#include "threads/safepoint/span.h"

typedef struct {
    const thread_record *subject;
    foster_thread_info info;
} query;

static void describe_outside(void *data) {
    query *q = data;
    record_describe(q->subject, &q->info);
}

foster_status foster_thread_describe(const foster_thread *thread, foster_thread_info *out) {
    if (thread == NULL || out == NULL || !sized_has_size(out)) {
        return refuse_with(FOSTER_INVALID_ARGUMENT,
                           "foster_thread_describe needs a thread, and a struct with its size set");
    }
    query q = {.subject = (const thread_record *)thread};
    span_outside_if_managed(describe_outside, &q);
    if (q.subject == this_record && record_is_managed(q.subject)) {
        q.info.state = FOSTER_THREAD_MANAGED;
    }
    sized_copy(out, &q.info);
    return FOSTER_OK;
}

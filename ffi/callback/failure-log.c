/* Keeps the latest failed callbacks of a world in a ring, which takes no lock. */
#include "ffi/callback/failure-log.h"

#include "ffi/callback/incoming-call.h"
#include "runtime/number/number.h"
#include "runtime/trace/report.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/vector.h"
#include "runtime/vm/threads/thread.h"

enum { FAILURES_KEPT = 16 };

/* The contents of ROOT_FAILED_CALLBACKS, from the first failure on. Scheme never sees it. */
typedef struct {
    object_header header;
    atomic_size_t count;         /* of all failures so far */
    value latest[FAILURES_KEPT]; /* records, or zeroes where the ring is not yet filled */
} failure_log;

static failure_log *log_if_any(const context *cx) {
    const value found = root_get(cx, ROOT_FAILED_CALLBACKS);
    return is_true(found) ? object_of(found) : NULL;
}

/* Makes the log if there is none. Returns NULL if the heap is full. */
static failure_log *log_of(context *cx) {
    failure_log *made =
        log_if_any(cx) == NULL ? allocate_object(cx, KIND_INTERNAL, sizeof *made) : NULL;
    if (made != NULL) {
        slot_replace(&cx->world->roots[ROOT_FAILED_CALLBACKS], FALSE_VALUE, object_value(made));
    }
    return log_if_any(cx);
}

value log_failure(context *cx, const activation *owner, const transfer *what) {
    need_floating(current_activation(cx));
    const failure cause = failure_by(what);
    failure_log *log = log_of(cx);
    const scheme_thread *thread = log != NULL ? current_thread(cx) : NULL;
    if (thread == NULL) {
        return FAILED;
    }
    const size_t earlier = atomic_fetch_add(&log->count, 1);
    const value fields = LIST(cx, integer_from_uint64(cx, (uint64_t)earlier + 1),
                              integer_from_int64(cx, foster_clock()), thread->head.name,
                              callback_of(owner), callback_arguments(cx, owner), cause.raised,
                              string_from_c(cx, describe_failure(cx, &cause)), cause.trace);
    const value made = fields != FAILED ? vector_from_list(cx, fields) : FAILED;
    if (made != FAILED) {
        slot_set(&log->latest[earlier % FAILURES_KEPT], made);
    }
    return made;
}

PRIMITIVE(failed_callbacks, "(%failed-callbacks)",
          "A list of the records in the log, in no order.") {
    const failure_log *log = log_if_any(cx);
    value found = NIL;
    for (size_t i = 0; log != NULL && i < FAILURES_KEPT; i++) {
        const value each = slot_get(&log->latest[i]);
        found = is_vector(each) ? cons(cx, each, found) : found;
    }
    return found;
}

/* Holds every other thread at a safepoint, and lets the holder look at them. */
#include "threads/inspect/hold-others.h"

#include "threads/base/status.h"
#include "threads/collector/collector-thread.h"
#include "threads/collector/gc-inhibit.h"
#include "threads/safepoint/handshake.h"
#include "threads/safepoint/lock.h"
#include "threads/safepoint/span.h"

static void begin_outside(void *r) {
    lock_acquire_outside(&thread_list_lock);
    inhibit_bind(r);
    handshake_stop(REQUEST_HOLD, r);
}

void foster_thread_hold_others(foster_thread *thread) {
    thread_record *r = record_of(thread);
    if (r->holds++ == 0) {
        span_outside(r, begin_outside, r);
    }
}

/* A collection that is due runs before the next holder's turn, so holders cannot starve it. */
void hold_end(thread_record *r) {
    r->holds = 0;
    handshake_resume(REQUEST_HOLD);
    inhibit_unbind(r);
    collector_keep_pace(r);
    foster_lock_release(&thread_list_lock);
}

static void end_outside(void *r) {
    hold_end(r);
}

void foster_thread_release_others(foster_thread *thread) {
    thread_record *r = record_of(thread);
    if (r->holds > 1) {
        r->holds--;
    } else if (r->holds == 1) {
        span_outside(r, end_outside, r);
    }
}

foster_thread *foster_thread_next(const foster_thread *previous) {
    thread_record *r =
        previous != NULL ? ((const thread_record *)previous)->next : thread_list_first;
    while (r != NULL && r->stage != STAGE_BUILT) {
        r = r->next;
    }
    return r != NULL ? &r->head : NULL;
}

typedef struct {
    const thread_record *subject;
    foster_thread_info info;
} query;

static void describe_outside(void *data) {
    query *q = data;
    record_describe(q->subject, &q->info);
}

foster_status foster_thread_describe(const foster_thread *thread, foster_thread_info *out) {
    if (thread == NULL || out == NULL || out->size < sizeof out->size) {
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

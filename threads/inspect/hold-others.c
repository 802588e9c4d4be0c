/* Holds: one thread stops all others at safepoints, without collecting, and walks their records. */
#include "threads/inspect/hold-others.h"

#include "threads/collector/gc-inhibit.h"
#include "threads/collector/request.h"
#include "threads/safepoint/handshake.h"
#include "threads/safepoint/lock.h"
#include "threads/safepoint/span.h"
#include "threads/safepoint/thread-list.h"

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

/* A collection that is due runs before the thread list's lock is released, so that a series of
 * holds cannot starve it. */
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

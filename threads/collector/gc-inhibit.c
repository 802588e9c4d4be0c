/* Binds and unbinds GC-inhibit.
 *
 * An inhibiting thread may need bdwgc's lock to allocate, so a collection that had begun could not
 * wait for it. Instead bdwgc is disabled from the first binding in the process to the last
 * unbinding. Overlapping bindings could keep it disabled for ever, so a thread lets any pending
 * collection run before it binds. */
#include "threads/collector/gc-inhibit.h"

#include "threads/base/clock.h"
#include "threads/base/event-count.h"
#include "threads/base/hooks.h"
#include "threads/bdwgc/static-data.h"
#include "threads/collector/await.h"
#include "threads/collector/request.h"
#include "threads/collector/schedule.h"
#include "threads/os/bdwgc.h"
#include "threads/safepoint/lock.h"
#include "threads/safepoint/span.h"

static void add_inhibitor(void) {
    lock_acquire_outside(&schedule.lock);
    schedule.bindings++;
    if (schedule.inhibitors++ == 0) {
        static_data_release();
        GC_disable();
    }
    foster_lock_release(&schedule.lock);
}

static void remove_inhibitor(void) {
    lock_acquire_outside(&schedule.lock);
    if (--schedule.inhibitors == 0) {
        GC_enable();
        schedule_if_due();
    }
    if (schedule_may_begin()) {
        /* Without a collector thread, one of the waiting threads must start the collection. */
        event_count_signal(schedule.has_thread ? &schedule.wanted : &schedule.changed);
    }
    foster_lock_release(&schedule.lock);
}

void inhibit_bind(thread_record *r) {
    if (r->inhibits++ == 0) {
        add_inhibitor();
    }
}

void inhibit_unbind(thread_record *r) {
    if (--r->inhibits == 0) {
        remove_inhibitor();
    }
}

/* The value of schedule.finished when a thread last gave up waiting for inhibitors. */
static uint64_t stalled_after = UINT64_MAX;

/* Whether some thread has already given up waiting for the pending collection. */
static bool is_stalled(void) {
    return stalled_after == schedule.finished;
}

/* Whether the thread should go on waiting for the pending collection before it binds. A thread that
 * is being adopted waits only while all the inhibitors could be other adoptions, which are brief.
 * It must not wait long, since the call that caused its adoption may have a deadline. */
static bool should_wait(const thread_record *r) {
    return r->stage == STAGE_BUILT ? !record_should_give_up(r)
                                   : schedule.inhibitors <= schedule.adoptions &&
                                         !(is_stalled() && schedule.inhibitors > 0);
}

/* Lets a collection that is due run before the caller binds. The wait is bounded, since one of the
 * present inhibitors may be waiting for the caller. */
static void await_due_collection(thread_record *r) {
    collection_wait wait = await_begin(r, 0);
    if (schedule.inhibitors > 0) {
        schedule_if_due();
    }
    const int64_t deadline = schedule.pending ? sys_clock() + STALL_TIME : 0;
    bool overdue = false;
    while (await_is_pending(&wait) && !overdue && should_wait(r) && await_step(&wait)) {
        overdue = await_is_pending(&wait) && schedule.inhibitors > 0 && sys_clock() >= deadline;
    }
    const bool is_news = overdue && !is_stalled();
    stalled_after = overdue ? schedule.finished : stalled_after;
    await_end();
    if (is_news) {
        hooks_log("a collection has been due for seconds, but a thread still binds GC-inhibit");
    }
}

void inhibit_begin_adoption(thread_record *r) {
    await_due_collection(r);
    lock_acquire_outside(&schedule.lock);
    schedule.adoptions++;
    foster_lock_release(&schedule.lock);
}

void inhibit_end_adoption(void) {
    lock_acquire_outside(&schedule.lock);
    schedule.adoptions--;
    foster_lock_release(&schedule.lock);
}

static void bind_outside(void *r) {
    await_due_collection(r);
    inhibit_bind(r);
}

static void unbind_outside(void *r) {
    inhibit_unbind(r);
    collector_keep_pace(r);
}

void foster_thread_inhibit(foster_thread *thread) {
    thread_record *r = record_of(thread);
    if (r->inhibits > 0) {
        r->inhibits++;
    } else {
        span_outside(r, bind_outside, r);
    }
}

void foster_thread_uninhibit(foster_thread *thread) {
    thread_record *r = record_of(thread);
    if (r->inhibits > 1) {
        r->inhibits--;
    } else if (r->inhibits == 1) {
        span_outside(r, unbind_outside, r);
    }
}

/* Lets threads in to bdwgc: one at a time, or registered once it is shared. */
#include "threads/door.h"

#include "threads/mutex.h"
#include "threads/os/bdwgc.h"
#include "threads/os/registers.h"
#include "threads/registration.h"
#include "threads/sharing.h"
#include "threads/span.h"

/* A refill takes less than this, and a sleep and a wake take more. */
enum { SPIN_TIME = 20 * MICROSECOND };

static foster_lock lock;
static atomic_uint visitors;

/* Guarded by the lock. bdwgc's own pace is suspended while any registered visit lasts: a collection
 * that began within one would wait for the loader's lock while it held bdwgc's. */
static unsigned registered_visits;
static int host_suspended_pace;

void door_lock(void) {
    if (mutex_try(&lock)) {
        return;
    }
    for (const int64_t end = sys_clock() + SPIN_TIME; sys_clock() < end;) {
        if (mutex_try(&lock)) {
            return;
        }
    }
    mutex_acquire(&lock);
}

void door_unlock(void) {
    foster_lock_release(&lock);
}

void door_start_alone(thread_record *starter) {
    sharing_start_alone(starter, &lock);
}

bool door_has_visitors(void) {
    return atomic_load_explicit(&visitors, memory_order_relaxed) > 0;
}

void door_enter(thread_record *r, void *bottom) {
    atomic_fetch_add_explicit(&visitors, 1, memory_order_relaxed);
    r->visits++;
    door_lock();
    sharing_review(r);
    if (sharing_has_begun()) {
        if (registered_visits++ == 0) {
            host_suspended_pace = GC_get_disable_automatic_collection();
            GC_set_disable_automatic_collection(1);
        }
        door_unlock();
        registration_begin(r, bottom);
    }
}

void door_leave(thread_record *r) {
    if (sharing_has_begun()) {
        registration_end(r);
        door_lock();
        if (--registered_visits == 0) {
            GC_set_disable_automatic_collection(host_suspended_pace);
        }
    }
    door_unlock();
    r->visits--;
    atomic_fetch_sub_explicit(&visitors, 1, memory_order_relaxed);
}

__attribute__((noinline)) void door_visit(thread_record *r, void (*body)(void *), void *data) {
    door_enter(r, __builtin_frame_address(0));
    sys_forget_scratch_registers();
    body(data);
    door_leave(r);
}

typedef struct {
    thread_record *record;
    void (*body)(void *);
    void *data;
} visit;

static void visit_outside(void *data) {
    const visit *v = data;
    door_visit(v->record, v->body, v->data);
}

void door_visit_from_managed(thread_record *r, void (*body)(void *), void *data) {
    span_outside(r, visit_outside, &(visit){r, body, data});
}

void door_pass(thread_record *r) {
    door_lock();
    sharing_review(r);
    door_unlock();
}

static void invoke_finalizers(void *data) {
    (void)data;
    GC_invoke_finalizers();
}

/* A finalizer that collects leaves the rest to the loop that called it. */
void door_finalize(thread_record *r) {
    if (sharing_has_begun() && r->visits == 0 && !GC_get_finalize_on_demand() &&
        GC_should_invoke_finalizers()) {
        door_visit(r, invoke_finalizers, NULL);
    }
}

void door_after_fork(void) {
    const unsigned own = this_record != NULL ? this_record->visits : 0;
    if (registered_visits > 0 && own == 0) {
        GC_set_disable_automatic_collection(host_suspended_pace);
    }
    registered_visits = own;
    atomic_store(&visitors, own);
}

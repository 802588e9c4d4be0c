/* Accesses to bdwgc (see access.h). Threads use bdwgc one at a time, under the access lock, until
 * bdwgc is shared. After that they register with bdwgc instead. */
#include "threads/bdwgc/access.h"

#include "threads/base/clock.h"
#include "threads/base/wait-counts.h"
#include "threads/bdwgc/gate.h"
#include "threads/bdwgc/registration.h"
#include "threads/bdwgc/sharing.h"
#include "threads/os/bdwgc.h"
#include "threads/os/registers.h"
#include "threads/safepoint/lock.h"
#include "threads/safepoint/span.h"

/* How long to spin for the lock. This is longer than the refill of a batch takes, and shorter than
 * going to sleep and being woken. */
enum { SPIN_TIME = 20 * MICROSECOND };

static foster_lock lock;
static atomic_uint demand;

/* The lock guards both variables. bdwgc's automatic collection is off during any registered access:
 * a collection that began within one would wait for the loader's lock while it owned bdwgc's. */
static unsigned registered_accesses;
static int host_disabled_automatic_gc;

void access_lock(void) {
    if (lock_try(&lock)) {
        return;
    }
    for (const int64_t end = sys_clock() + SPIN_TIME; sys_clock() < end;) {
        if (lock_try(&lock)) {
            return;
        }
    }
    lock_acquire_outside(&lock);
}

void access_unlock(void) {
    foster_lock_release(&lock);
}

void access_start_alone(thread_record *starter) {
    sharing_start_alone(starter, &lock);
}

bool access_is_in_demand(void) {
    return atomic_load_explicit(&demand, memory_order_relaxed) > 0;
}

void access_begin(thread_record *r, void *bottom) {
    atomic_fetch_add_explicit(&demand, 1, memory_order_relaxed);
    r->access_depth++;
    access_lock();
    sharing_update(r);
    if (sharing_has_begun()) {
        if (registered_accesses++ == 0) {
            host_disabled_automatic_gc = GC_get_disable_automatic_collection();
            GC_set_disable_automatic_collection(1);
        }
        access_unlock();
        registration_begin(r, bottom);
    }
}

void access_end(thread_record *r) {
    if (sharing_has_begun()) {
        registration_end(r);
        access_lock();
        if (--registered_accesses == 0) {
            GC_set_disable_automatic_collection(host_disabled_automatic_gc);
        }
    }
    access_unlock();
    r->access_depth--;
    atomic_fetch_sub_explicit(&demand, 1, memory_order_relaxed);
}

__attribute__((noinline)) void access_run(thread_record *r, void (*body)(void *), void *data) {
    access_begin(r, __builtin_frame_address(0));
    sys_forget_scratch_registers();
    body(data);
    access_end(r);
}

typedef struct {
    thread_record *record;
    void (*body)(void *);
    void *data;
} access_call;

static void run_outside(void *data) {
    const access_call *call = data;
    access_run(call->record, call->body, call->data);
}

void access_run_from_managed(thread_record *r, void (*body)(void *), void *data) {
    if (gate_is_closed()) {
        wait_counts_add(FOSTER_WAITED_FOR_OTHER_CODE);
    }
    span_outside(r, run_outside, &(access_call){r, body, data});
}

void access_register_if_expected(thread_record *r) {
    access_lock();
    sharing_update(r);
    access_unlock();
}

static void invoke_finalizers(void *data) {
    (void)data;
    GC_invoke_finalizers();
}

/* Does nothing if the thread is already within an access, as it is while it runs a finalizer. So
 * when a finalizer itself collects, the remaining finalizers are left to the loop that called that
 * finalizer. */
void access_run_host_finalizers(thread_record *r) {
    if (sharing_runs_finalizers() && r->access_depth == 0 && GC_should_invoke_finalizers()) {
        access_run(r, invoke_finalizers, NULL);
    }
}

void access_after_fork(void) {
    const unsigned own = this_record != NULL ? this_record->access_depth : 0;
    if (registered_accesses > 0 && own == 0) {
        GC_set_disable_automatic_collection(host_disabled_automatic_gc);
    }
    registered_accesses = own;
    atomic_store(&demand, own);
}

/* How a runtime holds collection off, and asks for one. */
#include "threads/collector/gc-inhibit.h"

#include "threads/collector/collector-thread.h"
#include "threads/safepoint/span.h"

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

static void collect_outside(void *ran) {
    *(bool *)ran = collector_collect(this_record, COLLECT_ON_REQUEST);
}

bool foster_thread_collect(foster_thread *thread) {
    bool ran = false;
    span_outside(record_of(thread), collect_outside, &ran);
    return ran;
}

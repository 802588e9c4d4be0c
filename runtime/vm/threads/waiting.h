/* Waits, and the record of them from which a dump tells what a thread waits for and who holds it.
 */
#ifndef RUNTIME_VM_THREADS_WAITING_H
#define RUNTIME_VM_THREADS_WAITING_H

#include "runtime/vm/threads/thread.h"

typedef struct {
    wait_kind kind;
    value object; /* a mutex, a thread, a condition variable or a channel; #f for a sleep */
    value holder; /* the thread that owns that mutex, or that is being joined; otherwise #f */
} wait_report;

/* For a vm_thread's `identity`, which may be NULL. It neither allocates nor waits, and is exact
 * while the caller holds the other threads. Objects are LABELLED with their names. */
wait_report report_wait(const scheme_thread *which);

/* Such as "sleeping", or "locking", which the object follows. Empty for WAIT_NONE. */
const char *wait_kind_name(wait_kind kind);

typedef enum { ACTIVITY_RUNNING, ACTIVITY_WAITING, ACTIVITY_IN_C, ACTIVITY_IDLE } thread_activity;

/* Of the caller's own thread, or of one that it holds. */
thread_activity activity_of(const vm_thread *thread);
const char *activity_name(thread_activity activity);

/* From an exact integer on foster_clock, or #f for none. */
int64_t deadline_of(value deadline);

/* A try at what the thread waits to do. It gives #f if the time has not come. */
typedef value attempt(context *cx, const value *args);

typedef struct {
    wait_kind kind;
    value object;
    event *changed;
    value deadline;
} wait_plan;

/* Tries; and if that gives #f, sleeps once and tries again, so that no wake is wasted. The sleep
 * also ends at the deadline or on any request. So the caller is a loop in Scheme, whose polls serve
 * interrupts and deadlines. */
value attempt_or_wait(context *cx, wait_plan plan, attempt *try_once, const value *args);

#endif

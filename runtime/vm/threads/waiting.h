/* Puts threads to sleep, and records what each waits for, so that a thread dump can show it. */
#ifndef RUNTIME_VM_THREADS_WAITING_H
#define RUNTIME_VM_THREADS_WAITING_H

#include "runtime/vm/threads/thread.h"

typedef struct {
    wait_kind kind;
    value object;  /* a mutex, a thread, a condition variable or a channel; #f for a sleep */
    value blocker; /* the thread that owns that mutex, or that is being joined; otherwise #f */
} wait_report;

/* Says what a thread waits for. `which` is a vm_thread's `identity`, and may be NULL. Neither
 * allocates nor waits, and is exact while the caller holds the other threads. label_of gives the
 * names of the objects in the report. */
wait_report report_wait(const scheme_thread *which);

/* The word that a thread dump shows for the wait, such as "sleeping" or "locking". The dump puts
 * the name of the awaited object, if any, after it. Empty for WAIT_NONE. */
const char *wait_kind_name(wait_kind kind);

typedef enum { ACTIVITY_RUNNING, ACTIVITY_WAITING, ACTIVITY_IN_C, ACTIVITY_IDLE } thread_activity;

/* What a thread is doing. It must be the calling thread, or be held. */
thread_activity activity_of(const vm_thread *thread);

/* The activity's name, as thread-state gives it. */
const char *activity_name(thread_activity activity);

/* Converts a Scheme deadline, an exact integer on foster_clock or #f for none, to a time. */
int64_t deadline_of(value deadline);

/* Tries once, without blocking, the operation that a thread waits to do. Gives #f if the thread
 * must go on waiting. */
typedef value attempt(context *cx, const value *args);

typedef struct {
    wait_kind kind;
    value object;
    event *changed;
    value deadline;
} wait_plan;

/* Calls `try_once`. If that gives #f, sleeps once on the plan's event and tries again, so that no
 * wake-up is lost. The sleep also ends at the deadline or on any request, so the result may still
 * be #f. The caller is therefore a loop in Scheme, whose polls serve interrupts and deadlines. */
value attempt_or_wait(context *cx, wait_plan plan, attempt *try_once, const value *args);

#endif

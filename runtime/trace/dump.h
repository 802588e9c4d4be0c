/* Thread dumps: takes a snapshot of all threads at one instant, and prints it. */
#ifndef RUNTIME_TRACE_DUMP_H
#define RUNTIME_TRACE_DUMP_H

#include "runtime/value/buffer.h"
#include "runtime/vm/threads/waiting.h"

/* One thread's part of a dump. It lies in the collected heap. */
typedef struct thread_report {
    struct thread_report *next;
    const scheme_thread *thread;
    foster_thread_info info;
    thread_activity activity;
    size_t c_stack_used; /* down to its innermost entry or foreign call; 0 if that is not known */
    size_t scheme_stack_used;
    wait_report wait;
    const struct thread_report *blocker; /* the report on `wait.blocker`; NULL if it has none */
    bool deadlocked;                     /* following `blocker` leads back to this report */
    value frames;                        /* a resolved trace */
} thread_report;

/* Reports on each live thread that has entered this world, oldest first. The caller is among them,
 * so NULL means that the heap is full, and a condition is stored. */
thread_report *report_threads(context *cx);

/* Appends what the thread waits for, such as "locking #<mutex a>", or nothing. */
bool print_wait(context *cx, byte_buffer *out, const thread_report *report);

/* Appends a paragraph for each thread except `left_out`, which may be NULL. */
bool print_thread_reports(context *cx, byte_buffer *out, const thread_report *reports,
                          const scheme_thread *left_out);

#endif

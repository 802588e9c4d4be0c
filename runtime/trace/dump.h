/* Looks at all threads at one instant, and puts what it saw into words. */
#ifndef RUNTIME_TRACE_DUMP_H
#define RUNTIME_TRACE_DUMP_H

#include "runtime/value/buffer.h"
#include "runtime/vm/threads/waiting.h"

/* In the collected heap. */
typedef struct thread_report {
    struct thread_report *next;
    const scheme_thread *thread;
    foster_thread_info info;
    thread_activity activity;
    size_t c_stack_used; /* down to its innermost entry or foreign call; 0 if that is not known */
    size_t scheme_stack_used;
    wait_report wait;
    const struct thread_report *holder; /* NULL if that thread has ended, or there is none */
    bool deadlocked;                    /* the holders lead back to it */
    value frames;                       /* a resolved trace */
} thread_report;

/* Each thread that has entered this world's Scheme and still lives, oldest first, so the caller is
 * among them. NULL, with a condition stored, if the heap is full. */
thread_report *report_threads(context *cx);

/* Appends what it waits for, such as "locking #<mutex a>", or nothing. */
bool print_wait(context *cx, byte_buffer *out, const thread_report *report);

/* Appends a paragraph for each but `left_out`, which may be NULL. */
bool print_thread_reports(context *cx, byte_buffer *out, const thread_report *reports,
                          const scheme_thread *left_out);

#endif

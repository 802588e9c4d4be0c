/* Calls the host's hooks. Any thread may do so, even while bdwgc has other threads suspended. */
#ifndef THREADS_BASE_HOOKS_H
#define THREADS_BASE_HOOKS_H

#include "threads/base/record.h"

enum { LOG_LINE_SIZE = 320 };

/* Passes a line to the log hook. False if there is none. */
bool hooks_try_log(const char *line);

/* Passes a line to the log hook, or to standard error if there is none. */
void hooks_log(const char *line);

/* Calls the collection hook, if there is one. */
void hooks_report_collection(foster_collection_event event,
                             const foster_threads_statistics *statistics);

/* Calls the thread hook, if there is one, with a description of `r`. */
void hooks_report_thread(foster_thread_event event, const thread_record *r);

#endif

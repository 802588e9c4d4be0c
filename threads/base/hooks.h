/* Tells the host's hooks what happens. */
#ifndef THREADS_BASE_HOOKS_H
#define THREADS_BASE_HOOKS_H

#include "threads/base/record.h"

enum { LOG_LINE_SIZE = 320 };

/* False if there is no log hook. */
bool hooks_try_log(const char *line);

/* To the log hook, or else to standard error. */
void hooks_log(const char *line);

void hooks_report_collection(foster_collection_event event,
                             const foster_threads_statistics *statistics);
void hooks_report_thread(foster_thread_event event, const thread_record *r);

#endif

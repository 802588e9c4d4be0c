/* The process's register of open files. It flushes them at a fork, a shutdown and the exit, and
 * closes those that the program has dropped. */
#ifndef RUNTIME_TEXT_OPEN_FILES_H
#define RUNTIME_TEXT_OPEN_FILES_H

#include "runtime/text/descriptor.h"

/* Opens a file or a folder, as the request's flags say. It stays open at least as long as the heap
 * object `owner` is reachable. The result is zero, an errno value or SYSTEM_FAILED. */
int open_files_add(context *cx, os_request request, const void *owner, descriptor **out);

/* Closes one for its owner, without flushing it, and returns the system's error. */
int open_files_remove(context *cx, descriptor *file);

/* Runs a full collection, as collect_heap does, and closes the files that it found to be
 * dropped. */
value collect_and_close_files(context *cx);

/* Sees to it that a thread closes them after other collections too, if one can be started. */
void open_files_start_closer(void);

/* Writes what is buffered, and waits for readers until the deadline. */
void open_files_flush(context *cx, int64_t deadline);

/* Takes every file from its port, and closes it, at once unless its reader is behind. False means
 * that one is, or that one failed, now or when it was dropped. */
bool open_files_close(context *cx);

/* These three are called outside. */
void open_files_before_fork(void);
void open_files_after_fork(void);
void open_files_at_exit(void);

#endif

/* C's stdout and stderr, which Foster shares with its host. */
#ifndef RUNTIME_OS_STANDARD_H
#define RUNTIME_OS_STANDARD_H

#include "runtime/os/file.h"

/* stdio's own lock, which nests. */
bool os_try_lock_standard(FILE *standard);
void os_unlock_standard(FILE *standard);

/* Write the `size` bytes at `from` to `standard`, and flush it. The caller has locked it. Neither
 * raises a signal, or waits for a reader: EAGAIN means that only `done` bytes were taken. */
os_call os_write_standard, os_flush_standard;

/* Whether stdout and stderr are known to lead to one pipe, socket or terminal. */
bool os_standards_share_device(void);

/* Waits until `standard` can take more, for `timeout_ms` at most. */
os_call os_await_standard;

#endif

/* Starts threads that never take the host's signals. */
#ifndef THREADS_BASE_SPAWN_H
#define THREADS_BASE_SPAWN_H

#include "threads/os/sys.h"

/* Like sys_spawn, but the new thread has every deferrable signal (see sys_signals_defer) blocked
 * except bdwgc's. The thread starts with that mask, so there is no moment at which it could take
 * any of those.
 *
 * It inherits the mask from the caller, which must never block bdwgc's signals here: the caller may
 * be registered, and waiting for a lock of the C library's whose owner bdwgc has stopped. */
bool spawn_with_signals_blocked(size_t stack_size, sys_start *start);

#endif

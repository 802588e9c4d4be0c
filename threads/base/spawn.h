/* Starts threads that never take the host's signals. */
#ifndef THREADS_BASE_SPAWN_H
#define THREADS_BASE_SPAWN_H

#include "threads/os/sys.h"

/* Like sys_spawn, but the new thread has every deferrable signal (see sys_signals_defer) blocked
 * except `spared`. The thread starts with that mask, so there is no moment at which it could take a
 * signal of the host's. */
bool spawn_with_signals_blocked(sys_stop_signals spared, size_t stack_size, sys_start *start);

#endif

/* Starts and stops the world. Both are called outside, and the caller lets one thread in at a
 * time. */
#ifndef RUNTIME_VM_WORLD_START_STOP_H
#define RUNTIME_VM_WORLD_START_STOP_H

#include "runtime/vm/boundary/host-to-scheme.h"

/* In bytes: 256 MiB on a 64-bit machine. */
#define DEFAULT_MAX_STACK_SIZE (((size_t)32 << 20) * sizeof(value))

/* Runs managed, in an entry of its own. */
typedef foster_status world_task(context *cx, void *data);

/* Waits for work that has yet to enter, while entries are still let in. False if some is left at
 * the deadline. */
typedef bool world_drain(context *cx, int64_t deadline);

/* After foster_threads_init: makes a world with its symbols, has `populate` fill it, and only then
 * lets other threads enter. A `max_stack_size` of zero is the default. */
foster_status world_start(size_t max_stack_size, world_task *populate, void *data);

/* Runs `first`, refuses new entries, waits for those of adopted threads to end, terminates the
 * native ones, and runs `finish`. At the timeout, which is none if negative, it interrupts the
 * stragglers, runs `finish` all the same and returns FOSTER_TIMED_OUT; their world stays whole
 * until they leave it. From inside an entry it is FOSTER_CONFLICT. */
foster_status world_stop(long timeout_ms, world_drain *first, world_task *finish, void *data);

#endif

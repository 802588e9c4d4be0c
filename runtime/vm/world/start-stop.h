/* Starts and stops the world. Call these functions while the thread is outside, and on one thread
 * at a time. */
#ifndef RUNTIME_VM_WORLD_START_STOP_H
#define RUNTIME_VM_WORLD_START_STOP_H

#include "runtime/vm/boundary/host-to-scheme.h"

/* In bytes: 256 MiB on a 64-bit machine. */
#define DEFAULT_MAX_STACK_SIZE (((size_t)32 << 20) * sizeof(value))

/* Work that a start or a stop does for its caller. It runs managed, in an entry of its own. */
typedef foster_status world_task(context *cx, void *data);

/* Waits for work that has yet to enter Scheme, such as queued calls, while new entries are still
 * accepted. False if some work is left at the deadline. */
typedef bool world_drain(context *cx, int64_t deadline);

/* Gives the thread library the Scheme's hooks. Call it straight after foster_threads_init, since
 * until then that library may be waiting for another runtime to start bdwgc. */
foster_status world_embed(void);

/* Makes a world with its symbols, has `populate` fill it, and only then lets other threads enter.
 * Call it after world_embed. */
foster_status world_start(world_settings settings, world_task *populate, void *data);

/* Runs `first`, refuses new entries, waits for the entries of adopted threads to end, terminates
 * the native threads, and runs `finish`. A negative timeout means no time limit.
 *
 * At the timeout it interrupts the entries that remain, runs `finish` all the same, and returns
 * FOSTER_TIMED_OUT. Their world stays intact until they leave it. From inside an entry it returns
 * FOSTER_CONFLICT. */
foster_status world_stop(long timeout_ms, world_drain *first, world_task *finish, void *data);

#endif

/* The handshake by which one thread, the stopper, brings all managed threads to safepoints. */
#ifndef THREADS_SAFEPOINT_HANDSHAKE_H
#define THREADS_SAFEPOINT_HANDSHAKE_H

#include "threads/base/record.h"

/* Sets up the process-wide memory barrier. Call it before bdwgc starts its marker threads, since
 * the setup is far cheaper while the process has few threads. */
void handshake_prepare(void);

/* Sets the bits of `reason`, among them one of REQUEST_STOP, in every listed record but `spared`,
 * and waits until none of those threads is managed. They cannot enter until handshake_resume clears
 * that bit; and while FOSTER_REQUEST_ONLY_LIGHT stays set, only light code can. The caller must own
 * a lock that lets it walk the thread list (see thread-list.h). */
void handshake_stop(uint32_t reason, const thread_record *spared);
void handshake_resume(uint32_t reason);

/* How many times a thread has had to wait for a stopper. The count wraps. */
uint32_t handshake_stop_count(void);

/* While `recover` is not NULL, a stopped thread calls it before each sleep. This is for a host that
 * has replaced the library's hook for bdwgc's collection events. The library is then not told when
 * a collection ends, so `recover` must find that out and resume the threads (see
 * collector/phases.c). */
void handshake_set_recovery(void (*recover)(void));

/* Sets the function that an entering thread runs, outside, when it finds REQUEST_REGISTER. Call it
 * before the first such request. */
void handshake_set_registrar(void (*function)(thread_record *));

#endif

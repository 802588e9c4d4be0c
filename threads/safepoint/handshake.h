/* The list of adopted threads, and the handshake that stops them. */
#ifndef THREADS_SAFEPOINT_HANDSHAKE_H
#define THREADS_SAFEPOINT_HANDSHAKE_H

#include "threads/base/record.h"

/* The list changes only under both this lock and bdwgc's, so either one lets a thread walk it. A
 * hold keeps this one throughout. Locks are taken outside, and in this order: thread_list_lock, the
 * door's, the gate's in collector.c, bdwgc's. */
extern foster_lock thread_list_lock;
extern thread_record *thread_list_first;
extern size_t thread_list_length;

/* Call it before bdwgc starts its marker threads: the barrier is far cheaper to set up then. */
void handshake_prepare(void);

/* Called outside, with no lock held. */
void thread_list_add(thread_record *r);
void thread_list_remove(thread_record *r);

/* Sets `reason`, which is REQUEST_COLLECT or REQUEST_HOLD, in every record but `spared`, and waits
 * until none of those is managed. They stay outside until the matching handshake_resume. */
void handshake_stop(uint32_t reason, const thread_record *spared);
void handshake_resume(uint32_t reason);

/* How often threads have had to stop. It wraps. */
uint32_t handshake_stop_count(void);

/* While `rescue` is set, a thread calls it before it sleeps. It is for a collection that will not
 * announce its own end. */
void handshake_set_recovery(void (*recover)(void));

/* What an entering thread does, outside, for REQUEST_REGISTER. Set it before the first such
 * request. */
void handshake_set_registrar(void (*function)(thread_record *));

#endif

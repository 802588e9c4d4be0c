/* Registers a thread with bdwgc, which then scans its stack and stops it with signals. */
#ifndef THREADS_BDWGC_REGISTRATION_H
#define THREADS_BDWGC_REGISTRATION_H

#include "threads/base/record.h"

/* Has each later registration unblock bdwgc's signals, which bdwgc may send from now on. */
void registration_use_signals(void);

/* The address that bdwgc should take as the bottom of the stack that `frame` is on: the high end of
 * the thread's own stack, or on a fiber `frame` itself. */
void *registration_bottom(const thread_record *r, void *frame);

/* Register and unregister the calling thread, which is outside. Pairs nest, and only the outermost
 * `bottom` counts. Registering allocates, so until bdwgc is shared the caller owns the access
 * lock. */
void registration_begin(thread_record *r, void *bottom);
void registration_end(thread_record *r);

/* Registers the caller until it exits, as GC_INIT does. False if it is not on its own stack, blocks
 * bdwgc's signals, or is between registration_begin and registration_end. */
bool registration_make_permanent(thread_record *r);

/* As a thread exits: ends every registration of it that the library is responsible for. */
void registration_end_at_exit(thread_record *r);

#endif

/* Makes a thread known to bdwgc for a while, or for good. */
#ifndef THREADS_BDWGC_REGISTRATION_H
#define THREADS_BDWGC_REGISTRATION_H

#include "threads/base/record.h"

/* From now on bdwgc may signal a registered thread, so registering unblocks its signals. */
void registration_use_signals(void);

/* What bdwgc should take for the bottom of the stack that `frame` is on. */
void *registration_bottom(const thread_record *r, void *frame);

/* Called outside. Pairs nest, and only the outermost `bottom` counts. Beginning allocates, so until
 * bdwgc is shared it is done with the door locked. */
void registration_begin(thread_record *r, void *bottom);
void registration_end(thread_record *r);

/* Registers the caller until it exits, as GC_INIT does. False if it runs on another stack than its
 * own, blocks bdwgc's signals, or is between the two calls above. */
bool registration_make_permanent(thread_record *r);

/* Ends whatever registration the library answers for, as its thread exits. */
void registration_end_at_exit(thread_record *r);

#endif

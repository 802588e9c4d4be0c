/* Stops all managed threads for a collection, and counts how long they stay stopped. Every function
 * here is called under bdwgc's lock. */
#ifndef THREADS_HEAP_PAUSE_H
#define THREADS_HEAP_PAUSE_H

#include <stdint.h>

/* Sets those request bits and waits for the threads to stop. During a pause it does nothing, and
 * sets no bit. */
void pause_begin(uint32_t bits);

/* Clears those request bits, which ends the pause if there is one. */
void pause_end(uint32_t bits);

#endif

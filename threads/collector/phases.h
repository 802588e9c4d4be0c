/* The library's part in each of bdwgc's collections. */
#ifndef THREADS_COLLECTOR_PHASES_H
#define THREADS_COLLECTOR_PHASES_H

#include <stdbool.h>

/* Sets bdwgc's hooks for events, roots and warnings, chaining to those that it had. Call it once,
 * outside. */
void phases_install_hooks(void);

/* Says whether the collections that the calling thread runs from now on are to be concurrent. For
 * that the embedder must have a barrier, the reserve must be open, and the gate closed. */
void phases_set_concurrent(bool is_concurrent);

#endif

/* The library's part in each of bdwgc's collections. */
#ifndef THREADS_COLLECTOR_PHASES_H
#define THREADS_COLLECTOR_PHASES_H

/* Sets bdwgc's hooks for events, roots and warnings, chaining to those that it had. Call it once,
 * outside. */
void phases_install_hooks(void);

#endif

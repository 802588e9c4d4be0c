/* Keeps the library usable in the child of a fork. */
#ifndef THREADS_ADOPT_FORK_H
#define THREADS_ADOPT_FORK_H

#include <stdbool.h>

/* Installs the hooks that run around each fork; false if the system refuses. Call it after bdwgc
 * has started, so that a fork takes bdwgc's locks after this library's. */
bool fork_install_hooks(void);

#endif

/* Keeps the library usable in the child of a fork. */
#ifndef THREADS_ADOPT_FORK_H
#define THREADS_ADOPT_FORK_H

#include <stdbool.h>

/* Call it after bdwgc has started, so that its locks are taken after this library's. */
bool fork_install_hooks(void);

#endif

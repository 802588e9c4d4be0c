/* bdwgc's warnings. */
#ifndef THREADS_BDWGC_WARNINGS_H
#define THREADS_BDWGC_WARNINGS_H

/* Sends bdwgc's warnings to the host's log hook from now on. Without a log hook they go to bdwgc's
 * previous warning procedure, or are dropped while `private_collector` is in effect. Call it
 * once. */
void warnings_install_hook(void);

#endif

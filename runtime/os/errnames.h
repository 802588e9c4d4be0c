/* The names of the values of errno. */
#ifndef RUNTIME_OS_ERRNAMES_H
#define RUNTIME_OS_ERRNAMES_H

/* Such as "ENOENT", or NULL. Of two names for one value, it gives the commoner. */
const char *errno_name(int number);

#endif

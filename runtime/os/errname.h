/* The names of errno's values. */
#ifndef RUNTIME_OS_ERRNAME_H
#define RUNTIME_OS_ERRNAME_H

/* Such as "ENOENT". It is "EUNKNOWN" for an error that calls on files are not known to give. */
const char *os_error_name(int error);

#endif

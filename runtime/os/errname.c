/* A table of the errors that POSIX's calls on files can give. */
#include "runtime/os/errname.h"

#include <errno.h>
#include <stddef.h>

#define NAMED(error) \
    { error, #error }

/* Where two names have one value, the first is given. */
static const struct {
    int error;
    const char *name;
} names[] = {
    NAMED(EACCES),       NAMED(EAGAIN),  NAMED(EBADF),    NAMED(EBUSY),      NAMED(EEXIST),
    NAMED(EFAULT),       NAMED(EFBIG),   NAMED(EILSEQ),   NAMED(EINTR),      NAMED(EINVAL),
    NAMED(EIO),          NAMED(EISDIR),  NAMED(ELOOP),    NAMED(EMFILE),     NAMED(EMLINK),
    NAMED(ENAMETOOLONG), NAMED(ENFILE),  NAMED(ENODEV),   NAMED(ENOENT),     NAMED(ENOMEM),
    NAMED(ENOSPC),       NAMED(ENOSYS),  NAMED(ENOTCONN), NAMED(ENOTDIR),    NAMED(ENOTEMPTY),
    NAMED(ENOTSUP),      NAMED(ENOTTY),  NAMED(ENXIO),    NAMED(EOPNOTSUPP), NAMED(EOVERFLOW),
    NAMED(EPERM),        NAMED(EPIPE),   NAMED(ERANGE),   NAMED(EROFS),      NAMED(ESPIPE),
    NAMED(ETIMEDOUT),    NAMED(ETXTBSY), NAMED(EXDEV),
#ifndef _WIN32
    NAMED(EDQUOT),       NAMED(ESTALE),
#endif
};

const char *os_error_name(int error) {
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (names[i].error == error) {
            return names[i].name;
        }
    }
    return "EUNKNOWN";
}

/* Windows's errors as errno values. */
#ifndef RUNTIME_OS_ERROR_WINDOWS_H
#define RUNTIME_OS_ERROR_WINDOWS_H

#include <errno.h>
#include <windows.h>

/* An error that errno has no name for keeps its number, added to this. os_error_text knows both. */
enum { WINDOWS_ERRORS = 1 << 16 };

static inline int errno_of(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
        return EPIPE;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_TOO_MANY_OPEN_FILES:
        return EMFILE;
    case ERROR_INVALID_HANDLE:
        return EBADF;
    case ERROR_DIR_NOT_EMPTY:
        return ENOTEMPTY;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_NOT_SAME_DEVICE:
        return EXDEV;
    case ERROR_PRIVILEGE_NOT_HELD:
        return EPERM;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_CANT_RESOLVE_FILENAME:
        return ELOOP;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case WSAEWOULDBLOCK:
        return EAGAIN;
    case WSAEADDRINUSE:
        return EADDRINUSE;
    default:
        return error < WINDOWS_ERRORS ? WINDOWS_ERRORS + (int)error : EIO;
    }
}

static inline int last_errno(void) {
    return errno_of(GetLastError());
}

#endif

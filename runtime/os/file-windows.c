/* Files on Windows. An os_file is a handle. */
#include "runtime/os/file.h"

#include "common/os/text-windows.h"
#include "runtime/os/error-windows.h"

#include <stdatomic.h>
#include <string.h>

/* A pipe cannot be waited for, so a reader looks again every NAP milliseconds. */
enum { LARGEST_TRANSFER = 1 << 30, NAP = 1, CONSOLE_PIECE = 256, CONTROL_Z = 26 };

static HANDLE handle_of(const os_request *request) {
    return (HANDLE)request->file;
}

static int attributes_of(const char *path, DWORD *attributes) {
    wchar_t *wide = widened(path);
    *attributes = wide != NULL ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    const int error = *attributes != INVALID_FILE_ATTRIBUTES ? 0 : last_errno();
    free(wide);
    return error;
}

/* Windows says only that access to a folder is denied. */
static int refusal_of(os_request *request) {
    const int error = last_errno();
    return error == EACCES && os_find_file(request) == EISDIR ? EISDIR : error;
}

static DWORD disposition_of(unsigned flags) {
    const bool truncates = (flags & OS_TRUNCATE) != 0;
    if ((flags & OS_CREATE) == 0) {
        return truncates ? TRUNCATE_EXISTING : OPEN_EXISTING;
    }
    return (flags & OS_EXCLUSIVE) != 0 ? CREATE_NEW : truncates ? CREATE_ALWAYS : OPEN_ALWAYS;
}

/* Each write goes to the end if the handle has the right to append, and no other right to write.
 * But truncating needed that other right, so it is given up only now. */
static int keep_to_appending(os_request *request) {
    const DWORD access = (FILE_GENERIC_WRITE & ~(DWORD)FILE_WRITE_DATA) | FILE_READ_ATTRIBUTES |
                         ((request->flags & OS_READ) != 0 ? FILE_GENERIC_READ : 0);
    HANDLE narrower = INVALID_HANDLE_VALUE;
    const BOOL made = DuplicateHandle(GetCurrentProcess(), handle_of(request), GetCurrentProcess(),
                                      &narrower, access, FALSE, DUPLICATE_CLOSE_SOURCE);
    request->file = (os_file)narrower;
    return made ? 0 : last_errno();
}

static bool is_link(const char *path) {
    DWORD attributes;
    return attributes_of(path, &attributes) == 0 &&
           (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0;
}

/* As on other systems, an open file may be opened again, renamed or deleted. */
int os_open(os_request *request) {
    const unsigned flags = request->flags;
    const bool exclusive = (flags & OS_EXCLUSIVE) != 0;
    if ((flags & OS_NOFOLLOW) != 0 && !exclusive && is_link(request->path)) {
        return ELOOP;
    }
    const bool read_only = (flags & OS_CREATE) != 0 && (request->permissions & 0200) == 0;
    const DWORD access =
        ((flags & OS_READ) != 0 ? GENERIC_READ : 0) | ((flags & OS_WRITE) != 0 ? GENERIC_WRITE : 0);
    const DWORD options =
        (read_only ? FILE_ATTRIBUTE_READONLY : FILE_ATTRIBUTE_NORMAL) |
        (exclusive || (flags & OS_NOFOLLOW) != 0 ? FILE_FLAG_OPEN_REPARSE_POINT : 0);
    wchar_t *path = widened(request->path);
    const HANDLE file =
        path == NULL
            ? INVALID_HANDLE_VALUE
            : CreateFileW(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                          NULL, disposition_of(flags), options, NULL);
    const int error = file != INVALID_HANDLE_VALUE ? 0 : refusal_of(request);
    free(path);
    request->file = (os_file)file;
    if (error != 0) {
        return error == EISDIR && exclusive ? EEXIST : error;
    }
    return (flags & OS_APPEND) != 0 && (flags & OS_WRITE) != 0 ? keep_to_appending(request) : 0;
}

static DWORD transfer_size(size_t size) {
    return size < LARGEST_TRANSFER ? (DWORD)size : LARGEST_TRANSFER;
}

/* A pipe that cannot be looked at is ready: the read will tell why, or wait. */
static bool pipe_is_ready(HANDLE pipe) {
    DWORD waiting = 0;
    return !PeekNamedPipe(pipe, NULL, 0, NULL, &waiting, NULL) || waiting > 0;
}

/* The rest of a line that was too long for the latest read. */
static atomic_bool console_has_more;

/* Drops the events that a read would pass over. After a first key, it waits for the whole line. */
static bool console_is_ready(HANDLE console) {
    INPUT_RECORD event;
    DWORD count;
    while (!console_has_more && PeekConsoleInputW(console, &event, 1, &count)) {
        if (count == 0) {
            return false;
        }
        if (event.EventType == KEY_EVENT && event.Event.KeyEvent.bKeyDown &&
            event.Event.KeyEvent.uChar.UnicodeChar != 0) {
            break;
        }
        ReadConsoleInputW(console, &event, 1, &count);
    }
    return true;
}

static bool becomes_ready(bool (*is_ready)(HANDLE), const os_request *request) {
    const ULONGLONG start = GetTickCount64();
    while (!is_ready(handle_of(request))) {
        if (request->timeout_ms >= 0 && GetTickCount64() - start >= (DWORD)request->timeout_ms) {
            return false;
        }
        Sleep(NAP);
    }
    return true;
}

/* A unit takes three bytes at most, and one more unit may be needed to finish a pair. */
static int read_console(os_request *request) {
    wchar_t units[CONSOLE_PIECE + 1];
    const size_t most = request->size > 4 ? (request->size - 1) / 3 : 1;
    DWORD count = 0;
    DWORD more = 0;
    if (!ReadConsoleW(handle_of(request), units, most < CONSOLE_PIECE ? (DWORD)most : CONSOLE_PIECE,
                      &count, NULL) ||
        (count > 0 && IS_HIGH_SURROGATE(units[count - 1]) &&
         !ReadConsoleW(handle_of(request), units + count, 1, &more, NULL))) {
        return last_errno();
    }
    if (count == 0) { /* Ctrl-C */
        return EAGAIN;
    }
    count += more;
    const bool ends = !console_has_more && units[0] == CONTROL_Z;
    console_has_more = units[count - 1] != '\n';
    request->done =
        ends ? 0
             : (size_t)WideCharToMultiByte(CP_UTF8, 0, units, (int)count, request->into,
                                           (int)transfer_size(request->size), NULL, NULL);
    return 0;
}

int os_read(os_request *request) {
    const DWORD type = GetFileType(handle_of(request));
    DWORD mode;
    if (type == FILE_TYPE_CHAR && GetConsoleMode(handle_of(request), &mode)) {
        return becomes_ready(console_is_ready, request) ? read_console(request) : EAGAIN;
    }
    if (type == FILE_TYPE_PIPE && !becomes_ready(pipe_is_ready, request)) {
        return EAGAIN;
    }
    DWORD got = 0;
    const bool succeeded =
        ReadFile(handle_of(request), request->into, transfer_size(request->size), &got, NULL);
    request->done = got;
    return succeeded || GetLastError() == ERROR_BROKEN_PIPE ? 0 : last_errno();
}

int os_write(os_request *request) {
    for (request->done = 0; request->done < request->size;) {
        DWORD wrote;
        if (!WriteFile(handle_of(request), (const char *)request->from + request->done,
                       transfer_size(request->size - request->done), &wrote, NULL)) {
            return last_errno();
        }
        request->done += wrote;
    }
    return 0;
}

int os_await_writer(os_request *request) {
    (void)request;
    return 0;
}

int os_step_back(os_request *request) {
    if (GetFileType(handle_of(request)) != FILE_TYPE_DISK) {
        return ESPIPE;
    }
    const LARGE_INTEGER distance = {.QuadPart = -(LONGLONG)request->size};
    return SetFilePointerEx(handle_of(request), distance, NULL, FILE_CURRENT) ? 0 : last_errno();
}

int os_pause(os_request *request) {
    Sleep((DWORD)request->timeout_ms);
    return 0;
}

/* A process may have 2^24 handles. */
size_t os_spare_descriptors(os_file latest) {
    (void)latest;
    return (size_t)1 << 24;
}

int os_close(os_request *request) {
    return CloseHandle(handle_of(request)) ? 0 : last_errno();
}

int os_delete(os_request *request) {
    wchar_t *path = widened(request->path);
    const int error = path != NULL && DeleteFileW(path) ? 0 : refusal_of(request);
    free(path);
    return error;
}

int os_find(os_request *request) {
    DWORD attributes;
    return attributes_of(request->path, &attributes);
}

int os_find_file(os_request *request) {
    DWORD attributes;
    const int error = attributes_of(request->path, &attributes);
    return error == 0 && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? EISDIR : error;
}

os_file os_standard_input(void) {
    return (os_file)GetStdHandle(STD_INPUT_HANDLE);
}

/* For the errors that the C library has no words for; or NULL. */
static const char *missing_text(int error) {
    switch (error) {
    case EADDRINUSE:
        return "Address already in use";
    case ELOOP:
        return "Too many levels of symbolic links";
    case ENOTSUP:
        return "Operation not supported";
    case EOVERFLOW:
        return "Value too large for defined data type";
    default:
        return NULL;
    }
}

const char *os_error_text(int error, char *space, size_t size) {
    if (missing_text(error) != NULL) {
        return missing_text(error);
    }
    if (error >= WINDOWS_ERRORS) {
        explain_error((DWORD)(error - WINDOWS_ERRORS), space, size);
        return space;
    }
    return strerror_s(space, size, error) == 0 ? space : "unknown error";
}

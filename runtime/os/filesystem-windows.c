/* The file system on Windows, which has no FIFOs and no numbered owners. Of a mode it keeps only
 * whether the owner may write. */
#include "runtime/os/filesystem.h"

#include "common/os/text-windows.h"
#include "runtime/os/error-windows.h"
#include "runtime/os/ticks-windows.h"

#include <io.h>
#include <wchar.h>
#include <winioctl.h>

/* POSIX's bits of a mode. */
enum {
    MODE_FIFO = 0010000,
    MODE_DEVICE = 0020000,
    MODE_FOLDER = 0040000,
    MODE_FILE = 0100000,
    MODE_LINK = 0120000,
    OWNER_WRITES = 0200
};

enum { LONGEST_PATH = 32768, BLOCK_SIZE = 4096, COUNTED_BLOCK_SIZE = 512 };

static int outcome(BOOL succeeded) {
    return succeeded ? 0 : last_errno();
}

static bool is_folder(DWORD attributes) {
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

/* ---- Calls by name ---- */

typedef int named_call(const os_request *request, wchar_t *path, const wchar_t *new_path);

static int call_by_name(const os_request *request, named_call *call) {
    wchar_t *path = widened(request->path);
    wchar_t *new_path =
        path != NULL ? widened(os_new_path(request) != NULL ? os_new_path(request) : "") : NULL;
    const int error = new_path != NULL ? call(request, path, new_path) : last_errno();
    free(path);
    free(new_path);
    return error;
}

/* Defines an os_call, whose body follows and has the request's paths in UTF-16. */
#define NAMED_CALL(name)                                                                     \
    static named_call wide_##name;                                                           \
    int name(os_request *request) {                                                          \
        return call_by_name(request, wide_##name);                                           \
    }                                                                                        \
    static int wide_##name(const os_request *request __attribute__((unused)), wchar_t *path, \
                           const wchar_t *new_path __attribute__((unused)))

NAMED_CALL(os_make_folder) {
    return outcome(CreateDirectoryW(path, NULL));
}

NAMED_CALL(os_delete_folder) {
    const DWORD attributes = GetFileAttributesW(path);
    return attributes != INVALID_FILE_ATTRIBUTES && !is_folder(attributes)
               ? ENOTDIR
               : outcome(RemoveDirectoryW(path));
}

/* On a folder the attribute means something else. */
NAMED_CALL(os_set_mode) {
    const DWORD attributes = GetFileAttributesW(path);
    if (attributes == INVALID_FILE_ATTRIBUTES || is_folder(attributes)) {
        return outcome(is_folder(attributes));
    }
    const DWORD others = attributes & ~(DWORD)(FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_NORMAL);
    const DWORD wanted =
        others | ((os_operand(request, 0) & OWNER_WRITES) != 0 ? 0 : FILE_ATTRIBUTE_READONLY);
    return outcome(SetFileAttributesW(path, wanted != 0 ? wanted : FILE_ATTRIBUTE_NORMAL));
}

NAMED_CALL(os_make_hard_link) {
    return outcome(CreateHardLinkW(new_path, path, NULL));
}

/* Windows would let a folder replace a file. */
NAMED_CALL(os_rename) {
    const DWORD old = GetFileAttributesW(path);
    const DWORD replaced = GetFileAttributesW(new_path);
    if (old != INVALID_FILE_ATTRIBUTES && replaced != INVALID_FILE_ATTRIBUTES &&
        is_folder(old) != is_folder(replaced)) {
        return is_folder(old) ? ENOTDIR : EISDIR;
    }
    return outcome(MoveFileExW(path, new_path, MOVEFILE_REPLACE_EXISTING));
}

/* A relative target is found from the link's own folder. */
static bool leads_to_folder(const wchar_t *target, const wchar_t *link) {
    const bool is_absolute = target[0] == L'\\' || (target[0] != 0 && target[1] == L':');
    size_t kept = is_absolute ? 0 : wcslen(link);
    while (kept > 0 && wcschr(L"/\\:", link[kept - 1]) == NULL) {
        kept--;
    }
    wchar_t *joined = malloc((kept + wcslen(target) + 1) * sizeof *joined);
    if (joined == NULL) {
        return false;
    }
    wmemcpy(joined, link, kept);
    wmemcpy(joined + kept, target, wcslen(target) + 1);
    const bool found = is_folder(GetFileAttributesW(joined));
    free(joined);
    return found;
}

/* A target with forward slashes would not be followed. Wine reports success, and makes nothing. */
NAMED_CALL(os_make_symlink) {
    for (wchar_t *slash = path; (slash = wcschr(slash, L'/')) != NULL;) {
        *slash = L'\\';
    }
    if (GetFileAttributesW(new_path) != INVALID_FILE_ATTRIBUTES) {
        return EEXIST;
    }
    const DWORD flags = SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE |
                        (leads_to_folder(path, new_path) ? SYMBOLIC_LINK_FLAG_DIRECTORY : 0);
    if (!CreateSymbolicLinkW(new_path, path, flags)) {
        return last_errno();
    }
    return GetFileAttributesW(new_path) != INVALID_FILE_ATTRIBUTES ? 0 : ENOTSUP;
}

int os_make_fifo(os_request *request) {
    (void)request;
    return ENOTSUP;
}

int os_set_owner(os_request *request) {
    return os_operand(request, 0) < 0 && os_operand(request, 1) < 0 ? os_find(request) : ENOTSUP;
}

/* ---- Calls on a handle ---- */

typedef int handle_call(const os_request *request, HANDLE file);

/* On the request's file, or else on its path, which is opened for the call. */
static int call_on_handle(const os_request *request, DWORD access, bool follows,
                          handle_call *call) {
    if (request->path == NULL) {
        return call(request, (HANDLE)request->file);
    }
    wchar_t *path = widened(request->path);
    const DWORD options = FILE_FLAG_BACKUP_SEMANTICS | (follows ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    const HANDLE file = path != NULL
                            ? CreateFileW(path, access, sharing, NULL, OPEN_EXISTING, options, NULL)
                            : INVALID_HANDLE_VALUE;
    const int error = file != INVALID_HANDLE_VALUE ? call(request, file) : last_errno();
    if (file != INVALID_HANDLE_VALUE) {
        CloseHandle(file);
    }
    free(path);
    return error;
}

static int give_path(const os_request *request, const wchar_t *path) {
    return (os_results_of(request)->path = narrowed(path, -1)) != NULL ? 0 : ENOMEM;
}

/* Passes the \\?\ or \??\ that begins a path in the kernel's form. It may change the path. */
static wchar_t *in_usual_form(wchar_t *path) {
    if (wcsncmp(path, L"\\\\?\\", 4) != 0 && wcsncmp(path, L"\\??\\", 4) != 0) {
        return path;
    }
    if (wcsncmp(path + 4, L"UNC\\", 4) == 0) {
        path[6] = L'\\';
        return path + 6;
    }
    return path[4] != 0 && path[5] == L':' ? path + 4 : path;
}

/* The head of a REPARSE_DATA_BUFFER, which only the drivers' headers declare. A symbolic link's
 * names follow a word of flags, and a junction's follow at once. Offsets are in bytes. */
typedef struct {
    DWORD tag;
    WORD size, reserved, target_offset, target_size, shown_offset, shown_size;
    wchar_t names[];
} link_data;

static bool is_link_tag(DWORD tag) {
    return tag == IO_REPARSE_TAG_SYMLINK || tag == IO_REPARSE_TAG_MOUNT_POINT;
}

static bool is_link(HANDLE file) {
    FILE_ATTRIBUTE_TAG_INFO facts;
    return GetFileInformationByHandleEx(file, FileAttributeTagInfo, &facts, sizeof facts) &&
           (facts.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
           is_link_tag(facts.ReparseTag);
}

static int give_target(const os_request *request, link_data *data, DWORD size) {
    const size_t flags = data->tag == IO_REPARSE_TAG_SYMLINK ? sizeof(DWORD) : 0;
    const size_t start = flags + data->target_offset;
    if (!is_link_tag(data->tag) || sizeof *data + start + data->target_size > size) {
        return EINVAL;
    }
    wchar_t *target = data->names + start / sizeof *target;
    target[data->target_size / sizeof *target] = 0;
    return give_path(request, in_usual_form(target));
}

static int read_link(const os_request *request, HANDLE file) {
    if (!is_link(file)) {
        return EINVAL;
    }
    link_data *data = malloc(MAXIMUM_REPARSE_DATA_BUFFER_SIZE + sizeof(wchar_t));
    if (data == NULL) {
        return ENOMEM;
    }
    DWORD size;
    const int error = DeviceIoControl(file, FSCTL_GET_REPARSE_POINT, NULL, 0, data,
                                      MAXIMUM_REPARSE_DATA_BUFFER_SIZE, &size, NULL)
                          ? give_target(request, data, size)
                          : last_errno();
    free(data);
    return error;
}

int os_read_symlink(os_request *request) {
    return call_on_handle(request, FILE_READ_ATTRIBUTES, false, read_link);
}

/* Calls `use` on the path that `find` stores in LONGEST_PATH units, and whose length it gives. */
static int with_path(const os_request *request, DWORD (*find)(HANDLE, wchar_t *), HANDLE file,
                     int (*use)(const os_request *, const wchar_t *)) {
    wchar_t *path = malloc(LONGEST_PATH * sizeof *path);
    if (path == NULL) {
        return ENOMEM;
    }
    const DWORD length = find(file, path);
    const int error = length == 0              ? last_errno()
                      : length >= LONGEST_PATH ? ENAMETOOLONG
                                               : use(request, in_usual_form(path));
    free(path);
    return error;
}

static DWORD find_final_path(HANDLE file, wchar_t *path) {
    return GetFinalPathNameByHandleW(file, path, LONGEST_PATH, 0);
}

static int give_final_path(const os_request *request, HANDLE file) {
    return with_path(request, find_final_path, file, give_path);
}

int os_real_path(os_request *request) {
    return call_on_handle(request, FILE_READ_ATTRIBUTES, true, give_final_path);
}

/* The file itself if it is a folder, and else the folder that it is in. */
static DWORD find_nearest_folder(HANDLE file, wchar_t *path) {
    const DWORD length = find_final_path(file, path);
    wchar_t *slash = length > 0 && length < LONGEST_PATH ? wcsrchr(path, L'\\') : NULL;
    if (slash != NULL && !is_folder(GetFileAttributesW(path))) {
        slash[1] = 0;
    }
    return length;
}

static int give_space_in(const os_request *request, const wchar_t *folder) {
    ULARGE_INTEGER available = {0};
    const int error = outcome(GetDiskFreeSpaceExW(folder, &available, NULL, NULL));
    os_results_of(request)->numbers[0] = available.QuadPart;
    return error;
}

static int give_space(const os_request *request, HANDLE file) {
    return with_path(request, find_nearest_folder, file, give_space_in);
}

int os_free_space(os_request *request) {
    return call_on_handle(request, FILE_READ_ATTRIBUTES, true, give_space);
}

/* SetFileTime takes zero ticks to mean no change. */
static int set_times(const os_request *request, HANDLE file) {
    const int64_t latest = INT64_MAX / TICKS_PER_SECOND - 1 - SECONDS_FROM_1601_TO_1970;
    FILETIME times[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        const int64_t second = os_operand(request, 2 * i);
        const int64_t nanosecond = os_operand(request, 2 * i + 1);
        if (second <= -SECONDS_FROM_1601_TO_1970 || second > latest) {
            return EOVERFLOW;
        }
        if (nanosecond == OS_TIME_NOW) {
            GetSystemTimePreciseAsFileTime(&times[i]);
        } else if (nanosecond != OS_TIME_UNCHANGED) {
            times[i] = filetime_of((second + SECONDS_FROM_1601_TO_1970) * TICKS_PER_SECOND +
                                   nanosecond / NANOSECONDS_PER_TICK);
        }
    }
    return outcome(SetFileTime(file, NULL, &times[0], &times[1]));
}

int os_set_times(os_request *request) {
    return call_on_handle(request, FILE_WRITE_ATTRIBUTES, true, set_times);
}

static int set_size(const os_request *request, HANDLE file) {
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = os_operand(request, 0)};
    return outcome(SetFileInformationByHandle(file, FileEndOfFileInfo, &end, sizeof end));
}

int os_truncate(os_request *request) {
    return request->path != NULL && os_find_file(request) == EISDIR
               ? EISDIR
               : call_on_handle(request, GENERIC_WRITE, true, set_size);
}

static os_instant instant_of(LARGE_INTEGER ticks) {
    return (os_instant){ticks.QuadPart / TICKS_PER_SECOND - SECONDS_FROM_1601_TO_1970,
                        ticks.QuadPart % TICKS_PER_SECOND * NANOSECONDS_PER_TICK};
}

static uint64_t mode_of(HANDLE file, DWORD attributes) {
    if (is_link(file) || is_folder(attributes)) {
        return (is_link(file) ? MODE_LINK : MODE_FOLDER) | 0777;
    }
    return MODE_FILE | ((attributes & FILE_ATTRIBUTE_READONLY) != 0 ? 0444 : 0666);
}

static int give_status(const os_request *request, HANDLE file) {
    /* The times come first, since Wine's GetFileType reads the file. A device has none. */
    FILE_BASIC_INFO times;
    const int error =
        outcome(GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times));
    const DWORD type = GetFileType(file);
    if (type == FILE_TYPE_CHAR || type == FILE_TYPE_PIPE) {
        const uint64_t mode = (type == FILE_TYPE_CHAR ? MODE_DEVICE : MODE_FIFO) | 0666;
        *os_results_of(request) = (os_results){.numbers = {[OS_MODE] = mode, [OS_LINKS] = 1}};
        return 0;
    }
    if (error != 0) {
        return error;
    }
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_STANDARD_INFO sizes;
    if (!GetFileInformationByHandle(file, &facts) ||
        !GetFileInformationByHandleEx(file, FileStandardInfo, &sizes, sizeof sizes)) {
        return last_errno();
    }
    *os_results_of(request) = (os_results){
        .numbers = {[OS_DEVICE] = facts.dwVolumeSerialNumber,
                    [OS_INODE] = (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow,
                    [OS_MODE] = mode_of(file, facts.dwFileAttributes),
                    [OS_LINKS] = facts.nNumberOfLinks,
                    [OS_SIZE] = (uint64_t)sizes.EndOfFile.QuadPart,
                    [OS_BLOCK_SIZE] = BLOCK_SIZE,
                    [OS_BLOCKS] = (uint64_t)sizes.AllocationSize.QuadPart / COUNTED_BLOCK_SIZE},
        .times = {instant_of(times.LastAccessTime), instant_of(times.LastWriteTime),
                  instant_of(times.ChangeTime)}};
    return 0;
}

int os_status(os_request *request) {
    return call_on_handle(request, FILE_READ_ATTRIBUTES, os_operand(request, 0) != 0, give_status);
}

/* ---- The process ---- */

int os_is_terminal(os_request *request) {
    DWORD mode;
    os_results_of(request)->numbers[0] = GetConsoleMode((HANDLE)request->file, &mode) != 0;
    return 0;
}

static DWORD find_current_folder(HANDLE unused __attribute__((unused)), wchar_t *path) {
    return GetCurrentDirectoryW(LONGEST_PATH, path);
}

int os_current_folder(os_request *request) {
    return with_path(request, find_current_folder, NULL, give_path);
}

/* Windows ends it with a backslash. */
int os_temporary_folder(os_request *request) {
    wchar_t path[MAX_PATH + 2];
    const DWORD length = GetTempPathW(ARRAYSIZE(path), path);
    if (length == 0 || length >= ARRAYSIZE(path)) {
        return length == 0 ? last_errno() : ENAMETOOLONG;
    }
    path[length - 1] = 0;
    return give_path(request, path);
}

int os_identify(os_request *request) {
    os_results_of(request)->numbers[0] = GetCurrentProcessId();
    return 0;
}

os_file os_file_of(FILE *standard) {
    return _get_osfhandle(_fileno(standard));
}

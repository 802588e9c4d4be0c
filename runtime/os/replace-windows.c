/* Replaces a file by moving a new one over it, on Windows. It fails while the old one is open. */
#include "runtime/os/replace.h"

#include "common/os/text-windows.h"
#include "runtime/os/error-windows.h"

#include <stdatomic.h>
#include <wchar.h>

enum { LONGEST_DRAFT_NAME = 64 };

/* Malloc'd. Both stay NULL for a file that does not exist yet. */
typedef struct {
    wchar_t *path;                    /* with every link followed */
    PSECURITY_DESCRIPTOR permissions; /* NULL too where the disk keeps none */
} old_file;

static int find_path(HANDLE file, old_file *old) {
    const DWORD size = GetFinalPathNameByHandleW(file, NULL, 0, 0);
    if (size == 0) {
        return last_errno();
    }
    if ((old->path = calloc((size_t)size + 1, sizeof *old->path)) == NULL) {
        return ENOMEM;
    }
    const DWORD length = GetFinalPathNameByHandleW(file, old->path, size + 1, 0);
    return length == 0 ? last_errno() : length > size ? errno_of(ERROR_BUSY) : 0;
}

static int find_permissions(HANDLE file, old_file *old) {
    DWORD size = 0;
    GetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    if (size == 0) {
        return 0;
    }
    if ((old->permissions = malloc(size)) == NULL) {
        return ENOMEM;
    }
    return GetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, old->permissions, size, &size)
               ? 0
               : last_errno();
}

static int examine(HANDLE file, old_file *old) {
    BY_HANDLE_FILE_INFORMATION facts;
    if (GetFileType(file) != FILE_TYPE_DISK) {
        return ENOTSUP;
    }
    if (!GetFileInformationByHandle(file, &facts)) {
        return last_errno();
    }
    if ((facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
        return EISDIR;
    }
    const int error = find_path(file, old);
    return error != 0 ? error : find_permissions(file, old);
}

static int find_old(const wchar_t *path, old_file *old) {
    const HANDLE file = CreateFileW(path, READ_CONTROL | FILE_READ_ATTRIBUTES,
                                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                    OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : last_errno();
    }
    const int error = examine(file, old);
    CloseHandle(file);
    return error;
}

/* Of a path, up to and including its last separator. */
static size_t folder_length(const wchar_t *path) {
    size_t length = wcslen(path);
    while (length > 0 && wcschr(L"/\\:", path[length - 1]) == NULL) {
        length--;
    }
    return length;
}

/* `name` is the end of `draft`. */
static HANDLE create_draft(const wchar_t *draft, wchar_t *name, PSECURITY_DESCRIPTOR permissions) {
    static atomic_uint drafts;
    SECURITY_ATTRIBUTES security = {sizeof security, permissions, FALSE};
    HANDLE file;
    do {
        (void)swprintf(name, LONGEST_DRAFT_NAME, L".foster-%lu-%u.tmp", GetCurrentProcessId(),
                       drafts++);
        file = CreateFileW(draft, GENERIC_WRITE, 0, &security, CREATE_NEW, 0, NULL);
    } while (file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_FILE_EXISTS);
    return file;
}

/* It closes the file. */
static int fill_draft(os_request *request) {
    int error = os_write(request);
    if (error == 0 && !FlushFileBuffers((HANDLE)request->file)) {
        error = last_errno();
    }
    const int closing = os_close(request);
    return error != 0 ? error : closing;
}

/* ReplaceFile would keep more of the old file's attributes, but it takes several steps. */
static int replace(os_request *request, const wchar_t *target, PSECURITY_DESCRIPTOR permissions) {
    const size_t folder = folder_length(target);
    wchar_t *draft = calloc(folder + LONGEST_DRAFT_NAME, sizeof *draft);
    if (draft == NULL) {
        return ENOMEM;
    }
    wmemcpy(draft, target, folder);
    const HANDLE file = create_draft(draft, draft + folder, permissions);
    request->file = (os_file)file;
    int error = file == INVALID_HANDLE_VALUE ? last_errno() : fill_draft(request);
    if (error == 0 &&
        !MoveFileExW(draft, target, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) {
        error = last_errno();
    }
    if (error != 0 && file != INVALID_HANDLE_VALUE) {
        DeleteFileW(draft);
    }
    free(draft);
    return error;
}

int os_replace(os_request *request) {
    wchar_t *path = widened(request->path);
    old_file old = {NULL, NULL};
    int error = path != NULL ? find_old(path, &old) : last_errno();
    if (error == 0) {
        error = replace(request, old.path != NULL ? old.path : path, old.permissions);
    }
    free(old.permissions);
    free(old.path);
    free(path);
    return error;
}

/* Lists a folder on Windows, where opening a search finds its first entry too. */
#include "runtime/os/folder.h"

#include "common/os/text-windows.h"
#include "runtime/os/error-windows.h"

#include <string.h>

struct os_folder {
    HANDLE search; /* invalid for an empty drive, which has not even "." */
    WIN32_FIND_DATAW entry;
    bool is_unread;
};

/* The malloc'd pattern that all of a folder's entries match, or NULL. "C:" takes no separator. */
static wchar_t *pattern_for(const char *path) {
    const size_t length = strlen(path);
    char *narrow = malloc(length + sizeof "\\*");
    if (narrow == NULL) {
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
        return NULL;
    }
    const bool is_separated = strchr(":/\\", path[length - 1]) != NULL;
    (void)snprintf(narrow, length + sizeof "\\*", "%s%s*", path, is_separated ? "" : "\\");
    wchar_t *wide = widened(narrow);
    free(narrow);
    return wide;
}

static int start_search(struct os_folder *folder, const char *path) {
    wchar_t *pattern = pattern_for(path);
    if (pattern == NULL) {
        return last_errno();
    }
    folder->search = FindFirstFileW(pattern, &folder->entry);
    folder->is_unread = folder->search != INVALID_HANDLE_VALUE;
    const int error =
        folder->is_unread || GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : last_errno();
    free(pattern);
    return error;
}

int os_open_folder(os_request *request) {
    const int found = request->path[0] != 0 ? os_find_file(request) : ENOENT;
    if (found != EISDIR) {
        return found == 0 ? ENOTDIR : found;
    }
    struct os_folder *folder = malloc(sizeof *folder);
    const int error = folder != NULL ? start_search(folder, request->path) : ENOMEM;
    if (error != 0) {
        free(folder);
        return error;
    }
    request->folder = folder;
    return 0;
}

int os_read_folder(os_request *request) {
    struct os_folder *folder = request->folder;
    request->done = 0;
    if (folder->search == INVALID_HANDLE_VALUE) {
        return 0;
    }
    if (!folder->is_unread && !FindNextFileW(folder->search, &folder->entry)) {
        return GetLastError() == ERROR_NO_MORE_FILES ? 0 : last_errno();
    }
    folder->is_unread = false;
    const int size = WideCharToMultiByte(CP_UTF8, 0, folder->entry.cFileName, -1, request->into,
                                         OS_NAME_SIZE, NULL, NULL);
    if (size == 0) {
        return last_errno();
    }
    request->done = (size_t)size - 1;
    return 0;
}

int os_close_folder(os_request *request) {
    const HANDLE search = request->folder->search;
    free(request->folder);
    return search == INVALID_HANDLE_VALUE || FindClose(search) ? 0 : last_errno();
}

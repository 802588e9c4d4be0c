/* Lists a folder on POSIX systems. An os_folder is a DIR. */
#include "runtime/os/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Not every opendir keeps its descriptor from child processes. */
int os_open_folder(os_request *request) {
    int file;
    do {
        file = open(request->path, O_RDONLY | O_DIRECTORY | O_NONBLOCK | O_CLOEXEC);
    } while (file < 0 && errno == EINTR);
    if (file < 0) {
        return errno;
    }
    request->file = file;
    request->folder = (struct os_folder *)fdopendir(file);
    if (request->folder == NULL) {
        const int error = errno;
        close(file);
        return error;
    }
    return 0;
}

int os_read_folder(os_request *request) {
    errno = 0;
    const struct dirent *entry = readdir((DIR *)request->folder);
    request->done = entry != NULL ? strlen(entry->d_name) : 0;
    if (entry == NULL) {
        return errno;
    }
    if (request->done >= OS_NAME_SIZE) {
        return ENAMETOOLONG;
    }
    memcpy(request->into, entry->d_name, request->done + 1);
    return 0;
}

int os_close_folder(os_request *request) {
    return closedir((DIR *)request->folder) == 0 || errno == EINTR ? 0 : errno;
}

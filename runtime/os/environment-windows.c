/* Environment variables on Windows. Each walk over them reads a copy in UTF-8 that its thread takes
 * as it begins. */
#include "runtime/os/environment.h"

#include "common/os/module-windows.h"
#include "common/os/text-windows.h"

#include <string.h>

static _Thread_local char *copy; /* each entry with its NUL, and then an empty one */
static _Thread_local const char *next_entry;

static void drop_copy(DWORD reason) {
    if (reason == DLL_THREAD_DETACH) {
        free(copy);
        copy = NULL;
    }
}
ON_THREAD_EVENT(drop_copy);

static char *copy_environment(void) {
    wchar_t *block = GetEnvironmentStringsW();
    if (block == NULL) {
        return NULL;
    }
    size_t length = 0;
    while (block[length] != 0) {
        length += wcslen(block + length) + 1;
    }
    char *entries = narrowed(block, (int)length + 1);
    FreeEnvironmentStringsW(block);
    return entries;
}

/* An entry such as "=C:=C:\folder" is no variable, but a drive's current folder. */
const char *os_environment_entry(size_t index) {
    if (index == 0) {
        free(copy);
        next_entry = copy = copy_environment();
    }
    while (next_entry != NULL && next_entry[0] != '\0') {
        const char *entry = next_entry;
        next_entry += strlen(entry) + 1;
        if (entry[0] != '=') {
            return entry;
        }
    }
    return NULL;
}

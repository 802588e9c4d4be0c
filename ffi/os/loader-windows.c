/* The dynamic loader of Windows. */
#include "ffi/os/loader.h"

#include "common/os/module-windows.h"
#include "common/os/text-windows.h"

#include <stdbool.h>
#include <string.h>

enum { HIGHEST_VERSION = 99, FILE_NAME_SIZE = 256, EXPLANATION_SIZE = 256 };
#define VERSIONED "lib%s-%d.dll"

/* The C library that Foster itself calls, whose errno and heap are the host's. */
static HMODULE c_library(void) {
#ifdef _UCRT
    return GetModuleHandleW(L"ucrtbase.dll");
#else
    return GetModuleHandleW(L"msvcrt.dll");
#endif
}

/* With a whole path, the library's own folder is searched for those that it needs. */
static HMODULE load(const wchar_t *file) {
    if (wcspbrk(file, L"/\\") == NULL) {
        return LoadLibraryW(file);
    }
    wchar_t *path = _wfullpath(NULL, file, 0);
    const HMODULE library =
        path != NULL ? LoadLibraryExW(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH) : NULL;
    const DWORD error = GetLastError();
    free(path);
    SetLastError(error);
    return library;
}

/* Left alone, the system shows a failure in a dialog. */
static HMODULE open_file(const char *file, DWORD *error) {
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    wchar_t *wide = widened(file);
    const HMODULE library = wide != NULL ? load(wide) : NULL;
    *error = GetLastError();
    free(wide);
    SetThreadErrorMode(mode, NULL);
    return library;
}

static bool is_short_name(const char *name) {
    const size_t length = strlen(name);
    return strpbrk(name, "/\\") == NULL && length + sizeof VERSIONED <= FILE_NAME_SIZE &&
           (length < strlen(".dll") || _stricmp(name + length - strlen(".dll"), ".dll") != 0);
}

/* Tries the file name that Microsoft's tools would give the library, and then those that CMake and
 * libtool give it for GCC. */
static HMODULE open_short_name(const char *name, DWORD *error) {
    if (strcmp(name, "c") == 0 || strcmp(name, "m") == 0) {
        return c_library();
    }
    char file[FILE_NAME_SIZE];
    (void)snprintf(file, sizeof file, "%s.dll", name);
    HMODULE library = open_file(file, error);
    if (library == NULL && *error == ERROR_MOD_NOT_FOUND) {
        (void)snprintf(file, sizeof file, "lib%s.dll", name);
        library = open_file(file, error);
    }
    for (int version = HIGHEST_VERSION;
         library == NULL && *error == ERROR_MOD_NOT_FOUND && version >= 0; version--) {
        (void)snprintf(file, sizeof file, VERSIONED, name, version);
        library = open_file(file, error);
    }
    return library;
}

void *loader_open(const char *name, char *problem, size_t problem_size) {
    DWORD error = 0;
    const bool is_short = is_short_name(name);
    const HMODULE library = is_short ? open_short_name(name, &error) : open_file(name, &error);
    if (library == NULL) {
        char why[EXPLANATION_SIZE];
        explain_error(error, why, sizeof why);
        (void)snprintf(problem, problem_size, "%s%s: %s", name, is_short ? ".dll" : "", why);
    }
    return library;
}

static void *exported(HMODULE module, const void *name) {
    return (void *)GetProcAddress(module, name);
}

/* ntdll.dll is loaded before the C library, and has lesser copies of some of its functions. */
void *loader_find(void *library, const char *name) {
    if (library != NULL) {
        return exported(library, name);
    }
    void *address = exported(GetModuleHandleW(NULL), name);
    address = address != NULL ? address : exported(c_library(), name);
    return address != NULL ? address : module_search(exported, name);
}

/* Looks for bdwgc among the imports of the loaded modules, on Windows. */
#include "common/os/module-windows.h"
#include "threads/os/sys.h"

#include <string.h>

static const char marker = 0; /* lies in the module that contains this library */

static const IMAGE_IMPORT_DESCRIPTOR *imports_of(const char *base) {
    const IMAGE_NT_HEADERS *headers = (const void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    const DWORD offset =
        headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    return offset != 0 ? (const void *)(base + offset) : NULL;
}

/* The DLL's name as libtool gives it, and as CMake does with either compiler. */
static bool is_collector(const char *file) {
    return _strnicmp(file, "libgc-", strlen("libgc-")) == 0 || _stricmp(file, "libgc.dll") == 0 ||
           _stricmp(file, "gc.dll") == 0;
}

static bool is_foster(const char *file) {
    return _strnicmp(file, "libfoster", strlen("libfoster")) == 0;
}

static bool imports(HMODULE module, bool (*is_wanted)(const char *file)) {
    const char *base = (const char *)module;
    for (const IMAGE_IMPORT_DESCRIPTOR *each = imports_of(base); each != NULL && each->Name != 0;
         each++) {
        if (is_wanted(base + each->Name)) {
            return true;
        }
    }
    return false;
}

static void *if_other_user(HMODULE module, const void *own) {
    return module != own && imports(module, is_collector) ? module : NULL;
}

static void *if_unaware_user(HMODULE module, const void *own) {
    return imports(module, is_foster) ? NULL : if_other_user(module, own);
}

sys_collector_user sys_collector_other_user(void) {
    const HMODULE own = module_at(&marker, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
    if (module_search(if_unaware_user, own) != NULL) {
        return USER_IS_UNAWARE;
    }
    return module_search(if_other_user, own) != NULL ? USER_LINKS_LIBRARY : NO_OTHER_USER;
}

bool sys_static_data_can_wait(void) {
    return true;
}

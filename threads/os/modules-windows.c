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

static void *if_other_user(HMODULE module, const void *own) {
    const char *base = (const char *)module;
    for (const IMAGE_IMPORT_DESCRIPTOR *each = imports_of(base);
         module != own && each != NULL && each->Name != 0; each++) {
        if (is_collector(base + each->Name)) {
            return module;
        }
    }
    return NULL;
}

bool sys_collector_has_other_user(void) {
    return module_search(if_other_user,
                         module_at(&marker, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT)) != NULL;
}

bool sys_static_data_can_wait(void) {
    return true;
}

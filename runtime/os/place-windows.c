/* Places an address with the table of exports in its module. */
#include "runtime/os/place.h"

#include "common/os/module-windows.h"
#include "runtime/os/frames-windows.h"

#include <wchar.h>

static const IMAGE_EXPORT_DIRECTORY *exports_of(const char *base) {
    const IMAGE_NT_HEADERS *headers =
        (const void *)(base + ((const IMAGE_DOS_HEADER *)(const void *)base)->e_lfanew);
    const IMAGE_DATA_DIRECTORY *entry =
        &headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT];
    return entry->Size != 0 ? (const void *)(base + entry->VirtualAddress) : NULL;
}

static const char *name_of(const char *base, const IMAGE_EXPORT_DIRECTORY *exports,
                           uintptr_t function) {
    const DWORD *starts = (const void *)(base + exports->AddressOfFunctions);
    const DWORD *names = (const void *)(base + exports->AddressOfNames);
    const WORD *numbers = (const void *)(base + exports->AddressOfNameOrdinals);
    for (DWORD i = 0; i < exports->NumberOfNames; i++) {
        if ((uintptr_t)base + starts[numbers[i]] == function) {
            return base + names[i];
        }
    }
    return NULL;
}

/* A program has no table, as a rule, and so does not hold its own name. */
static char program_name[3 * MAX_PATH];

__attribute__((constructor)) static void find_program_name(void) {
    wchar_t path[MAX_PATH] = L"";
    GetModuleFileNameW(NULL, path, MAX_PATH);
    const wchar_t *separator = wcsrchr(path, L'\\');
    WideCharToMultiByte(CP_UTF8, 0, separator != NULL ? separator + 1 : path, -1, program_name,
                        sizeof program_name, NULL, NULL);
}

os_place os_place_of(uintptr_t address) {
    const HMODULE module = address != 0 ? module_at((const void *)address,
                                                    GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT)
                                        : NULL;
    const char *base = (const char *)module;
    const IMAGE_EXPORT_DIRECTORY *exports = module != NULL ? exports_of(base) : NULL;
    if (exports != NULL) {
        const uintptr_t function = function_at(address);
        return (os_place){name_of(base, exports, function != 0 ? function : address),
                          base + exports->Name, address - (uintptr_t)base};
    }
    return module == GetModuleHandleW(NULL)
               ? (os_place){NULL, program_name, address - (uintptr_t)base}
               : (os_place){NULL, NULL, address};
}

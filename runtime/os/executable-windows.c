/* Pages for machine code, on Windows. A mapping is reserved, and its pages are committed while they
 * are in use. */
#include "runtime/os/executable.h"

#include <string.h>
#include <windows.h>

size_t os_page_size(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

/* Arbitrary Code Guard gives ERROR_DYNAMIC_CODE_BLOCKED, but security software may give others. */
static executable_status failure(void) {
    switch (GetLastError()) {
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_COMMITMENT_LIMIT:
    case ERROR_COMMITMENT_MINIMUM:
    case ERROR_NOT_ENOUGH_QUOTA:
    case ERROR_PAGEFILE_QUOTA:
    case ERROR_NO_SYSTEM_RESOURCES:
        return EXECUTABLE_NO_MEMORY;
    default:
        return EXECUTABLE_REFUSED;
    }
}

executable_status os_map_code(size_t size, page_range *mapping) {
    *mapping = (page_range){VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_NOACCESS), size};
    return mapping->start != NULL ? EXECUTABLE_OK : failure();
}

void os_unmap_code(page_range mapping) {
    VirtualFree(mapping.start, 0, MEM_RELEASE);
}

/* Without PAGE_TARGETS_NO_UPDATE, VirtualProtect also tells Control Flow Guard that every address
 * in the pages is a valid target of an indirect call. */
executable_status os_write_code(page_range pages, size_t offset, const uint8_t *bytes,
                                size_t size) {
    if (VirtualAlloc(pages.start, pages.size, MEM_COMMIT, PAGE_READWRITE) == NULL) {
        return failure();
    }
    memcpy(pages.start + offset, bytes, size);
    DWORD before = 0;
    if (!VirtualProtect(pages.start, pages.size, PAGE_EXECUTE_READ, &before)) {
        return failure();
    }
    FlushInstructionCache(GetCurrentProcess(), pages.start + offset, size);
    return EXECUTABLE_OK;
}

void os_discard_code(page_range pages) {
    VirtualFree(pages.start, pages.size, MEM_DECOMMIT);
}

/* The clock, the scheduler, the size of memory and standard error, on Windows. */
#include "threads/os/sys.h"

#include <windows.h>

enum { SECOND = 1000000000 };

int64_t sys_clock(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return ticks.QuadPart / rate.QuadPart * SECOND +
           ticks.QuadPart % rate.QuadPart * SECOND / rate.QuadPart;
}

void sys_yield(void) {
    SwitchToThread();
}

size_t sys_memory_size(void) {
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    if (!GlobalMemoryStatusEx(&memory)) {
        return SIZE_MAX / 2;
    }
    const uint64_t quota = sys_memory_quota();
    const uint64_t usable = quota < memory.ullTotalPhys ? quota : memory.ullTotalPhys;
    return (size_t)(usable < memory.ullTotalVirtual ? usable : memory.ullTotalVirtual);
}

void sys_unset_if_secure(const char *prefix) {
    (void)prefix; /* no process is secure here */
}

bool sys_has_memory(size_t bytes) {
    void *probe = VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    return probe != NULL && VirtualFree(probe, 0, MEM_RELEASE);
}

/* Windows gives out the lowest free addresses, unless the program asks for them at random, as a
 * 64-bit one does by default. So whatever is free at low addresses is reserved. */
void sys_keep_heap_high(void) {
    enum { GRAIN = 64 << 10, LOWEST_HEAP = 256 << 20 };
    MEMORY_BASIC_INFORMATION region;
    for (uintptr_t at = GRAIN;
         at < LOWEST_HEAP && VirtualQuery((void *)at, &region, sizeof region) != 0;) {
        const uintptr_t end = (uintptr_t)region.BaseAddress + region.RegionSize;
        if (region.State == MEM_FREE) {
            VirtualAlloc((void *)at, (end < LOWEST_HEAP ? end : LOWEST_HEAP) - at, MEM_RESERVE,
                         PAGE_NOACCESS);
        }
        at = (end + GRAIN - 1) / GRAIN * GRAIN;
    }
}

void sys_write_error(const char *text, size_t length) {
    DWORD written;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), text, (DWORD)length, &written, NULL);
}

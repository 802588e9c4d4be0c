/* The process-wide memory barrier of Windows.
 *
 * Wine 8's FlushProcessWriteBuffers does nothing. So under Wine a page is written and then
 * unmapped, for which an x86 kernel interrupts each core that is running the process. */
#include "threads/os/sys.h"

#include <windows.h>

static bool is_wine;

bool sys_memory_barrier_prepare(void) {
    is_wine = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != NULL;
#if defined __x86_64__ || defined __i386__
    return true;
#else
    return !is_wine;
#endif
}

static bool unmap_written_page(void) {
    void *page = VirtualAlloc(NULL, 1, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (page == NULL) {
        return false;
    }
    *(volatile char *)page = 1;
    return VirtualFree(page, 0, MEM_RELEASE);
}

bool sys_memory_barrier(void) {
    if (is_wine) {
        return unmap_written_page();
    }
    FlushProcessWriteBuffers();
    return true;
}

/* FlushInstructionCache does this too. */
void sys_synchronize_cores(void) {
}

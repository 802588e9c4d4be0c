/* Pages for machine code, on macOS for arm64. A MAP_JIT mapping has every permission, but the
 * processor lets each thread either write it or execute it, as that thread has last chosen. */
#include "runtime/os/executable.h"

#if !defined(__APPLE__) || !defined(__aarch64__)
#error "only for macOS on arm64"
#endif

#include <errno.h>
#include <libkern/OSCacheControl.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

size_t os_page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

/* A host with the hardened runtime is refused unless it has the allow-jit entitlement. */
executable_status os_map_code(size_t size, page_range *mapping) {
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC,
                       MAP_PRIVATE | MAP_ANON | MAP_JIT, -1, 0);
    if (start == MAP_FAILED) {
        return errno == ENOMEM ? EXECUTABLE_NO_MEMORY : EXECUTABLE_REFUSED;
    }
    *mapping = (page_range){start, size};
    return EXECUTABLE_OK;
}

void os_unmap_code(page_range mapping) {
    munmap(mapping.start, mapping.size);
}

executable_status os_write_code(page_range pages, size_t offset, const uint8_t *bytes,
                                size_t size) {
    pthread_jit_write_protect_np(0);
    memcpy(pages.start + offset, bytes, size);
    pthread_jit_write_protect_np(1);
    sys_icache_invalidate(pages.start + offset, size);
    return EXECUTABLE_OK;
}

void os_discard_code(page_range pages) {
    madvise(pages.start, pages.size, MADV_FREE);
}

/* Pages for machine code, on POSIX systems.
 *
 * Except while they are being written, all the pages of a mapping are readable and executable, in
 * use or not. So the kernel keeps them as one area, however scattered the free ones are. */
#include "runtime/os/executable.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

size_t os_page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

/* EAGAIN is the limit on locked memory, after mlockall. A seccomp filter may choose any error. */
static executable_status failure(void) {
    return errno == ENOMEM || errno == EAGAIN ? EXECUTABLE_NO_MEMORY : EXECUTABLE_REFUSED;
}

static executable_status protect(page_range pages, int protection) {
    return mprotect(pages.start, pages.size, protection) == 0 ? EXECUTABLE_OK : failure();
}

executable_status os_map_code(size_t size, page_range *mapping) {
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (start == MAP_FAILED) {
        return failure();
    }
    *mapping = (page_range){start, size};
    /* Linux may not rejoin parts of an area that were first written while they were apart. */
    *(volatile uint8_t *)start = 0;
    const executable_status status = protect(*mapping, PROT_READ | PROT_EXEC);
    if (status != EXECUTABLE_OK) {
        os_unmap_code(*mapping);
    }
    return status;
}

void os_unmap_code(page_range mapping) {
    munmap(mapping.start, mapping.size);
}

executable_status os_write_code(page_range pages, size_t offset, const uint8_t *bytes,
                                size_t size) {
    const executable_status status = protect(pages, PROT_READ | PROT_WRITE);
    if (status != EXECUTABLE_OK) {
        return status;
    }
    char *copy = memcpy(pages.start + offset, bytes, size);
    __builtin___clear_cache(copy, copy + size);
    return protect(pages, PROT_READ | PROT_EXEC);
}

/* Not posix_madvise, since glibc's ignores this advice. */
void os_discard_code(page_range pages) {
#ifdef MADV_DONTNEED
    madvise((void *)pages.start, pages.size, MADV_DONTNEED);
#else
    posix_madvise(pages.start, pages.size, POSIX_MADV_DONTNEED);
#endif
}

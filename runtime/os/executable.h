/* Private pages for machine code. No thread can both write and execute one of them at any moment.
 * These functions make system calls, and may change errno or the system's last error. */
#ifndef RUNTIME_OS_EXECUTABLE_H
#define RUNTIME_OS_EXECUTABLE_H

#include <stddef.h>
#include <stdint.h>

typedef enum {
    EXECUTABLE_OK,
    EXECUTABLE_NO_MEMORY,
    EXECUTABLE_REFUSED /* by a policy, which will refuse the next request too */
} executable_status;

/* Consecutive whole pages. */
typedef struct {
    uint8_t *start;
    size_t size;
} page_range;

size_t os_page_size(void);

/* Maps `size` bytes, a multiple of the page size. A page takes no memory until it is written. */
executable_status os_map_code(size_t size, page_range *mapping);
void os_unmap_code(page_range mapping);

/* Copies machine code to `offset` in some pages of a mapping, makes those pages executable, and
 * brings the instruction caches up to date. No thread may be running code in the pages. */
executable_status os_write_code(page_range pages, size_t offset, const uint8_t *bytes, size_t size);

/* Gives the memory of some pages back to the system. os_write_code may use them again. */
void os_discard_code(page_range pages);

#endif

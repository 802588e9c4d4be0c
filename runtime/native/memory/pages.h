/* Shares out the process's pages for machine code. Call these functions outside. They take no lock,
 * so no thread waits for another, and a fork may come at any moment: the child only loses the use
 * of the pages that other threads were taking or giving back. */
#ifndef RUNTIME_NATIVE_MEMORY_PAGES_H
#define RUNTIME_NATIVE_MEMORY_PAGES_H

#include "runtime/os/executable.h"

/* The limits on all machine code together. Linux allows a process 65,530 mappings by default. */
enum { MOST_CODE_BYTES = 512 << 20, MOST_CODE_MAPPINGS = 2048 };

typedef struct {
    page_range range;
    struct chunk *chunk; /* the mapping that they are part of */
} code_pages;

/* Takes `size` bytes, a multiple of the page size. EXECUTABLE_NO_MEMORY past either limit. */
executable_status take_code_pages(size_t size, code_pages *taken);

void give_back_code_pages(code_pages pages);

#endif

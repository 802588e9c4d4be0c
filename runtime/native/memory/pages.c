/* Shares out pages for machine code from *chunks*: mappings that have one page for each bit of a
 * word. Code that is too large for that gets a larger chunk to itself. */
#include "runtime/native/memory/pages.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef uintptr_t page_set;
#define ALL_PAGES UINTPTR_MAX
enum { CHUNK_PAGES = sizeof(page_set) * CHAR_BIT };

/* `mapping` is written only by the thread that has set `is_used`, before it frees any page. It is
 * read only by threads that have taken pages. */
typedef struct chunk {
    _Atomic page_set free_pages; /* empty while there is no mapping */
    atomic_bool is_used;
    page_range mapping;
} chunk;

static chunk chunks[MOST_CODE_MAPPINGS];
static atomic_size_t mapped_bytes;

/* The set of a chunk's first `count` pages, or of all of them. */
static page_set first_pages(size_t count) {
    return count < CHUNK_PAGES ? ((page_set)1 << count) - 1 : ALL_PAGES;
}

/* The pages of the set at which `count` consecutive ones begin. */
static page_set starts_of_runs(page_set pages, size_t count) {
    for (; count > 1 && pages != 0; count--) {
        pages &= pages >> 1;
    }
    return pages;
}

static bool take_from(chunk *self, size_t count, size_t *first) {
    page_set seen = atomic_load(&self->free_pages);
    for (page_set starts; (starts = starts_of_runs(seen, count)) != 0;) {
        *first = (size_t)__builtin_ctzll(starts);
        if (atomic_compare_exchange_weak(&self->free_pages, &seen,
                                         seen & ~(first_pages(count) << *first))) {
            return true;
        }
    }
    return false;
}

static chunk *claim_unused_chunk(void) {
    for (chunk *each = chunks; each < chunks + MOST_CODE_MAPPINGS; each++) {
        if (!atomic_load(&each->is_used) && !atomic_exchange(&each->is_used, true)) {
            return each;
        }
    }
    return NULL;
}

static executable_status map_within_limit(size_t size, page_range *mapping) {
    const bool fits = atomic_fetch_add(&mapped_bytes, size) + size <= MOST_CODE_BYTES;
    const executable_status status = fits ? os_map_code(size, mapping) : EXECUTABLE_NO_MEMORY;
    if (status != EXECUTABLE_OK) {
        atomic_fetch_sub(&mapped_bytes, size);
    }
    return status;
}

static executable_status take_from_new_chunk(size_t count, size_t page, code_pages *taken) {
    chunk *fresh = claim_unused_chunk();
    if (fresh == NULL) {
        return EXECUTABLE_NO_MEMORY;
    }
    const size_t size = (count > CHUNK_PAGES ? count : CHUNK_PAGES) * page;
    const executable_status status = map_within_limit(size, &fresh->mapping);
    if (status == EXECUTABLE_OK) {
        *taken = (code_pages){{fresh->mapping.start, count * page}, fresh};
        atomic_store(&fresh->free_pages, ~first_pages(count));
    } else {
        atomic_store(&fresh->is_used, false);
    }
    return status;
}

/* Taking the first pages that fit lets the later chunks become empty. */
executable_status take_code_pages(size_t size, code_pages *taken) {
    const size_t page = os_page_size();
    const size_t count = size / page;
    for (chunk *each = chunks; each < chunks + MOST_CODE_MAPPINGS; each++) {
        size_t first = 0;
        if (take_from(each, count, &first)) {
            *taken = (code_pages){{each->mapping.start + first * page, size}, each};
            return EXECUTABLE_OK;
        }
    }
    return take_from_new_chunk(count, page, taken);
}

static void unmap_if_empty(chunk *self) {
    page_set all = ALL_PAGES;
    if (atomic_compare_exchange_strong(&self->free_pages, &all, 0)) {
        os_unmap_code(self->mapping);
        atomic_fetch_sub(&mapped_bytes, self->mapping.size);
        atomic_store(&self->is_used, false);
    }
}

void give_back_code_pages(code_pages pages) {
    const size_t page = os_page_size();
    const size_t first = (size_t)(pages.range.start - pages.chunk->mapping.start) / page;
    os_discard_code(pages.range);
    atomic_fetch_or(&pages.chunk->free_pages, first_pages(pages.range.size / page) << first);
    unmap_if_empty(pages.chunk);
}

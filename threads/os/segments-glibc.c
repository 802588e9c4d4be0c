/* Lists the modules' writable segments, under the lock of dl_iterate_phdr. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "threads/os/sys.h"

#include <link.h>
#include <stdlib.h>

#if !defined(__GLIBC__) && !defined(__BIONIC__)
#error "only glibc and Bionic run a dl_iterate_phdr callback under a recursive loader lock"
#endif

typedef struct dl_phdr_info module;

bool sys_loader_lock_nests(void) {
    return true;
}

/* The start of the segment's part that stays writable. What is made read-only after relocation lies
 * at the beginning, and contains no heap pointer. */
static uintptr_t after_read_only_part(const module *m, const ElfW(Phdr) * segment) {
    for (size_t i = 0; i < m->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &m->dlpi_phdr[i];
        if (part->p_type == PT_GNU_RELRO && part->p_vaddr == segment->p_vaddr) {
            return part->p_vaddr + part->p_memsz;
        }
    }
    return segment->p_vaddr;
}

typedef struct {
    size_t count;
    sys_segments *list; /* NULL while they are only counted */
    void (*use)(sys_segments *, void *);
    void *data;
} listing;

static int list_segments(module *m, size_t size, void *data) {
    (void)size;
    listing *l = data;
    for (size_t i = 0; i < m->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &m->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || (segment->p_flags & PF_W) == 0) {
            continue;
        }
        if (l->list != NULL) {
            l->list->ranges[l->count].low =
                (void *)(m->dlpi_addr + after_read_only_part(m, segment));
            l->list->ranges[l->count].high =
                (void *)(m->dlpi_addr + segment->p_vaddr + segment->p_memsz);
        }
        l->count++;
    }
    return 0;
}

/* dl_iterate_phdr calls this for the first module, under its lock, and for no other. */
static int list_and_use(module *m, size_t size, void *data) {
    (void)m;
    (void)size;
    listing *l = data;
    dl_iterate_phdr(list_segments, l);
    l->list = malloc(sizeof *l->list + l->count * sizeof *l->list->ranges);
    if (l->list != NULL) {
        l->list->count = l->count;
        l->count = 0;
        dl_iterate_phdr(list_segments, l);
        l->use(l->list, l->data);
    }
    return 1;
}

bool sys_with_segments(void (*use)(sys_segments *, void *), void *data) {
    listing l = {0, NULL, use, data};
    dl_iterate_phdr(list_and_use, &l);
    return l.list != NULL;
}

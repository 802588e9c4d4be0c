/* Looks for bdwgc among the DT_NEEDED entries of the loaded ELF modules. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "threads/os/sys.h"

#include <link.h>
#include <string.h>

#if defined(__OpenBSD__) && !defined(ElfW)
#define ElfW(type) Elf_##type
#endif

typedef struct dl_phdr_info module;

static const char marker = 0; /* lies in the module that contains this library */

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool module_contains(const module *m, uintptr_t address) {
    for (size_t i = 0; i < m->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &m->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            address - (m->dlpi_addr + segment->p_vaddr) < segment->p_memsz) {
            return true;
        }
    }
    return false;
}

static const ElfW(Dyn) * dynamic_section(const module *m) {
    for (size_t i = 0; i < m->dlpi_phnum; i++) {
        if (m->dlpi_phdr[i].p_type == PT_DYNAMIC) {
            return (const void *)(m->dlpi_addr + m->dlpi_phdr[i].p_vaddr);
        }
    }
    return NULL;
}

static const char *string_table(const module *m, const ElfW(Dyn) * entry) {
    for (; entry != NULL && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB) {
            /* Some loaders relocate the entry, and some do not. */
            uintptr_t address = entry->d_un.d_ptr;
            return (const char *)(module_contains(m, address) ? address : m->dlpi_addr + address);
        }
    }
    return NULL;
}

static bool has_entry(const module *m, long tag, const char *prefix) {
    const ElfW(Dyn) *entry = dynamic_section(m);
    const char *strings = string_table(m, entry);
    for (; strings != NULL && entry->d_tag != DT_NULL; entry++) {
        if ((long)entry->d_tag == tag && starts_with(strings + entry->d_un.d_val, prefix)) {
            return true;
        }
    }
    return false;
}

/* Whether the module's dynamic string table has `name`, as it does for a symbol that it imports. */
static bool mentions(const module *m, const char *name) {
    const ElfW(Dyn) *entry = dynamic_section(m);
    const char *strings = string_table(m, entry);
    for (; strings != NULL && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRSZ) {
            return memmem(strings, entry->d_un.d_val, name, strlen(name) + 1) != NULL;
        }
    }
    return false;
}

static sys_collector_user kind_of_user(const module *m) {
    const bool links_collector =
        has_entry(m, DT_NEEDED, "libgc.so") || has_entry(m, DT_NEEDED, "libgc-threaded.so");
    if (!links_collector || module_contains(m, (uintptr_t)&marker) ||
        has_entry(m, DT_SONAME, "libfoster.so")) {
        return NO_OTHER_USER;
    }
    if (has_entry(m, DT_NEEDED, "libfoster")) {
        return USER_LINKS_LIBRARY;
    }
    return mentions(m, "GC_set_all_interior_pointers") ? USER_SETS_INTERIOR_POINTERS
                                                       : USER_IS_UNAWARE;
}

static int note_user(module *m, size_t size, void *data) {
    (void)size;
    sys_collector_user *most = data;
    const sys_collector_user kind = kind_of_user(m);
    *most = kind > *most ? kind : *most;
    return 0;
}

sys_collector_user sys_collector_other_user(void) {
    sys_collector_user most = NO_OTHER_USER;
    dl_iterate_phdr(note_user, &most);
    return most;
}

bool sys_static_data_can_wait(void) {
    return true;
}

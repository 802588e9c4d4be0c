/* Tells whether the caller owns the lock of dl_iterate_phdr, for which glibc has no call.
 *
 * The lock is a recursive mutex in the loader's data. It is found by searching that data, from
 * within a dl_iterate_phdr callback, for a mutex that the caller owns and whose count rises during
 * a nested dl_iterate_phdr. If a later glibc has no such mutex, nobody is known to own the lock,
 * which is safe. Unwinding the stack is no alternative, since many unwinders take this very
 * lock. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "threads/os/sys.h"

#include <link.h>
#include <pthread.h>

#if !defined(__GLIBC__) || !defined(__linux__)
#error "the mutex is that of glibc on Linux"
#endif

typedef struct dl_phdr_info module;

static const pthread_mutex_t *loader_lock;

/* Another thread may be changing the owner, but never to the caller or from it. */
static bool is_owned_by(const pthread_mutex_t *mutex, uint64_t thread_id) {
    return __atomic_load_n(&mutex->__data.__owner, __ATOMIC_RELAXED) == (int)thread_id;
}

typedef struct {
    const pthread_mutex_t *mutex;
    unsigned count;
} count_reading;

static int read_count(module *m, size_t size, void *data) {
    (void)m;
    (void)size;
    count_reading *reading = data;
    reading->count = reading->mutex->__data.__count;
    return 1;
}

static bool nesting_raises_count(const pthread_mutex_t *mutex) {
    count_reading nested = {mutex, 0};
    dl_iterate_phdr(read_count, &nested);
    return nested.count == mutex->__data.__count + 1;
}

static void search_range(uintptr_t low, uintptr_t high) {
    const uint64_t self = sys_thread_id();
    const size_t step = _Alignof(pthread_mutex_t);
    for (uintptr_t at = low + -low % step; at + sizeof(pthread_mutex_t) <= high; at += step) {
        const pthread_mutex_t *mutex = (const pthread_mutex_t *)at;
        if (is_owned_by(mutex, self) && nesting_raises_count(mutex)) {
            loader_lock = mutex;
        }
    }
}

static int search_if_loader(module *m, size_t size, void *data) {
    (void)size;
    (void)data;
    const bool is_loader = m->dlpi_addr != 0 && m->dlpi_addr == _r_debug.r_ldbase;
    for (size_t i = 0; is_loader && i < m->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &m->dlpi_phdr[i];
        const uintptr_t low = m->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W) != 0) {
            search_range(low, low + segment->p_memsz);
        }
    }
    return is_loader;
}

void sys_find_loader_lock(void) {
    dl_iterate_phdr(search_if_loader, NULL);
}

bool sys_owns_loader_lock(void) {
    return loader_lock != NULL && is_owned_by(loader_lock, sys_thread_id());
}

/* Thread-local variables in Windows's own storage. One file of each library includes this header.
 *
 * GCC reaches each such variable through __emutls_get_address. libgcc's version of that function is
 * slow, aborts if memory runs out, and frees an exiting thread's variables while the thread may
 * still call Foster. The version here hands out parts of a block that the loader keeps for as long
 * as the thread runs. The build makes the name local to the library, so the host's variables are
 * not affected. */
#ifndef COMMON_OS_LOCALS_WINDOWS_H
#define COMMON_OS_LOCALS_WINDOWS_H

#include <windows.h>

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

enum { LOCALS_SIZE = 2048, LOCALS_ALIGNMENT = 16 };

/* What GCC emits for a variable. */
typedef struct {
    size_t size, alignment;
    _Atomic size_t offset; /* in the module's storage; zero until the first use */
    const void *initial_value;
} emulated_local;

/* The C library defines the start of the storage's template, and the loader fills in the index. */
extern char _tls_start;
extern ULONG _tls_index;

__attribute__((section(".tls$FOSTER"), aligned(LOCALS_ALIGNMENT))) static char locals[LOCALS_SIZE];

/* Gives a variable its offset. Threads may race to do so. Without the lock, each of them would take
 * a part of the block, and all but one part would be wasted. */
__attribute__((noinline, cold)) static size_t place_local(emulated_local *variable) {
    static SRWLOCK lock;
    static size_t used;
    AcquireSRWLockExclusive(&lock);
    if (variable->offset == 0) {
        if (variable->initial_value != NULL || variable->alignment > LOCALS_ALIGNMENT ||
            variable->size > LOCALS_SIZE - used) {
            abort(); /* a bug in Foster, which any test that uses the variable would meet */
        }
        variable->offset = (uintptr_t)&locals[used] - (uintptr_t)&_tls_start;
        used += (variable->size + LOCALS_ALIGNMENT - 1) / LOCALS_ALIGNMENT * LOCALS_ALIGNMENT;
    }
    ReleaseSRWLockExclusive(&lock);
    return variable->offset;
}

void *__emutls_get_address(void *control);
__attribute__((used)) void *__emutls_get_address(void *control) {
    enum { STORAGE_IN_TEB = 11 }; /* ThreadLocalStoragePointer, in words */
    emulated_local *variable = control;
    const size_t offset = atomic_load_explicit(&variable->offset, memory_order_relaxed);
    char *const *modules = ((char **const *)NtCurrentTeb())[STORAGE_IN_TEB];
    return modules[_tls_index] + (offset != 0 ? offset : place_local(variable));
}

#endif

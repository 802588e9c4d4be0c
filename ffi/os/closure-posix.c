/* Closure memory that stays apart across fork. Where writable code is forbidden, libffi maps a file
 * twice, and a forked child shares those pages with its parent, the allocator's own records
 * included. So only the first process allocates from them; a child maps pages of its own. So
 * does any process where libffi gives up, as it does at the error with which OpenBSD enforces W^X.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* for memfd_create */
#endif
#include "ffi/os/closure.h"

#include <foster/threads.h>

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(FFI_EXEC_TRAMPOLINE_TABLE) && FFI_EXEC_TRAMPOLINE_TABLE
#define TRAMPOLINES_ARE_PRIVATE true
#else
#define TRAMPOLINES_ARE_PRIVATE false
#endif

enum { BLOCK_SIZE = 64 * 1024, CLOSURE_SIZE = (sizeof(ffi_closure) + 15) / 16 * 16 };

typedef struct {
    pid_t owner;
    char *writable, *executable;
    size_t used;
} closure_block;

/* The process in which libffi first gave memory with two addresses, or 0. */
static pid_t sharing_process;
static closure_block block;

static FILE *open_nameless_file(void) {
#if defined(MFD_CLOEXEC) && !defined(__ANDROID__) /* which declares the call only from 11 on */
    const int descriptor = memfd_create("foster-closures", MFD_CLOEXEC);
    if (descriptor < 0) {
        return tmpfile();
    }
    FILE *file = fdopen(descriptor, "r+");
    if (file == NULL) {
        close(descriptor);
    }
    return file;
#else
    return tmpfile();
#endif
}

static bool map_twice(int descriptor) {
    char *writable = mmap(NULL, BLOCK_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (writable == MAP_FAILED) {
        return false;
    }
    char *executable = mmap(NULL, BLOCK_SIZE, PROT_READ | PROT_EXEC, MAP_SHARED, descriptor, 0);
    if (executable == MAP_FAILED) {
        munmap(writable, BLOCK_SIZE);
        return false;
    }
    /* A caller built with -fsanitize=function reads the bytes just before a function. */
    block = (closure_block){getpid(), writable, executable, CLOSURE_SIZE};
    return true;
}

/* The limit on a file's size applies to this one too. */
static int grow_to_block(void *data) {
    FILE *file = data; /* fileno may be a macro */
    return ftruncate(fileno(file), BLOCK_SIZE) == 0 ? 0 : errno;
}

static bool map_block(void) {
    FILE *file = open_nameless_file();
    if (file == NULL) {
        return false;
    }
    const bool mapped =
        foster_write_without_signals(grow_to_block, file) == 0 && map_twice(fileno(file));
    (void)fclose(file);
    return mapped;
}

static ffi_closure *allocate_from_block(void **code) {
    if ((block.owner != getpid() || block.used + CLOSURE_SIZE > BLOCK_SIZE) && !map_block()) {
        return NULL;
    }
    const size_t offset = block.used;
    block.used += CLOSURE_SIZE;
    *code = block.executable + offset;
    return (void *)(block.writable + offset);
}

typedef struct {
    void **code;
    ffi_closure *closure;
} allocation;

/* libffi may grow a file for it, and does not say why it failed. */
static int allocate_from_libffi(void *data) {
    allocation *self = data;
    self->closure = ffi_closure_alloc(sizeof(ffi_closure), self->code);
    return self->closure != NULL ? 0 : EFBIG;
}

ffi_closure *closure_allocate(void **code) {
    if (sharing_process != 0 && sharing_process != getpid()) {
        return allocate_from_block(code);
    }
    allocation made = {code, NULL};
    foster_write_without_signals(allocate_from_libffi, &made);
    if (TRAMPOLINES_ARE_PRIVATE) {
        return made.closure;
    }
    if (made.closure == NULL) {
        return allocate_from_block(code);
    }
    if (made.closure != *code) {
        sharing_process = getpid();
    }
    return made.closure;
}

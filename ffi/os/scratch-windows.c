/* A thread's scratch block, on Windows. */
#include "ffi/os/scratch.h"

#include "common/os/module-windows.h"

static _Thread_local void *block;
static _Thread_local void (*clean_block)(void *);

static void free_scratch(DWORD reason) {
    if (reason == DLL_THREAD_DETACH && block != NULL) {
        clean_block(block);
        free(block);
        block = NULL;
    }
}
ON_THREAD_EVENT(free_scratch);

void *thread_scratch(size_t size, void (*clean_up)(void *)) {
    if (block == NULL) {
        block = calloc(1, size);
        clean_block = clean_up;
    }
    return block;
}

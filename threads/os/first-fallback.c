/* Assumes that the thread which loaded the library is the process's first. That is so unless it was
 * loaded by dlopen. */
#include "threads/os/sys.h"

static uint64_t loader;

__attribute__((constructor)) static void note_loader(void) {
    loader = sys_thread_id();
}

uint64_t sys_first_thread_id(void) {
    return loader;
}

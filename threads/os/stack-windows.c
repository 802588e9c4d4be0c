/* Stack discovery on Windows. The system tells only of the running fiber's stack, which may be
 * deleted while its thread lives. So each thread notes its own as it starts. */
#include "common/os/fiber-stack.h"
#include "common/os/module-windows.h"
#include "threads/os/sys.h"

static SYS_THREAD_LOCAL foster_stack own;

static void note_own_stack(void) {
    if (!IsThreadAFiber()) {
        own = sys_running_stack();
    }
}

static void note_new_thread(DWORD reason) {
    if (reason == DLL_PROCESS_ATTACH || reason == DLL_THREAD_ATTACH) {
        note_own_stack();
    }
}
ON_THREAD_EVENT(note_new_thread);

/* Discovery fails for a thread that was already a fiber when the library was loaded. */
bool sys_stack_bounds(foster_stack *out) {
    note_own_stack();
    *out = own;
    return own.high != NULL;
}

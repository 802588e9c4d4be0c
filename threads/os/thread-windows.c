/* The start and end of a Windows thread. There is no cancellation. */
#include "common/os/locals-windows.h"
#include "common/os/module-windows.h"
#include "threads/os/sys.h"

static void (*exit_hook)(void *);
static SYS_THREAD_LOCAL void *exit_argument;

/* The exiting thread owns the loader's lock, so the hook must not wait for a thread that wants that
 * lock. The collector never does, nor does managed code. */
static void run_exit_hook(DWORD reason) {
    void *argument = exit_argument;
    if (reason == DLL_THREAD_DETACH && argument != NULL) {
        exit_argument = NULL;
        exit_hook(argument);
    }
}
ON_THREAD_EVENT(run_exit_hook);

/* bdwgc's threads and each thread's exit run this module's code, so it is never unloaded. Pinning
 * it takes the loader's lock, so that is done only once, and before any thread is managed. */
static bool stay_loaded(void) {
    static atomic_bool pinned;
    if (!pinned && module_at(&exit_hook, GET_MODULE_HANDLE_EX_FLAG_PIN) != NULL) {
        pinned = true;
    }
    return pinned;
}

bool sys_exit_hook_install(void (*hook)(void *)) {
    exit_hook = hook;
    return stay_loaded();
}

bool sys_exit_hook_arm(void *argument) {
    exit_argument = argument;
    return true;
}

void sys_exit_hook_after_fork(void) {
}

void *sys_exit_hook_argument(void) {
    return exit_argument;
}

int sys_cancellation_defer(void) {
    return 0;
}

void sys_cancellation_restore(int state) {
    (void)state;
}

static DWORD WINAPI run_thread(void *argument) {
    sys_start *start = argument;
    start->run(start);
    return 0;
}

/* Managed code may call sys_spawn, so it avoids _beginthreadex, which in the UCRT calls the
 * loader. */
bool sys_spawn(size_t stack_size, sys_start *start) {
    if (stack_size > MAXDWORD || !stay_loaded()) {
        return false;
    }
    const HANDLE thread =
        CreateThread(NULL, stack_size, run_thread, start, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (thread != NULL) {
        CloseHandle(thread);
    }
    return thread != NULL;
}

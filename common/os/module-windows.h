/* Asks Windows's loader about modules, and has it report threads that start and exit. The module
 * that contains a Foster library may be a DLL or a program. */
#ifndef COMMON_OS_MODULE_WINDOWS_H
#define COMMON_OS_MODULE_WINDOWS_H

#include <windows.h>

#include <psapi.h>
#include <stdlib.h>

/* Has `function` called on each thread, with a reason such as DLL_THREAD_DETACH and under the
 * loader's lock. Unlike a callback of fiber-local storage, it follows the thread and not its
 * fibers. */
#define ON_THREAD_EVENT(function)                                                                  \
    static void NTAPI function##_callback(void *module, DWORD reason, void *unused) {              \
        (void)module;                                                                              \
        (void)unused;                                                                              \
        function(reason);                                                                          \
    }                                                                                              \
    __attribute__((used, section(".CRT$XLB"))) static const PIMAGE_TLS_CALLBACK function##_entry = \
        function##_callback

/* The module in which `address` lies. GET_MODULE_HANDLE_EX_FLAG_PIN keeps it loaded for good. */
static inline HMODULE module_at(const void *address, DWORD flag) {
    HMODULE module = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flag, address, &module);
    return module;
}

/* Calls `ask` on each loaded module, and returns the first result that is not NULL. Modules come in
 * the order of their loading, the program first. Each stays loaded while `ask` runs on it. */
static inline void *module_search(void *(*ask)(HMODULE module, const void *data),
                                  const void *data) {
    DWORD size = 0;
    K32EnumProcessModules(GetCurrentProcess(), NULL, 0, &size);
    HMODULE *modules = calloc(1, size);
    DWORD needed;
    void *answer = NULL;
    if (modules != NULL && K32EnumProcessModules(GetCurrentProcess(), modules, size, &needed)) {
        for (size_t i = 0; answer == NULL && i < size / sizeof *modules; i++) {
            const HMODULE referenced = modules[i] != NULL ? module_at(modules[i], 0) : NULL;
            if (referenced != NULL) {
                answer = ask(referenced, data);
                FreeLibrary(referenced);
            }
        }
    }
    free(modules);
    return answer;
}

#endif

/* Thread ids and names on Windows. */
#include "common/os/text-windows.h"
#include "threads/os/sys.h"

#include <stdio.h>

/* SetThreadDescription and GetThreadDescription came with version 1607 of Windows 10, which has
 * them only in KernelBase.dll. */
typedef HRESULT WINAPI describer(HANDLE thread, const wchar_t *name);
typedef HRESULT WINAPI description_reader(HANDLE thread, wchar_t **name);
static describer *describe;
static description_reader *read_description;

/* Looks both functions up at load time, since a lookup needs the loader's lock. At their first use,
 * an exiting thread may own that lock and be waiting. */
__attribute__((constructor)) static void find_calls(void) {
    const HMODULE base = GetModuleHandleW(L"KernelBase.dll");
    describe = (describer *)(void *)GetProcAddress(base, "SetThreadDescription");
    read_description = (description_reader *)(void *)GetProcAddress(base, "GetThreadDescription");
}

uint64_t sys_thread_id(void) {
    return GetCurrentThreadId();
}

static HANDLE open_thread(uint64_t id) {
    return OpenThread(SYNCHRONIZE | THREAD_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)id);
}

/* An ended thread can be opened for as long as anyone has a handle on it. After that, its id may be
 * reused. */
bool sys_thread_is_gone(uint64_t id) {
    const HANDLE thread = open_thread(id);
    if (thread == NULL) {
        return GetLastError() == ERROR_INVALID_PARAMETER;
    }
    const DWORD process = GetProcessIdOfThread(thread);
    const bool gone = (process != 0 && process != GetCurrentProcessId()) ||
                      WaitForSingleObject(thread, 0) == WAIT_OBJECT_0;
    CloseHandle(thread);
    return gone;
}

void sys_thread_name(uint64_t id, char *name, size_t size) {
    name[0] = '\0';
    const HANDLE thread = read_description != NULL ? open_thread(id) : NULL;
    if (thread == NULL) {
        return;
    }
    wchar_t *wide;
    if (SUCCEEDED(read_description(thread, &wide))) {
        char *whole = narrowed(wide, -1);
        (void)snprintf(name, size, "%s", whole != NULL ? whole : "");
        free(whole);
        LocalFree(wide);
    }
    CloseHandle(thread);
}

void sys_name_this_thread(const char *name) {
    wchar_t *wide = widened(name);
    if (wide != NULL && describe != NULL) {
        describe(GetCurrentThread(), wide);
    }
    free(wide);
}

/* The embedding API's needs, on Windows. */
#include "ffi/os/host.h"

#include "common/os/locals-windows.h"
#include "common/os/module-windows.h"
#include "common/os/text-windows.h"

#include <string.h>

const char os_path_separator = ';';

/* A variable's value must outlive the call that reads it, so each distinct value is kept for
 * good. */
typedef struct kept_text {
    struct kept_text *next;
    char *text;
} kept_text;

/* Takes ownership of `text`. */
static const char *keep(char *text) {
    static SRWLOCK lock;
    static kept_text *all;
    AcquireSRWLockExclusive(&lock);
    kept_text *each = all;
    while (each != NULL && strcmp(each->text, text) != 0) {
        each = each->next;
    }
    if (each == NULL && (each = malloc(sizeof *each)) != NULL) {
        *each = (kept_text){all, text};
        all = each;
    } else {
        free(text);
    }
    ReleaseSRWLockExclusive(&lock);
    return each != NULL ? each->text : NULL;
}

const char *os_trusted_variable(const char *name) {
    enum { LONGEST_VALUE = 32768 };
    wchar_t *wide_name = widened(name);
    wchar_t *wide = malloc(LONGEST_VALUE * sizeof *wide);
    const DWORD length = wide_name != NULL && wide != NULL
                             ? GetEnvironmentVariableW(wide_name, wide, LONGEST_VALUE)
                             : 0;
    char *text = length > 0 && length < LONGEST_VALUE ? narrowed(wide, -1) : NULL;
    free(wide);
    free(wide_name);
    return text != NULL ? keep(text) : NULL;
}

static _Thread_local char *thread_text;

const char *os_thread_text(void) {
    return thread_text;
}

char *os_take_thread_text(void) {
    char *text = thread_text;
    thread_text = NULL;
    return text;
}

void os_keep_thread_text(char *text) {
    thread_text = text;
}

static void free_text(DWORD reason) {
    if (reason == DLL_THREAD_DETACH) {
        free(os_take_thread_text());
    }
}
ON_THREAD_EVENT(free_text);

static SRWLOCK lifetime_lock;

/* The thread library's hooks and the host's callbacks lead into this module, so it is never
 * unloaded. Each start comes by here first. */
static void stay_loaded(void) {
    static atomic_bool pinned;
    if (!atomic_exchange(&pinned, true)) {
        module_at(&pinned, GET_MODULE_HANDLE_EX_FLAG_PIN);
    }
}

void os_lifetime_lock(void) {
    stay_loaded();
    AcquireSRWLockExclusive(&lifetime_lock);
}

void os_lifetime_unlock(void) {
    ReleaseSRWLockExclusive(&lifetime_lock);
}

bool os_start_was_torn(void) {
    return false;
}

bool os_process_is_ending(void) {
    typedef BOOLEAN NTAPI question(void);
    question *const ask = (question *)(void *)GetProcAddress(GetModuleHandleW(L"ntdll.dll"),
                                                             "RtlDllShutdownInProgress");
    return ask != NULL && ask();
}

bool os_after_fork(void (*handler)(void)) {
    (void)handler;
    return true;
}

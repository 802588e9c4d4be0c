/* Child processes, through CreateProcess. */
#include "ffi/os/process.h"

#include "common/os/text-windows.h"
#include "runtime/os/error-windows.h"

#include <errno.h>
#include <string.h>

/* As a C program splits its command line: within quotes, backslashes are doubled only before a
 * quote. */
static char *append_quoted(char *out, const char *argument) {
    *out++ = '"';
    for (size_t backslashes = 0;; argument++) {
        if (*argument == '"' || *argument == '\0') {
            const size_t more = backslashes + (*argument == '"');
            out = (char *)memset(out, '\\', more) + more;
        }
        if (*argument == '\0') {
            *out++ = '"';
            return out;
        }
        backslashes = *argument == '\\' ? backslashes + 1 : 0;
        *out++ = *argument;
    }
}

/* It is malloc'd, or NULL with the last error set. */
static wchar_t *command_line(const char *const *arguments) {
    size_t size = 1;
    for (size_t i = 0; arguments[i] != NULL; i++) {
        size += 2 * strlen(arguments[i]) + sizeof "\"\"";
    }
    char *line = calloc(size, 1);
    if (line == NULL) {
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
        return NULL;
    }
    char *end = line;
    for (size_t i = 0; arguments[i] != NULL; i++) {
        end = append_quoted(end, arguments[i]);
        *end++ = arguments[i + 1] != NULL ? ' ' : '\0';
    }
    wchar_t *wide = widened(line);
    free(line);
    return wide;
}

/* A batch file would be run by cmd.exe, which has its own idea of quotes. */
static bool is_batch_file(const char *name) {
    const char *extension = strrchr(name, '.');
    return extension != NULL &&
           (_strnicmp(extension, ".bat", 4) == 0 || _strnicmp(extension, ".cmd", 4) == 0);
}

/* The child inherits the three handles, and none of the host's. */
static int spawn(os_process *self, HANDLE *theirs) {
    STARTUPINFOEXW start = {.StartupInfo = {.cb = sizeof start,
                                            .dwFlags = STARTF_USESTDHANDLES,
                                            .hStdInput = theirs[STREAM_INPUT],
                                            .hStdOutput = theirs[STREAM_OUTPUT],
                                            .hStdError = theirs[STREAM_ERRORS]}};
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    start.lpAttributeList = _alloca(size);
    if (!InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size)) {
        return last_errno();
    }
    wchar_t *line = command_line(self->arguments);
    PROCESS_INFORMATION made = {0};
    const bool started =
        line != NULL &&
        UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  theirs, STREAM_COUNT * sizeof(HANDLE), NULL, NULL) &&
        CreateProcessW(NULL, line, NULL, NULL, TRUE,
                       EXTENDED_STARTUPINFO_PRESENT | CREATE_NO_WINDOW, NULL, NULL,
                       &start.StartupInfo, &made);
    const int error = started ? 0 : last_errno();
    DeleteProcThreadAttributeList(start.lpAttributeList);
    free(line);
    if (started) {
        CloseHandle(made.hThread);
    }
    self->id = (intptr_t)made.hProcess;
    return error;
}

static void close_all(const HANDLE *handles) {
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        if (handles[stream] != NULL) {
            CloseHandle(handles[stream]);
        }
    }
}

void os_start_process(void *process) {
    enum { PIPE_SIZE = 1 << 20 };
    os_process *self = process;
    HANDLE ours[STREAM_COUNT] = {0};
    HANDLE theirs[STREAM_COUNT] = {0};
    int error = is_batch_file(self->arguments[0]) ? ENOEXEC : 0;
    for (int stream = 0; error == 0 && stream < STREAM_COUNT; stream++) {
        HANDLE *reading = stream == STREAM_INPUT ? &theirs[stream] : &ours[stream];
        HANDLE *writing = stream == STREAM_INPUT ? &ours[stream] : &theirs[stream];
        const bool made =
            CreatePipe(reading, writing, NULL, PIPE_SIZE) &&
            SetHandleInformation(theirs[stream], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
        error = made ? 0 : last_errno();
        self->streams[stream] = (os_file)ours[stream];
    }
    self->error = error != 0 ? error : spawn(self, theirs);
    close_all(theirs);
    if (self->error != 0) {
        close_all(ours);
    }
}

void os_poll_process(void *process) {
    os_process *self = process;
    self->has_ended = WaitForSingleObject((HANDLE)self->id, 1) != WAIT_TIMEOUT;
    if (self->has_ended) {
        DWORD status;
        self->status = GetExitCodeProcess((HANDLE)self->id, &status) ? status != 0 : STATUS_LOST;
        CloseHandle((HANDLE)self->id);
    }
}

void os_kill_process(void *process) {
    os_process *self = process;
    TerminateProcess((HANDLE)self->id, 1);
    CloseHandle((HANDLE)self->id);
}

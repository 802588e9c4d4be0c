/* Keeps the host's hooks for log lines, collections and threads, and calls them. */
#include "threads/base/hooks.h"

#include "common/hook-slot.h"

#include <stdio.h>
#include <string.h>

static hook_slot log_slot, collection_slot, thread_slot;

foster_status foster_set_log_hook(foster_log_hook *hook, void *data) {
    hook_set(&log_slot, (host_hook){(hook_function)hook, data});
    return FOSTER_OK;
}

foster_status foster_set_collection_hook(foster_collection_hook *hook, void *data) {
    hook_set(&collection_slot, (host_hook){(hook_function)hook, data});
    return FOSTER_OK;
}

foster_status foster_set_thread_hook(foster_thread_hook *hook, void *data) {
    hook_set(&thread_slot, (host_hook){(hook_function)hook, data});
    return FOSTER_OK;
}

bool hooks_try_log(const char *line) {
    const host_hook listener = hook_get(&log_slot);
    if (listener.function != NULL) {
        ((foster_log_hook *)listener.function)(line, listener.data);
    }
    return listener.function != NULL;
}

void hooks_log(const char *line) {
    if (!hooks_try_log(line)) {
        char text[LOG_LINE_SIZE + sizeof "foster: \n"];
        (void)snprintf(text, sizeof text, "foster: %s\n", line);
        sys_write_error(text, strlen(text));
    }
}

void hooks_report_collection(foster_collection_event event,
                             const foster_threads_statistics *statistics) {
    const host_hook listener = hook_get(&collection_slot);
    if (listener.function != NULL) {
        ((foster_collection_hook *)listener.function)(event, statistics, listener.data);
    }
}

void hooks_report_thread(foster_thread_event event, const thread_record *r) {
    const host_hook listener = hook_get(&thread_slot);
    if (listener.function != NULL) {
        foster_thread_info info;
        record_describe(r, &info);
        ((foster_thread_hook *)listener.function)(event, &info, listener.data);
    }
}

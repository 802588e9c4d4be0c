/* The name and text of each status, and the cause of each thread's latest failure. */
#include "threads/base/status.h"

#include "threads/os/sys.h"

#include <stddef.h>

static SYS_THREAD_LOCAL const char *last_error;

foster_status refuse_with(foster_status status, const char *cause) {
    last_error = cause;
    return status;
}

const char *foster_threads_last_error(void) {
    return last_error != NULL ? last_error : "";
}

const char *foster_status_name(foster_status status) {
#define NAME_CASE(name, number, text) \
    case name:                        \
        return #name;
    switch (status) {
        FOSTER_STATUSES(NAME_CASE)
    default:
        return "FOSTER_UNKNOWN_STATUS";
    }
}

const char *foster_status_text(foster_status status) {
#define TEXT_CASE(name, number, text) \
    case name:                        \
        return text;
    switch (status) {
        FOSTER_STATUSES(TEXT_CASE)
    default:
        return "no status has that number";
    }
}

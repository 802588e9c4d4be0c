/* Passes bdwgc's warnings to the host's log hook. */
#include "threads/bdwgc/warnings.h"

#include "threads/base/hooks.h"
#include "threads/bdwgc/static-data.h"
#include "threads/os/bdwgc.h"

#include <stdio.h>
#include <string.h>

#if GC_VERSION_MAJOR * 100 + GC_VERSION_MINOR > 802
typedef const char *warning_format;
#else
typedef char *warning_format;
#endif

static GC_warn_proc previous_hook;

static void GC_CALLBACK on_warning(warning_format format, GC_word argument) {
    char line[LOG_LINE_SIZE];
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* the format is bdwgc's own */
    (void)snprintf(line, sizeof line, format, argument);
#pragma GCC diagnostic pop
    line[strcspn(line, "\n")] = '\0';
    if (!hooks_try_log(line) && !static_data_is_postponed()) {
        previous_hook(format, argument);
    }
}

void warnings_install_hook(void) {
    previous_hook = GC_get_warn_proc();
    GC_set_warn_proc(on_warning);
}

/* The slots for the host's hooks. A reader takes no lock, since it may run while bdwgc has other
 * threads suspended. So a function and its data form a binding that never changes or goes away. */
#include "threads/base/hooks.h"

#include "threads/base/host-state.h"
#include "threads/base/status.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void any_function(void);

typedef struct binding {
    any_function *function;
    void *data;
    const struct binding *older;
} binding;

typedef const binding *_Atomic slot;

static slot all_bindings, log_slot, collection_slot, thread_slot;

static const binding *find_or_make_binding(any_function *function, void *data) {
    const binding *newest = atomic_load(&all_bindings);
    for (const binding *b = newest; b != NULL; b = b->older) {
        if (b->function == function && b->data == data) {
            return b;
        }
    }
    saved_host_state saved = host_state_save();
    binding *made = malloc(sizeof *made);
    host_state_restore(saved);
    if (made != NULL) {
        *made = (binding){function, data, newest};
        while (!atomic_compare_exchange_weak(&all_bindings, &made->older, made)) {
        }
    }
    return made;
}

static foster_status set_hook(slot *place, any_function *function, void *data) {
    const binding *b = function != NULL ? find_or_make_binding(function, data) : NULL;
    if (function != NULL && b == NULL) {
        return refuse_with(FOSTER_OUT_OF_MEMORY, "there is no memory for the hook");
    }
    atomic_store(place, b);
    return FOSTER_OK;
}

foster_status foster_set_log_hook(foster_log_hook *hook, void *data) {
    return set_hook(&log_slot, (any_function *)hook, data);
}

foster_status foster_set_collection_hook(foster_collection_hook *hook, void *data) {
    return set_hook(&collection_slot, (any_function *)hook, data);
}

foster_status foster_set_thread_hook(foster_thread_hook *hook, void *data) {
    return set_hook(&thread_slot, (any_function *)hook, data);
}

bool hooks_try_log(const char *line) {
    const binding *b = atomic_load(&log_slot);
    if (b != NULL) {
        ((foster_log_hook *)b->function)(line, b->data);
    }
    return b != NULL;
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
    const binding *b = atomic_load(&collection_slot);
    if (b != NULL) {
        ((foster_collection_hook *)b->function)(event, statistics, b->data);
    }
}

void hooks_report_thread(foster_thread_event event, const thread_record *r) {
    const binding *b = atomic_load(&thread_slot);
    if (b != NULL) {
        foster_thread_info info;
        record_describe(r, &info);
        ((foster_thread_hook *)b->function)(event, &info, b->data);
    }
}

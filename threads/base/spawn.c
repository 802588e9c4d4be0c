/* Starts the threads that the library and a runtime make for themselves. */
#include "threads/base/spawn.h"

#include "threads/base/host-state.h"
#include "threads/base/status.h"
#include "threads/os/bdwgc.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_STACK = 2 << 20 };

bool spawn_with_signals_blocked(size_t stack_size, sys_start *start) {
    sys_signal_mask mask;
    sys_signals_defer(bdwgc_signals(), &mask);
    const bool started = sys_spawn(stack_size, start);
    sys_signals_restore(&mask);
    return started;
}

typedef struct {
    sys_start start;
    void (*body)(void *);
    void *data;
    char name[64];
} thread_start;

static void run_thread(sys_start *start) {
    thread_start own = *(thread_start *)start;
    free(start);
    if (own.name[0] != '\0') {
        sys_name_this_thread(own.name);
    }
    own.body(own.data);
}

static foster_status start_thread(const thread_start *plan, size_t stack_size) {
    thread_start *copy = malloc(sizeof *copy);
    if (copy == NULL) {
        return refuse_with(FOSTER_OUT_OF_MEMORY, "there is no memory to start a thread");
    }
    *copy = *plan;
    if (!spawn_with_signals_blocked(stack_size, &copy->start)) {
        free(copy);
        return refuse_with(FOSTER_SYSTEM_ERROR,
                           "the system would not start a thread with that stack");
    }
    return FOSTER_OK;
}

foster_status foster_thread_spawn(const char *name, size_t stack_size, void (*body)(void *),
                                  void *data) {
    if (body == NULL) {
        return refuse_with(FOSTER_INVALID_ARGUMENT, "foster_thread_spawn was given no function");
    }
    saved_host_state saved = host_state_save();
    thread_start plan = {{run_thread}, body, data, ""};
    (void)snprintf(plan.name, sizeof plan.name, "%s", name != NULL ? name : "");
    foster_status status = start_thread(&plan, stack_size != 0 ? stack_size : DEFAULT_STACK);
    host_state_restore(saved);
    return status;
}

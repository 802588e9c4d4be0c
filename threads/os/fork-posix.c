/* Runs the library's hooks around a fork, and bdwgc's hooks inside those, closest to the fork. The
 * GC_atfork functions do nothing where bdwgc has installed hooks of its own. */
#include "threads/os/sys.h"

#include "threads/os/bdwgc.h"

#include <pthread.h>

static sys_fork_hooks hooks;
static bool library_started_bdwgc;
/* The forking thread was not registered until register_forker. One variable is enough, since
 * hooks.before lets only one thread fork at a time. */
static bool forker_is_new;

/* bdwgc 8.2.10 crashes in the child if the thread that forked is not registered. */
static bool needs_registered_child(void) {
    return GC_get_version() == (8 << 16 | 2 << 8 | 10);
}

/* A bdwgc that the host started may have fork hooks of its own, which run in the child before the
 * library's, so the thread must be registered beforehand. Otherwise the parent's thread is left
 * alone: see sharing_must_not_unregister. */
static bool registers_in_parent(void) {
    return needs_registered_child() && !library_started_bdwgc;
}

/* No collection runs before unregister_forker, so the thread needs no signals and no true stack
 * bottom. */
static void register_forker(void) {
    GC_disable();
    struct GC_stack_base base = {.mem_base = __builtin_frame_address(0)};
    forker_is_new = GC_register_my_thread(&base) == GC_SUCCESS;
}

static void unregister_forker(void) {
    if (forker_is_new) {
        GC_unregister_my_thread();
    }
    GC_enable();
}

static void before(void) {
    hooks.before();
    if (registers_in_parent()) {
        register_forker();
    }
    GC_atfork_prepare();
}

static void in_parent(void) {
    GC_atfork_parent();
    if (registers_in_parent()) {
        unregister_forker();
    }
    hooks.in_parent();
}

static void in_child(void) {
    if (needs_registered_child() && !registers_in_parent()) {
        GC_atfork_parent(); /* it only unlocks */
        register_forker();
        GC_atfork_prepare();
    }
    GC_atfork_child();
    if (needs_registered_child()) {
        unregister_forker();
    }
    hooks.in_child();
}

/* With -1 bdwgc installs its hooks where it can, and does not abort where it cannot. */
void sys_collector_expect_forks(void) {
    library_started_bdwgc = true;
    GC_set_handle_fork(needs_registered_child() ? 0 : -1);
}

bool sys_fork_hooks_install(sys_fork_hooks given) {
    hooks = given;
    return pthread_atfork(before, in_parent, in_child) == 0;
}

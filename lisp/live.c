/* The live host's calls in foster.h: starting the nREPL server, and running its evaluations on the
 * host's own thread. */
#include "lisp/live.h"

#include "common/hook-slot.h"
#include "ffi/callback/break.h"
#include "ffi/embed/request.h"
#include "lisp/sockets.h"
#include "runtime/compile/compile.h"
#include "runtime/number/number.h"
#include "runtime/value/c-text.h"
#include "runtime/value/primitive.h"
#include "runtime/vm/boundary/scheme-to-host.h"
#include "runtime/vm/state/vm-thread.h"

#include <string.h>

/* ---- Serving ---- */

/* As the first foster_init found it. */
static atomic_bool any_user;

static foster_status refusal_for(const context *cx) {
    return is_error_of_kind(cx->condition, ERROR_FILE) ? FOSTER_SYSTEM_ERROR
                                                       : FOSTER_INVALID_ARGUMENT;
}

/* The library is loaded first, so that a failure there leaves no socket. */
static value serve_at(context *cx, request *self, value address, unsigned *port) {
    const value serve = library_value(cx, "(foster private nrepl server)", "serve");
    const value listener =
        serve != FAILED && address != FAILED ? socket_listen(cx, address, any_user, port) : FAILED;
    return listener != FAILED ? run_procedure(cx, serve, &listener, 1)
                              : refuse(self, refusal_for(cx), FAILED);
}

static value serve_at_path(context *cx, request *self, void *data) {
    const excerpt *path = data;
    unsigned no_port;
    return given(cx, self, path->start != NULL, "path")
               ? serve_at(cx, self,
                          refuse(self, FOSTER_INVALID_ARGUMENT,
                                 string_from_utf8(cx, path->start, path->length)),
                          &no_port)
               : FAILED;
}

/* `data` is the port that is wanted, and then the one that was got. */
static value serve_at_port(context *cx, request *self, void *data) {
    unsigned *port = data;
    return serve_at(cx, self, integer_from_uint64(cx, *port), port);
}

foster_status foster_serve_nrepl(const char *path) {
    excerpt text = {path, path != NULL ? strlen(path) : 0};
    return request_run(REQUEST(serve_at_path, &text), NULL);
}

foster_status foster_serve_nrepl_tcp(unsigned port, unsigned *chosen) {
    const foster_status status = request_run(REQUEST(serve_at_port, &port), NULL);
    if (chosen != NULL) {
        *chosen = status == FOSTER_OK ? port : 0;
    }
    return status;
}

foster_status serve_as_asked(const settings *chosen) {
    any_user = chosen->nrepl_any_user != 0;
    excerpt path = chosen->nrepl_path;
    unsigned port = chosen->nrepl_port.number;
    request at_path = {.function = "FOSTER_OPTIONS: nrepl", .task = serve_at_path, .data = &path};
    request at_port = {
        .function = "FOSTER_OPTIONS: nrepl-port", .task = serve_at_port, .data = &port};
    const foster_status status = path.start != NULL ? request_run(&at_path, NULL) : FOSTER_OK;
    return status == FOSTER_OK && chosen->nrepl_port.given ? request_run(&at_port, NULL) : status;
}

PRIMITIVE(version, "(%version)", "Foster's version, such as \"1.2.3\".") {
    return string_from_c(cx, PACKAGE_VERSION);
}

PRIMITIVE(shutting_down_p, "(%shutting-down?)", "Whether the last shutdown has begun.") {
    return make_boolean(running_world != cx->world);
}

/* ---- Polling. ROOT_SERVER holds the thunk that the next poll is to call, or #f. ---- */

static hook_slot wake_hook;

foster_status foster_set_wake_hook(foster_wake_hook *function, void *data) {
    hook_set(&wake_hook, (host_hook){(foster_fn)function, data});
    return status_succeed();
}

PRIMITIVE(has_wake_hook_p, "(%wake-hook?)", "Whether the host has set one.") {
    return make_boolean(hook_get(&wake_hook).function != NULL);
}

PRIMITIVE(wake_host, "(%wake-host thunk)", "Has the host's next poll call the thunk.") {
    root_set(cx, ROOT_SERVER, args[0]);
    const host_hook waker = hook_get(&wake_hook);
    if (waker.function == NULL) {
        return UNSPECIFIED;
    }
    foreign_call call;
    foreign_call_begin(cx, &call, FALSE_VALUE, false);
    ((foster_wake_hook *)waker.function)(waker.data);
    return done_if(foreign_call_end(cx, &call));
}

static value run_waiting(context *cx, request *self __attribute__((unused)),
                         void *data __attribute__((unused))) {
    const value thunk = root_get(cx, ROOT_SERVER);
    return is_true(thunk) && slot_replace(&cx->world->roots[ROOT_SERVER], thunk, FALSE_VALUE)
               ? run_procedure(cx, thunk, NULL, 0)
               : UNSPECIFIED;
}

foster_status foster_poll(void) {
    return request_run(REQUEST(run_waiting, NULL), NULL);
}

void live_after_fork(void) {
    world *inherited = running_world;
    if (inherited != NULL) {
        inherited->roots[ROOT_SERVER] = FALSE_VALUE;
        forget_break_handler(inherited);
    }
}

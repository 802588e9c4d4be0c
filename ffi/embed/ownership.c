/* The calls that end or extend what the host owns: references, scopes and copies. */
#include "ffi/embed/request.h"
#include "ffi/embed/shortcut.h"

#include <stdlib.h>

static value release(context *cx, request *self, void *data) {
    const foster_ref ref = *(const foster_ref *)data;
    return reference_release(cx, ref) ? UNSPECIFIED : refuse_reference(cx, self, ref, "object");
}

__attribute__((noinline)) static foster_status release_by_request(foster_ref object) {
    request self = {.function = "foster_release", .task = release, .data = &object};
    return object != FOSTER_NONE ? request_run(&self, NULL) : status_succeed();
}

foster_status foster_release(foster_ref object) {
    shortcut quick;
    if (begin_shortcut(&quick)) {
        if (handle_try_remove(&quick.tables->references, &quick.thread->reference_slots, object)) {
            return finish_shortcut(quick);
        }
        give_up_shortcut(quick);
    }
    return release_by_request(object);
}

typedef struct {
    foster_ref original;
    foster_ref *out;
} retention;

static value retain(context *cx, request *self, void *data) {
    const retention *order = data;
    bool is_live;
    *order->out = reference_copy(cx, order->original, &is_live);
    return is_live ? done_if(*order->out != FOSTER_NONE)
                   : refuse_reference(cx, self, order->original, "object");
}

foster_status foster_retain(foster_ref object, foster_ref *out) {
    retention order = {object, out};
    return request_fill(REQUEST(retain, &order), out, sizeof *out);
}

static value begin_scope(context *cx, request *self __attribute__((unused)), void *data) {
    foster_scope *out = data;
    *out = scope_open(cx, SCOPE_OF_HOST);
    return done_if(*out != 0);
}

foster_status foster_scope_open(foster_scope *out) {
    return request_fill(REQUEST(begin_scope, out), out, sizeof *out);
}

static value end_scope(context *cx, request *self, void *data) {
    if (scope_close(cx, *(const foster_scope *)data, SCOPE_OF_HOST)) {
        return UNSPECIFIED;
    }
    return refuse(self, FOSTER_STALE,
                  fail(cx, ERROR_FOREIGN, NIL, "the scope is not open on this thread"));
}

foster_status foster_scope_close(foster_scope scope) {
    return request_run(REQUEST(end_scope, &scope), NULL);
}

void foster_free(void *memory) {
    free(memory);
}

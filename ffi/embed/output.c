/* The output hook, which outlives worlds, and the routes of sandboxes' output. A route is a
 * bytevector that has a host_hook. */
#include "ffi/embed/output.h"

#include "common/hook-slot.h"
#include "ffi/embed/host-call.h"
#include "ffi/embed/request.h"
#include "runtime/text/port.h"
#include "runtime/text/standard.h"
#include "runtime/value/vector.h"

#include <stdio.h>
#include <string.h>

static hook_slot output_hook;

typedef struct {
    host_hook route; /* its function is NULL for the output hook */
    foster_stream stream;
    const bytevector *text;
} delivery;

static foster_status deliver(void *data) {
    const delivery *piece = data;
    const host_hook taker = piece->route.function != NULL ? piece->route : hook_get(&output_hook);
    const char *bytes = (const char *)piece->text->bytes;
    const size_t size = piece->text->length;
    if (taker.function != NULL) {
        return ((foster_output_hook *)taker.function)(piece->stream, bytes, size, taker.data);
    }
    /* The hook was removed after this output was sent to it. */
    FILE *file = piece->stream == FOSTER_STDOUT ? stdout : stderr;
    return standard_put(file, bytes, size, FOSTER_NEVER) == 0 ? FOSTER_OK : FOSTER_SYSTEM_ERROR;
}

static bool sink(context *cx, value route, standard_channel channel, value bytes) {
    delivery piece = {.stream = channel == STANDARD_OUTPUT ? FOSTER_STDOUT : FOSTER_STDERR,
                      .text = as_bytevector(bytes)};
    if (is_true(route)) {
        memcpy(&piece.route, as_bytevector(route)->bytes, sizeof piece.route);
    }
    const foster_scope scope = scope_open(cx, SCOPE_OF_PROCEDURE);
    const bool delivered = scope != 0 && call_host(cx, deliver, &piece, bytes);
    scope_close(cx, scope, SCOPE_OF_PROCEDURE);
    return delivered;
}

static bool is_hooked(void) {
    return hook_get(&output_hook).function != NULL;
}

static value reroute(context *cx, request *self __attribute__((unused)),
                     void *data __attribute__((unused))) {
    bool hooked;
    do {
        hooked = is_hooked();
        ports_set_sink(cx, sink, hooked);
    } while (hooked != is_hooked());
    return UNSPECIFIED;
}

bool route_sandbox_output(context *cx, const sandbox *box, foster_output_hook *function,
                          void *data) {
    const host_hook taker = {(foster_fn)function, data};
    const value route = function != NULL ? make_bytevector(cx, &taker, sizeof taker) : FALSE_VALUE;
    if (route != FAILED) {
        reroute(cx, NULL, NULL); /* foster_init may not have set the sink yet */
        route_output(box->output, route);
        route_output(box->error, route);
    }
    return route != FAILED;
}

foster_status output_reroute(void) {
    return request_run(REQUEST(reroute, NULL), NULL);
}

foster_status foster_set_output_hook(foster_output_hook *function, void *data) {
    hook_set(&output_hook, (host_hook){(foster_fn)function, data});
    const foster_status status = output_reroute();
    return status == FOSTER_NOT_RUNNING ? status_succeed() : status;
}

/* The output hook. It outlives worlds, and each world's ports are pointed at it. */
#include "ffi/embed/output.h"

#include "common/hook-slot.h"
#include "ffi/embed/host-call.h"
#include "ffi/embed/request.h"
#include "runtime/text/port.h"
#include "runtime/text/standard.h"
#include "runtime/value/vector.h"

#include <stdio.h>

static hook_slot output_hook;

typedef struct {
    foster_stream stream;
    const bytevector *text;
} delivery;

static foster_status deliver(void *data) {
    const delivery *piece = data;
    const host_hook taker = hook_get(&output_hook);
    const char *bytes = (const char *)piece->text->bytes;
    const size_t size = piece->text->length;
    if (taker.function != NULL) {
        return ((foster_output_hook *)taker.function)(piece->stream, bytes, size, taker.data);
    }
    /* The hook was removed after this output was sent to it. */
    FILE *file = piece->stream == FOSTER_STDOUT ? stdout : stderr;
    return standard_put(file, bytes, size, FOSTER_NEVER) == 0 ? FOSTER_OK : FOSTER_SYSTEM_ERROR;
}

static bool sink(context *cx, standard_channel channel, value bytes) {
    delivery piece = {channel == STANDARD_OUTPUT ? FOSTER_STDOUT : FOSTER_STDERR,
                      as_bytevector(bytes)};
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
        ports_set_sink(cx, hooked ? sink : NULL);
    } while (hooked != is_hooked());
    return UNSPECIFIED;
}

foster_status output_reroute(void) {
    return request_run(REQUEST(reroute, NULL), NULL);
}

foster_status foster_set_output_hook(foster_output_hook *function, void *data) {
    hook_set(&output_hook, (host_hook){(foster_fn)function, data});
    const foster_status status = output_reroute();
    return status == FOSTER_NOT_RUNNING ? status_succeed() : status;
}

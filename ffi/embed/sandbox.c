/* The calls that make a sandbox, measure it, and route its ports. */
#include "ffi/embed/output.h"
#include "ffi/embed/request.h"
#include "ffi/embed/sized.h"
#include "runtime/compile/sandbox-imports.h"
#include "runtime/text/port.h"
#include "runtime/vm/sandbox/lifetime.h"
#include "runtime/vm/sandbox/memory.h"

enum { DEFAULT_MAX_MEMORY = 64 << 20, DEFAULT_TIMEOUT_MS = 5000, MILLISECOND = 1000000 };

typedef struct {
    foster_sandbox_options options;
    foster_ref *out;
} sandbox_order;

/* No heap is as large as the cap, and sums of sizes below it cannot overflow. */
static size_t memory_limit(size_t chosen) {
    const size_t cap = (size_t)INTPTR_MAX;
    return chosen == 0 ? DEFAULT_MAX_MEMORY : chosen < cap ? chosen : cap;
}

static int64_t time_limit(long timeout_ms) {
    const int64_t chosen = timeout_ms != 0 ? timeout_ms : DEFAULT_TIMEOUT_MS;
    return chosen > 0 && chosen <= INT64_MAX / 2 / MILLISECOND ? chosen * MILLISECOND
                                                               : FOSTER_NEVER;
}

static value make(context *cx, request *self __attribute__((unused)), void *data) {
    const sandbox_order *order = data;
    const foster_sandbox_options *chosen = &order->options;
    sandbox *box =
        make_sandbox(cx, memory_limit(chosen->max_memory), time_limit(chosen->timeout_ms));
    const value made = box != NULL ? make_sandbox_environment(cx, box, chosen->imports) : FAILED;
    if (made != FAILED) {
        *order->out = reference_make_owner(cx, made);
    }
    return done_if(*order->out != FOSTER_NONE);
}

foster_status foster_sandbox(const foster_sandbox_options *options, foster_ref *environment) {
    sandbox_order order = {.out = environment};
    const foster_status status =
        read_sized_options(__func__, &order.options, sizeof order.options, options);
    if (status == FOSTER_OK) {
        return request_fill(REQUEST(make, &order), environment, sizeof *environment);
    }
    if (environment != NULL) {
        *environment = FOSTER_NONE;
    }
    return status;
}

static bool is_sandboxed(value environment) {
    return sandbox_of_home(environment) != NULL;
}

/* NULL if the request has been refused. */
static sandbox *given_sandbox(context *cx, request *self, foster_ref environment) {
    return sandbox_of_home(expect_that(cx, self, given_environment(cx, self, environment),
                                       is_sandboxed, "the environment of a sandbox"));
}

typedef struct {
    foster_ref environment;
    size_t *out;
} memory_query;

static value measure(context *cx, request *self, void *data) {
    const memory_query *query = data;
    sandbox *box = given_sandbox(cx, self, query->environment);
    return done_if(box != NULL && sandbox_memory(cx, box, query->out));
}

foster_status foster_sandbox_memory(foster_ref environment, size_t *out) {
    memory_query query = {environment, out};
    return request_fill(REQUEST(measure, &query), out, sizeof *out);
}

typedef struct {
    foster_ref environment;
    foster_output_hook *function;
    void *data;
} output_order;

static value set_output(context *cx, request *self, void *data) {
    const output_order *order = data;
    const sandbox *box = given_sandbox(cx, self, order->environment);
    return done_if(box != NULL && route_sandbox_output(cx, box, order->function, order->data));
}

foster_status foster_sandbox_set_output(foster_ref environment, foster_output_hook *function,
                                        void *data) {
    output_order order = {environment, function, data};
    return request_run(REQUEST(set_output, &order), NULL);
}

typedef struct {
    foster_ref environment;
    const void *bytes;
    size_t size;
} input_order;

static value set_input(context *cx, request *self, void *data) {
    const input_order *order = data;
    const sandbox *box = given_sandbox(cx, self, order->environment);
    return done_if(box != NULL &&
                   given(cx, self, order->bytes != NULL || order->size == 0, "bytes") &&
                   replace_input(cx, box->input, order->bytes, order->size));
}

foster_status foster_sandbox_set_input(foster_ref environment, const void *bytes, size_t size) {
    input_order order = {environment, bytes, size};
    return request_run(REQUEST(set_input, &order), NULL);
}

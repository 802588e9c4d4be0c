/* The host's view of callbacks, which it knows by their function pointers. */
#include "ffi/callback/callback.h"
#include "ffi/embed/evaluate.h"
#include "ffi/embed/sized.h"
#include "runtime/value/cell.h"

#include <string.h>

enum { NANOSECONDS_PER_MILLISECOND = 1000000 };

typedef struct {
    foster_ref from;  /* the procedure, or the variable's environment */
    const char *text; /* the expression, or the variable's name */
    const char *c_type;
    foster_callback_options options;
    foster_fn *out;
} callback_order;

static bool read_options(context *cx, request *self, const foster_callback_options *chosen,
                         callback_options *out) {
    *out = CALLBACK_DEFAULTS;
    const int64_t longest = INT64_MAX / 2 / NANOSECONDS_PER_MILLISECOND;
    const int64_t timeout = chosen->timeout_ms;
    if (timeout > 0 && timeout <= longest) {
        out->time_limit = timeout * NANOSECONDS_PER_MILLISECOND;
    }
    out->queue_length = chosen->queue_length;
    if (chosen->fallback != FOSTER_NONE) {
        out->fallback = given_value(cx, self, chosen->fallback, "fallback");
    }
    if (chosen->fallback_procedure != FOSTER_NONE && out->fallback != FAILED) {
        out->fallback_procedure =
            given_value_that(cx, self, chosen->fallback_procedure, "fallback_procedure",
                             is_procedure, "a procedure");
    }
    return out->fallback != FAILED && out->fallback_procedure != FAILED;
}

/* `target` is a procedure, a cell or FAILED. */
static value fill_order(context *cx, request *self, const callback_order *order, value target) {
    callback_options options;
    const value type = target != FAILED ? given_string(cx, self, order->c_type, "c_type") : FAILED;
    if (type == FAILED || !read_options(cx, self, &order->options, &options)) {
        return FAILED;
    }
    const value made = make_callback(cx, type, target, &options);
    if (made != FAILED) {
        *order->out = callback_code(made);
    }
    return refuse(self, FOSTER_INVALID_ARGUMENT, made);
}

static value of_expression(context *cx, request *self, void *data) {
    const callback_order *order = data;
    const value target = evaluate_text(cx, self, order->from, NULL, order->text);
    return fill_order(cx, self, order, expect_that(cx, self, target, is_procedure, "a procedure"));
}

static value of_procedure(context *cx, request *self, void *data) {
    const callback_order *order = data;
    return fill_order(
        cx, self, order,
        given_value_that(cx, self, order->from, "procedure", is_procedure, "a procedure"));
}

static value of_variable(context *cx, request *self, void *data) {
    const callback_order *order = data;
    const value found = given_variable(cx, self, order->from, order->text);
    const value now = found != FAILED ? cell_value(found) : FAILED;
    return expect_that(cx, self, now, is_procedure, "a procedure") != FAILED
               ? fill_order(cx, self, order, found)
               : FAILED;
}

static foster_status place_order(request *self, const foster_callback_options *options) {
    callback_order *order = self->data;
    const foster_status status =
        read_sized_options(self->function, &order->options, sizeof order->options, options);
    if (status == FOSTER_OK) {
        return request_fill(self, (void *)order->out, sizeof *order->out);
    }
    if (order->out != NULL) {
        *order->out = NULL;
    }
    return status;
}

foster_status foster_function(const char *expression, const char *c_type, foster_fn *out) {
    callback_order order = {
        .from = FOSTER_GLOBAL, .text = expression, .c_type = c_type, .out = out};
    return place_order(TOP_LEVEL_REQUEST(of_expression, &order), NULL);
}

foster_status foster_callback(foster_ref procedure, const char *c_type,
                              const foster_callback_options *options, foster_fn *out) {
    callback_order order = {.from = procedure, .c_type = c_type, .out = out};
    return place_order(REQUEST(of_procedure, &order), options);
}

foster_status foster_callback_named(foster_ref environment, const char *name, const char *c_type,
                                    const foster_callback_options *options, foster_fn *out) {
    callback_order order = {.from = environment, .text = name, .c_type = c_type, .out = out};
    return place_order(REQUEST(of_variable, &order), options);
}

static value refuse_stale(context *cx, request *self) {
    return refuse(self, FOSTER_STALE,
                  fail(cx, ERROR_FOREIGN, NIL,
                       "the callback was released, outlived its runtime, or is not Foster's"));
}

static value given_callback(context *cx, request *self, foster_fn code) {
    if (!given(cx, self, code != NULL, "callback")) {
        return FAILED;
    }
    const value found = callback_at(cx, code);
    return found != ABSENT ? found : refuse_stale(cx, self);
}

static value release(context *cx, request *self, void *data) {
    const value found = given_callback(cx, self, *(const foster_fn *)data);
    return found == FAILED || callback_release(cx, found) ? found : refuse_stale(cx, self);
}

foster_status foster_callback_release(foster_fn callback) {
    return request_run(REQUEST(release, (void *)&callback), NULL);
}

typedef struct {
    foster_fn code;
    foster_status *status;
    char **message;
} failure_query;

static value recall_failure(context *cx, request *self, void *data) {
    const failure_query *query = data;
    const value found = given_callback(cx, self, query->code);
    if (found == FAILED) {
        return FAILED;
    }
    const callback_failure *latest = callback_last_failure(found, false);
    if (query->message != NULL) {
        const char *message = latest != NULL ? latest->message : "";
        *query->message = copy_for_host(cx, message, strlen(message));
        if (*query->message == NULL) {
            return FAILED;
        }
    }
    *query->status = latest != NULL ? latest->status : FOSTER_OK;
    return UNSPECIFIED;
}

foster_status foster_callback_failure(foster_fn callback, foster_status *status, char **message) {
    failure_query query = {callback, status, message};
    if (message != NULL) {
        *message = NULL;
    }
    return request_fill(REQUEST(recall_failure, &query), status, sizeof *status);
}

static value clear_failure(context *cx, request *self, void *data) {
    const value found = given_callback(cx, self, *(const foster_fn *)data);
    if (found != FAILED) {
        callback_last_failure(found, true);
    }
    return found;
}

foster_status foster_callback_clear(foster_fn callback) {
    return request_run(REQUEST(clear_failure, (void *)&callback), NULL);
}

typedef struct {
    foster_fn code;
    uint64_t *count;
} drop_query;

static value count_drops(context *cx, request *self, void *data) {
    const drop_query *query = data;
    const value found = given_callback(cx, self, query->code);
    if (found != FAILED) {
        *query->count = callback_dropped(found);
    }
    return found;
}

foster_status foster_callback_dropped(foster_fn callback, uint64_t *count) {
    drop_query query = {callback, count};
    return request_fill(REQUEST(count_drops, &query), count, sizeof *count);
}

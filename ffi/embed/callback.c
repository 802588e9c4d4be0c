/* The host's view of callbacks, which it knows by their function pointers. */
#include "ffi/callback/make.h"
#include "ffi/callback/release.h"
#include "ffi/embed/evaluate.h"
#include "ffi/embed/sized.h"
#include "ffi/parse/parse.h"
#include "runtime/bytecode/code.h"
#include "runtime/compile/environment.h"
#include "runtime/value/cell.h"
#include "runtime/vm/sandbox/enter.h"

#include <string.h>

enum { NANOSECONDS_PER_MILLISECOND = 1000000 };

typedef struct {
    foster_ref from;  /* the procedure, or the variable's environment */
    const char *text; /* the expression, or the variable's name */
    const char *type;
    foster_callback_options options;
    foster_fn *out;
    sandbox *origin; /* that of `from` */
} callback_arguments;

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

/* The type is read as the procedure's own code would read it. */
static c_scope *scope_for(context *cx, value target) {
    const value procedure = is_kind(target, KIND_CELL) ? cell_value(target) : target;
    const value source = is_closure(procedure) ? as_closure(procedure)->code->source : FALSE_VALUE;
    const value home = is_true(source) ? as_node(source)->parts[LAMBDA_HOME] : FALSE_VALUE;
    return is_true(home) ? c_scope_of(cx, latest_environment(home)) : global_c_scope(cx);
}

/* Makes the callback, and gives the host its function pointer. `target` is a procedure, a cell or
 * FAILED. */
static value make_for_host(context *cx, request *self, const callback_arguments *arguments,
                           value target) {
    callback_options options;
    const value type =
        target != FAILED ? given_string(cx, self, arguments->type, "c_type") : FAILED;
    if (type == FAILED || !read_options(cx, self, &arguments->options, &options)) {
        return FAILED;
    }
    options.sandbox = arguments->origin != NULL ? arguments->origin : sandbox_of_procedure(target);
    const value made = make_callback(cx, c_function_type_argument(cx, scope_for(cx, target), type),
                                     target, &options);
    if (made != FAILED) {
        *arguments->out = callback_code(made);
    }
    return refuse(self, FOSTER_INVALID_ARGUMENT, made);
}

static value of_expression(context *cx, request *self, void *data) {
    const callback_arguments *arguments = data;
    const value target = evaluate_text(cx, self, arguments->from, NULL, arguments->text);
    return make_for_host(cx, self, arguments,
                         expect_that(cx, self, target, is_procedure, "a procedure"));
}

/* The callback's calls run in the sandbox that its target came from, but making it does not. */
static const callback_arguments *with_origin(const context *cx, request *self) {
    callback_arguments *arguments = self->data;
    arguments->origin = reference_origin(cx, arguments->from);
    self->has_subject = true;
    return arguments;
}

static value of_procedure(context *cx, request *self, void *data __attribute__((unused))) {
    const callback_arguments *arguments = with_origin(cx, self);
    return make_for_host(
        cx, self, arguments,
        given_value_that(cx, self, arguments->from, "procedure", is_procedure, "a procedure"));
}

static value of_variable(context *cx, request *self, void *data __attribute__((unused))) {
    const callback_arguments *arguments = with_origin(cx, self);
    const value found = given_variable(cx, self, arguments->from, arguments->text);
    const value now = found != FAILED ? cell_value(found) : FAILED;
    return expect_that(cx, self, now, is_procedure, "a procedure") != FAILED
               ? make_for_host(cx, self, arguments, found)
               : FAILED;
}

static foster_status run_with_options(request *self, const foster_callback_options *options) {
    callback_arguments *arguments = self->data;
    const foster_status status =
        read_sized_options(self->function, &arguments->options, sizeof arguments->options, options);
    if (status == FOSTER_OK) {
        return request_fill(self, (void *)arguments->out, sizeof *arguments->out);
    }
    if (arguments->out != NULL) {
        *arguments->out = NULL;
    }
    return status;
}

foster_status foster_function(const char *expression, const char *type, foster_fn *out) {
    callback_arguments arguments = {
        .from = FOSTER_GLOBAL, .text = expression, .type = type, .out = out};
    return run_with_options(TOP_LEVEL_REQUEST(of_expression, &arguments), NULL);
}

foster_status foster_callback(foster_ref procedure, const char *type,
                              const foster_callback_options *options, foster_fn *out) {
    callback_arguments arguments = {.from = procedure, .type = type, .out = out};
    return run_with_options(REQUEST(of_procedure, &arguments), options);
}

foster_status foster_callback_named(foster_ref environment, const char *name, const char *type,
                                    const foster_callback_options *options, foster_fn *out) {
    callback_arguments arguments = {.from = environment, .text = name, .type = type, .out = out};
    return run_with_options(REQUEST(of_variable, &arguments), options);
}

static value refuse_stale(context *cx, request *self) {
    return refuse(self, FOSTER_STALE,
                  fail(cx, ERROR_FOREIGN, NIL,
                       "the callback was released, outlived its runtime, or is not Foster's"));
}

static value given_callback(context *cx, request *self, foster_fn function) {
    if (!given(cx, self, function != NULL, "callback")) {
        return FAILED;
    }
    const value found = callback_at(cx, function);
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

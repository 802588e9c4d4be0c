/* A *request* is one call of the embedding API. It enters the world, runs a task, turns any failure
 * into this thread's status, and leaves. This header also has the checks that tasks make of the
 * host's arguments. */
#ifndef FFI_EMBED_REQUEST_H
#define FFI_EMBED_REQUEST_H

#include "ffi/embed/reference.h"
#include "ffi/status/status.h"
#include "runtime/value/condition.h"

typedef struct request request;

/* The body of a request. It runs managed, and returns a value or FAILED. */
typedef value request_task(context *cx, request *self, void *data);

struct request {
    const char *function; /* the API function's name, for messages about bad arguments */
    request_task *task;
    void *data;
    bool top_level;
    bool has_subject; /* it has been given a reference; see given_value */

    /* Set by `refuse` while the task runs: the status to return in place of FOSTER_RAISED. */
    foster_status refusal;
};

#define REQUEST(body, arguments) \
    (&(request){.function = __func__, .task = (body), .data = (arguments)})

/* For a task that evaluates forms, whose continuations a later one may re-enter. */
#define TOP_LEVEL_REQUEST(body, arguments) \
    (&(request){.function = __func__, .task = (body), .data = (arguments), .top_level = true})

/* Runs the request, and returns its status. `result`, unless it is NULL, gets a reference to the
 * task's value, or FOSTER_NONE. It is written last, so it may point to one of the host's
 * arguments. */
foster_status request_run(request *self, foster_ref *result);

/* Like request_run, for a call whose purpose is the reference. A NULL `out` is an error. */
foster_status request_make(request *self, foster_ref *out);

/* Like request_run, for a task whose last step is to fill in the `size` bytes at `out`. They are
 * zeroed first, and a NULL `out` is an error. */
foster_status request_fill(request *self, void *out, size_t size);

/* The last managed step of request_run, for a caller that opens its own entry. Records the status
 * of a task that gave `outcome`, and makes the reference unless `result` is NULL. */
foster_status request_finish(context *cx, const request *self, value outcome, foster_ref *result);

/* A task's result, when it has no value to give. */
static inline value done_if(bool succeeded) {
    return succeeded ? UNSPECIFIED : FAILED;
}

/* Records FOSTER_INVALID_ARGUMENT, for a NULL where `function` was to put what it gives. */
foster_status request_lacks_output(const char *function) __attribute__((cold));

/* Returns `outcome`. If that is FAILED, and the stored condition is an ordinary error, the request
 * will end with `status`. */
value refuse(request *self, foster_status status, value outcome);

/* Refuses the request because the reference in the parameter `name` is not live. Returns FAILED. */
value refuse_reference(context *cx, request *self, foster_ref ref, const char *name);

/* Refuses the request because the parameter `name` is NULL. */
void refuse_null(context *cx, request *self, const char *name) __attribute__((cold));

/* ---- Checking arguments ----
 *
 * Each function checks or converts one of the host's arguments. If that is wrong, it refuses the
 * request, and returns FAILED or false. `name` is the parameter's name, for the message. */

static inline bool given(context *cx, request *self, bool present, const char *name) {
    if (!present) {
        refuse_null(cx, self, name);
    }
    return present;
}

/* The value that a live reference refers to. The first reference that a request is given is its
 * *subject*. If that has an origin (see origin.h), the rest of the request runs in that sandbox. */
value given_value(context *cx, request *self, foster_ref ref, const char *name);

/* Returns `v` if it passes the test. `wanted` is as for wrong_type. FAILED passes through. */
value expect_that(context *cx, request *self, value v, bool (*test)(value), const char *wanted);

/* given_value, and then expect_that. */
value given_value_that(context *cx, request *self, foster_ref ref, const char *name,
                       bool (*test)(value), const char *wanted);

/* As the request's subject, an environment leaves the request outside any sandbox. */
value given_environment(context *cx, request *self, foster_ref ref);

/* given_environment, and then enters the environment's sandbox, if it has one. */
value entered_environment(context *cx, request *self, foster_ref ref);

/* A new vector of the values that the references refer to. */
value given_values(context *cx, request *self, const foster_ref *refs, size_t count,
                   const char *name);

value given_string(context *cx, request *self, const char *text, const char *name);
value given_symbol(context *cx, request *self, const char *text, const char *name);

/* The cell of a variable that has a value. */
value given_variable(context *cx, request *self, foster_ref environment, const char *name);

/* Makes a malloc'd copy for the host to give to foster_free, with a NUL after it. Returns NULL,
 * with a condition stored, on failure. A NULL `bytes` stands for an earlier failure, and passes
 * through. */
void *copy_for_host(context *cx, const void *bytes, size_t size);

#endif

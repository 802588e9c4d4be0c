/* What every call of the embedding API does: enters the world, runs a task, turns its failure into
 * this thread's status, and leaves. Also the checks that tasks make of the host's arguments. */
#ifndef FFI_EMBED_REQUEST_H
#define FFI_EMBED_REQUEST_H

#include "ffi/embed/reference.h"
#include "ffi/status/status.h"
#include "runtime/value/condition.h"

typedef struct request request;

/* Runs managed, and returns a value or FAILED. */
typedef value request_task(context *cx, request *self, void *data);

struct request {
    const char *function; /* the public one, which is named when it refuses */
    request_task *task;
    void *data;
    bool top_level;

    /* Set while it runs. */
    foster_status refusal;
};

#define REQUEST(body, arguments) \
    (&(request){.function = __func__, .task = (body), .data = (arguments)})

/* For a task that evaluates forms, whose continuations a later one may re-enter. */
#define TOP_LEVEL_REQUEST(body, arguments) \
    (&(request){.function = __func__, .task = (body), .data = (arguments), .top_level = true})

/* `result`, unless it is NULL, gets a reference to the task's value, or FOSTER_NONE. It is written
 * last, so it may be one of the host's arguments too. */
foster_status request_run(request *self, foster_ref *result);

/* The same for a call whose purpose is the reference, so that `out` is needed. */
foster_status request_make(request *self, foster_ref *out);

/* For a task that fills in the `size` bytes at `out`, as its last step. They start as zeroes. */
foster_status request_fill(request *self, void *out, size_t size);

/* A task's result, when it has no value to give. */
static inline value done_if(bool succeeded) {
    return succeeded ? UNSPECIFIED : FAILED;
}

/* Records FOSTER_INVALID_ARGUMENT, for a NULL where `function` was to put what it gives. */
foster_status request_lacks_output(const char *function) __attribute__((cold));

/* Passes `outcome` through. If it is FAILED for an ordinary error, the call's status is `status`.
 */
value refuse(request *self, foster_status status, value outcome);

/* For a reference that is not live, in the parameter `name`. Returns FAILED. */
value refuse_reference(context *cx, request *self, foster_ref ref, const char *name);

void refuse_null(context *cx, request *self, const char *name) __attribute__((cold));

/* Each of the rest checks an argument, and refuses the request if it is wrong. `name` is the
 * parameter's. */

static inline bool given(context *cx, request *self, bool present, const char *name) {
    if (!present) {
        refuse_null(cx, self, name);
    }
    return present;
}

value given_value(context *cx, request *self, foster_ref ref, const char *name);

/* `wanted` is as for wrong_type. FAILED passes through. */
value expect_that(context *cx, request *self, value v, bool (*test)(value), const char *wanted);
value given_value_that(context *cx, request *self, foster_ref ref, const char *name,
                       bool (*test)(value), const char *wanted);

value given_environment(context *cx, request *self, foster_ref ref);

/* A new vector of the values. */
value given_values(context *cx, request *self, const foster_ref *refs, size_t count,
                   const char *name);

value given_string(context *cx, request *self, const char *text, const char *name);
value given_symbol(context *cx, request *self, const char *text, const char *name);

/* The cell of a variable that has a value. */
value given_variable(context *cx, request *self, foster_ref environment, const char *name);

/* A copy for foster_free, with a NUL after it; or NULL, with a condition stored. NULL `bytes` stand
 * for an earlier failure. */
void *copy_for_host(context *cx, const void *bytes, size_t size);

#endif

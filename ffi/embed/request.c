/* Runs the calls of the embedding API, and checks their arguments. */
#include "ffi/embed/request.h"

#include "ffi/embed/gift.h"
#include "runtime/compile/compile.h"
#include "runtime/compile/environment.h"
#include "runtime/compile/local-version.h"
#include "runtime/value/c-text.h"
#include "runtime/value/cell.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"
#include "runtime/vm/sandbox/enter.h"
#include "runtime/vm/sandbox/memory.h"

#include <stdlib.h>
#include <string.h>

static value first_value(value result) {
    if (!is_values(result)) {
        return result;
    }
    return vector_length(result) > 0 ? vector_ref(result, 0) : UNSPECIFIED;
}

static foster_status record_failure(context *cx, const request *self) {
    if (self->refusal == FOSTER_OK || !is_condition(cx->condition) ||
        status_of_raised(cx->condition) != FOSTER_RAISED) {
        const failure what = entry_failure(cx);
        return status_fail_entry(cx, &what);
    }
    /* The condition is given no source position and no `who`. If a host procedure passes it on, it
     * gets that procedure's. */
    const failure what = {.status = self->refusal, .raised = cx->condition, .trace = FALSE_VALUE};
    status_fail_entry(cx, &what);
    status_blame(self->function);
    return self->refusal;
}

foster_status request_finish(context *cx, const request *self, value outcome, foster_ref *result) {
    if (outcome == FAILED) {
        return record_failure(cx, self);
    }
    if (result != NULL) {
        *result = reference_make(cx, first_value(outcome));
        if (*result == FOSTER_NONE) {
            return record_failure(cx, self);
        }
    }
    return status_succeed();
}

/* Not inlined, so that its locals lie in the span that the collector scans. */
static __attribute__((noinline)) foster_status run_managed(context *cx, request *self,
                                                           foster_ref *result) {
    return request_finish(cx, self, self->task(cx, self, self->data), result);
}

foster_status request_run(request *self, foster_ref *result) {
    context *cx;
    foster_ref made = FOSTER_NONE;
    foster_status status =
        host_enter(&cx, __builtin_frame_address(0), self->top_level ? ENTRY_TOP_LEVEL : ENTRY_CALL);
    if (status == FOSTER_OK) {
        status = run_managed(cx, self, result != NULL ? &made : NULL);
        host_leave(cx);
    } else {
        status_fail_plainly(status);
    }
    if (result != NULL) {
        *result = made;
    }
    return status;
}

foster_status request_make(request *self, foster_ref *out) {
    return out != NULL ? request_run(self, out) : request_lacks_output(self->function);
}

foster_status request_fill(request *self, void *out, size_t size) {
    if (out == NULL) {
        return request_lacks_output(self->function);
    }
    memset(out, 0, size);
    return request_run(self, NULL);
}

foster_status request_lacks_output(const char *function) {
    return status_fail(FOSTER_INVALID_ARGUMENT, "%s: expected a place for the result, got NULL",
                       function);
}

value refuse(request *self, foster_status status, value outcome) {
    if (outcome == FAILED) {
        self->refusal = status;
    }
    return outcome;
}

void refuse_null(context *cx, request *self, const char *name) {
    refuse(self, FOSTER_INVALID_ARGUMENT, fail(cx, ERROR_FOREIGN, NIL, "`%s` is NULL", name));
}

value refuse_reference(context *cx, request *self, foster_ref ref, const char *name) {
    if (ref == FOSTER_NONE) {
        return refuse(
            self, FOSTER_INVALID_ARGUMENT,
            fail(cx, ERROR_FOREIGN, NIL, "expected a reference in `%s`, got FOSTER_NONE", name));
    }
    return refuse(self, FOSTER_STALE,
                  fail(cx, ERROR_FOREIGN, NIL,
                       "the reference in `%s` was released, or outlived its runtime", name));
}

static value live_value(context *cx, request *self, foster_ref ref, const char *name) {
    const value contents = reference_get(cx, ref);
    self->has_subject = true;
    if (contents == ABSENT) {
        return refuse_reference(cx, self, ref, name);
    }
    return receive_gift(cx, ref, contents) ? contents : FAILED;
}

value given_value(context *cx, request *self, foster_ref ref, const char *name) {
    sandbox *origin = self->has_subject ? NULL : reference_origin(cx, ref);
    const value contents = live_value(cx, self, ref, name);
    if (contents == FAILED || origin == NULL) {
        return contents;
    }
    if (!enter_sandbox(cx, origin)) {
        return FAILED;
    }
    allow_reading(cx);
    return contents;
}

value expect_that(context *cx, request *self, value v, bool (*test)(value), const char *wanted) {
    return v == FAILED || test(v) ? v : refuse(self, FOSTER_WRONG_TYPE, wrong_type(cx, wanted, v));
}

value given_value_that(context *cx, request *self, foster_ref ref, const char *name,
                       bool (*test)(value), const char *wanted) {
    return expect_that(cx, self, given_value(cx, self, ref, name), test, wanted);
}

value given_environment(context *cx, request *self, foster_ref ref) {
    return expect_that(cx, self, live_value(cx, self, ref, "environment"), is_environment,
                       "an environment");
}

value entered_environment(context *cx, request *self, foster_ref ref) {
    const value environment = given_environment(cx, self, ref);
    sandbox *box = sandbox_of_home(environment);
    return box == NULL || enter_sandbox(cx, box) ? environment : FAILED;
}

value given_values(context *cx, request *self, const foster_ref *refs, size_t count,
                   const char *name) {
    if (!given(cx, self, refs != NULL || count == 0, name)) {
        return FAILED;
    }
    const value items = make_vector(cx, count, FALSE_VALUE);
    for (size_t i = 0; items != FAILED && refs != NULL && i < count; i++) {
        const value item = safepoint(cx) ? live_value(cx, self, refs[i], name) : FAILED;
        if (item == FAILED) {
            return FAILED;
        }
        vector_set(items, i, item);
    }
    return items;
}

value given_string(context *cx, request *self, const char *text, const char *name) {
    return given(cx, self, text != NULL, name)
               ? refuse(self, FOSTER_INVALID_ARGUMENT, string_from_utf8(cx, text, strlen(text)))
               : FAILED;
}

value given_symbol(context *cx, request *self, const char *text, const char *name) {
    return given(cx, self, text != NULL, name)
               ? refuse(self, FOSTER_INVALID_ARGUMENT, intern_c(cx, text))
               : FAILED;
}

value given_variable(context *cx, request *self, foster_ref environment, const char *name) {
    const value home = given_environment(cx, self, environment);
    const value identifier = home != FAILED ? given_symbol(cx, self, name, "name") : FAILED;
    const value found = identifier != FAILED ? environment_find(cx, home, identifier) : FAILED;
    if (found == FAILED || (found != ABSENT && cell_value(found) != ABSENT)) {
        return local_version(cx, home, home, found);
    }
    return refuse(self, FOSTER_NOT_FOUND,
                  fail(cx, ERROR_UNBOUND, LIST(cx, identifier), "no variable is named"));
}

void *copy_for_host(context *cx, const void *bytes, size_t size) {
    if (bytes == NULL) {
        return NULL;
    }
    char *copy = malloc(size + 1);
    if (copy == NULL) {
        out_of_memory(cx);
        return NULL;
    }
    memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

/* Multiple values: all the results of a call or an evaluation, and several for a host procedure to
 * return. */
#include "ffi/embed/evaluate.h"
#include "ffi/embed/reference-array.h"
#include "runtime/value/vector.h"
#include "runtime/vm/run/run-procedure.h"

typedef struct {
    foster_ref *refs;
    size_t count;
} result_array;

static value give_all(context *cx, value outcome, result_array *all) {
    const value items =
        outcome == FAILED || is_values(outcome) ? outcome : vector_from_array(cx, &outcome, 1);
    return give_references(cx, items, &all->refs, &all->count);
}

/* Runs a request whose task fills in `all`. The outputs are written last, since they may be the
 * variables that hold the host's arguments. */
static foster_status run_for_all(request *self, const result_array *all, foster_ref **results,
                                 size_t *result_count) {
    const foster_status status =
        results != NULL ? request_run(self, NULL) : request_lacks_output(self->function);
    if (results != NULL) {
        *results = all->refs;
    }
    if (result_count != NULL) {
        *result_count = all->count;
    }
    return status;
}

typedef struct {
    foster_ref procedure;
    const foster_ref *args;
    size_t count;
    result_array all;
} call_order;

static value call_for_all(context *cx, request *self, void *data) {
    call_order *order = data;
    const value callee =
        given_value_that(cx, self, order->procedure, "procedure", is_procedure, "a procedure");
    const value args =
        callee != FAILED ? given_values(cx, self, order->args, order->count, "args") : FAILED;
    const value outcome =
        args != FAILED ? run_procedure(cx, callee, as_vector(args)->items, order->count) : FAILED;
    return give_all(cx, outcome, &order->all);
}

foster_status foster_call_values(foster_ref procedure, const foster_ref *args, size_t count,
                                 foster_ref **results, size_t *result_count) {
    call_order order = {procedure, args, count, {NULL, 0}};
    return run_for_all(REQUEST(call_for_all, &order), &order.all, results, result_count);
}

typedef struct {
    foster_ref environment;
    const char *name, *source;
    result_array all;
} evaluation_order;

static value evaluate_for_all(context *cx, request *self, void *data) {
    evaluation_order *order = data;
    return give_all(cx, evaluate_text(cx, self, order->environment, order->name, order->source),
                    &order->all);
}

foster_status foster_eval_values(foster_ref environment, const char *name, const char *source,
                                 foster_ref **results, size_t *result_count) {
    evaluation_order order = {environment, name, source, {NULL, 0}};
    return run_for_all(TOP_LEVEL_REQUEST(evaluate_for_all, &order), &order.all, results,
                       result_count);
}

typedef struct {
    const foster_ref *items;
    size_t count;
    foster_ref made;
} bundle_order;

/* It makes its own reference, since a request's would be to the first value alone. */
static value bundle(context *cx, request *self, void *data) {
    bundle_order *order = data;
    const value items = given_values(cx, self, order->items, order->count, "items");
    if (items != FAILED) {
        order->made = reference_make(cx, make_values(cx, as_vector(items)->items, order->count));
    }
    return done_if(order->made != FOSTER_NONE);
}

foster_status foster_from_values(const foster_ref *items, size_t count, foster_ref *out) {
    if (out == NULL) {
        return request_lacks_output(__func__);
    }
    bundle_order order = {items, count, FOSTER_NONE};
    const foster_status status = request_run(REQUEST(bundle, &order), NULL);
    *out = order.made;
    return status;
}

/* Checks a new callback's type and options, and gives it a trampoline. */
#include "ffi/callback/make.h"

#include "ffi/callback/queue.h"
#include "ffi/callback/run.h"
#include "ffi/callback/trampoline.h"
#include "ffi/callback/variadic.h"
#include "runtime/value/cell.h"
#include "runtime/value/root-table.h"
#include "runtime/value/table.h"
#include "runtime/vm/sandbox/lifetime.h"

static bool is_short_lived(const c_callback *self) {
    return self->lifetime != CALLBACK_UNTIL_RELEASED;
}

/* A queued call runs after its caller has gone on, so it can neither return a result nor read the
 * caller's text or stack. */
static bool check_queue(context *cx, const c_type *type, const callback_options *options) {
    bool borrows = type->variadic;
    for (size_t i = 0; i < type->length; i++) {
        borrows =
            borrows || c_is_text(type->parameters[i]) || type->parameters[i]->form == C_VA_LIST;
    }
    if (type->target->form != C_VOID || borrows) {
        fail(cx, ERROR_FOREIGN, NIL,
             "a queued callback must return void and take no const char *, va_list or ..., unlike "
             "%s",
             type->spelling);
    } else if (options->queue_length > LONGEST_QUEUE) {
        fail(cx, ERROR_RANGE, NIL, "a queue holds at most %d calls, not %zu", LONGEST_QUEUE,
             options->queue_length);
    } else if (options->lifetime != CALLBACK_UNTIL_RELEASED) {
        fail(cx, ERROR_FOREIGN, NIL, "a queued callback must live until it is released");
    } else {
        return true;
    }
    return false;
}

static bool check_parts(context *cx, const c_type *type, value target,
                        const callback_options *options) {
    if (!is_procedure(target) && !is_kind(target, KIND_CELL)) {
        wrong_type(cx, "a procedure", target);
    } else if (options->fallback_procedure != FALSE_VALUE &&
               !is_procedure(options->fallback_procedure)) {
        wrong_type(cx, "a fallback procedure", options->fallback_procedure);
    } else {
        return options->queue_length == 0 || check_queue(cx, type, options);
    }
    return false;
}

static bool takes_floats(const c_type *function) {
    bool found = false;
    for (size_t i = 0; i < function->length; i++) {
        found = found || c_contains_floats(function->parameters[i]);
    }
    return found;
}

/* Gives the callback its trampoline and any queue, and makes it a root. The final store, to the
 * trampoline's `callback`, lets C call the callback. That store pairs with the acquire load in
 * run.c. */
static value install(context *cx, c_callback *self, signature *shape, size_t queue_length) {
    const value live = root_table(cx, ROOT_CALLBACKS);
    self->trampoline = live != FAILED ? trampoline_take(cx, shape, is_short_lived(self),
                                                        self->fallback, &callback_handlers)
                                      : NULL;
    if (self->trampoline == NULL) {
        return FAILED;
    }
    self->queue = queue_length > 0 ? make_queue(cx, self->trampoline, queue_length) : NULL;
    self->head.code = self->queue != NULL ? queue_code(self->queue) : self->trampoline->code;
    if ((queue_length > 0 && self->queue == NULL) ||
        !table_set(cx, live, callback_key((uintptr_t)self->head.code), object_value(self))) {
        if (self->queue != NULL) {
            queue_close(self->queue);
        }
        trampoline_release(cx, self->trampoline);
        return FAILED;
    }
    if (self->sandbox != NULL) {
        add_handle(self->sandbox);
    }
    __atomic_store_n(&self->trampoline->callback, self, __ATOMIC_RELEASE);
    return object_value(self);
}

value make_idle_callback(context *cx, const c_type *function) {
    c_callback *self = function != NULL ? allocate(cx, sizeof(c_callback)) : NULL;
    if (self != NULL) {
        self->head =
            (callback_head){header_for(KIND_CALLBACK), function->text, function, .released = true};
    }
    return object_value(self);
}

value start_callback(context *cx, value idle, value target, const callback_options *options) {
    c_callback *self = object_of(idle);
    const c_type *function = self->head.type;
    const c_type *received = function->variadic ? with_spare_parameters(cx, function) : function;
    signature *shape = received != NULL && check_parts(cx, function, target, options)
                           ? signature_of(cx, received)
                           : NULL;
    if (shape == NULL) {
        return FAILED;
    }
    *self = (c_callback){
        .head = {.header = header_for(KIND_CALLBACK), .name = function->text, .type = function},
        .target = target,
        .procedure = is_kind(target, KIND_CELL) ? &as_cell(target)->contents : &self->target,
        .lifetime = options->lifetime,
        .converts_floats = takes_floats(function),
        .time_limit = options->time_limit,
        .sandbox = options->sandbox,
        .declared_fallback = options->fallback,
        .queue_length = options->queue_length,
        .fallback_procedure = options->fallback_procedure};
    if (options->fallback != ABSENT) {
        self->fallback = make_fallback(cx, function->target, &shape->cif, options->fallback);
        if (self->fallback == NULL) {
            return c_explain(cx, "fallback");
        }
    }
    return install(cx, self, shape, options->queue_length);
}

value make_callback(context *cx, const c_type *type, value target,
                    const callback_options *options) {
    const value idle = target != FAILED ? make_idle_callback(cx, type) : FAILED;
    return idle != FAILED ? start_callback(cx, idle, target, options) : FAILED;
}

value callback_target_and_options(value object, callback_options *options) {
    const c_callback *self = object_of(object);
    *options = CALLBACK_DEFAULTS;
    options->lifetime = self->lifetime;
    options->time_limit = self->time_limit;
    options->fallback = self->declared_fallback;
    options->fallback_procedure = self->fallback_procedure;
    options->queue_length = self->queue_length;
    return self->target;
}

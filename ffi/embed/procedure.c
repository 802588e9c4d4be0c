/* The host's C functions, as Scheme procedures and as symbols for (foster ffi). */
#include "ffi/embed/procedure.h"

#include "ffi/call/library.h"
#include "ffi/embed/host-call.h"
#include "ffi/embed/request.h"
#include "ffi/types/roots.h"
#include "runtime/compile/compile.h"
#include "runtime/compile/environment.h"
#include "runtime/value/label.h"
#include "runtime/value/table.h"

typedef struct {
    native head;
    size_t minimum, maximum;
    foster_procedure *function; /* NULL while it is awaited; stored last, with release order */
    void *data;
    value home;
} host_procedure;

typedef struct {
    const host_procedure *procedure;
    foster_ref *args;
    size_t count;
    foster_ref result;
} invocation;

static foster_status invoke(void *data) {
    invocation *call = data;
    return call->procedure->function(call->args, call->count, &call->result, call->procedure->data);
}

static value call_in_scope(context *cx, const host_procedure *procedure, const value *args,
                           size_t count) {
    invocation call = {procedure, NULL, count, FOSTER_NONE};
    call.args = allocate_bytes(cx, array_size(0, count + 1, sizeof(foster_ref)));
    if (call.args == NULL) {
        return FAILED;
    }
    for (size_t i = 0; i < count; i++) {
        call.args[i] = reference_make(cx, args[i]);
        if (call.args[i] == FOSTER_NONE) {
            return FAILED;
        }
    }
    call.args[count] = FOSTER_NONE;
    if (!call_host(cx, invoke, &call, tag_pointer(call.args, TAG_FIXNUM))) {
        return FAILED;
    }
    const value result = call.result != FOSTER_NONE ? reference_get(cx, call.result) : UNSPECIFIED;
    return result != ABSENT
               ? result
               : fail(cx, ERROR_FOREIGN, NIL, "the host gave a released reference as the result");
}

static value call_host_procedure(context *cx, const native *head, const value *args, size_t count) {
    const host_procedure *procedure = (const host_procedure *)head;
    if (__atomic_load_n(&procedure->function, __ATOMIC_ACQUIRE) == NULL) {
        return fail(cx, ERROR_UNBOUND, LIST(cx, head->name),
                    "the host has not defined this procedure, which the image needs:");
    }
    if (count < procedure->minimum || count > procedure->maximum) {
        return wrong_count(cx, procedure->minimum, procedure->maximum, count);
    }
    const foster_scope scope = scope_open(cx, SCOPE_OF_PROCEDURE);
    if (scope == 0) {
        return FAILED;
    }
    const value result = call_in_scope(cx, procedure, args, count);
    scope_close(cx, scope, SCOPE_OF_PROCEDURE);
    return result;
}

bool is_host_procedure(value v) {
    return is_kind(v, KIND_NATIVE) && ((const native *)object_of(v))->call == call_host_procedure;
}

value home_of_host_procedure(value procedure) {
    return ((const host_procedure *)object_of(procedure))->home;
}

static value make_awaited(context *cx, value home, value name) {
    host_procedure *made = allocate(cx, sizeof *made);
    if (made != NULL) {
        *made = (host_procedure){{header_for(KIND_NATIVE), name, .call = call_host_procedure},
                                 .home = home};
    }
    return object_value(made);
}

/* ROOT_AWAITED_PROCEDURES has a table by name for each environment. */
value await_host_procedure(context *cx, value home, value name) {
    const value known = table_get(as_environment(home)->cells, name);
    const value defined = known != ABSENT ? cell_value(known) : ABSENT;
    if (is_host_procedure(defined) && label_of(defined) == name) {
        return defined;
    }
    const value homes = root_table(cx, ROOT_AWAITED_PROCEDURES);
    const value awaited = homes != FAILED ? table_add(cx, homes, home, make_table(cx)) : FAILED;
    return awaited != FAILED ? table_add(cx, awaited, name, make_awaited(cx, home, name)) : FAILED;
}

/* Takes the awaited procedure of that name, if there is one and no other thread takes it first.
 * Otherwise makes a new one. */
static value take_awaited(context *cx, value home, value name) {
    const value homes = root_get(cx, ROOT_AWAITED_PROCEDURES);
    const value awaited = is_true(homes) ? table_get(homes, home) : ABSENT;
    const value found = awaited != ABSENT ? table_get(awaited, name) : ABSENT;
    return found != ABSENT && table_remove(cx, awaited, name) ? found
                                                              : make_awaited(cx, home, name);
}

typedef struct {
    foster_ref environment;
    const char *name;
    host_procedure model;
} procedure_arguments;

static value define_procedure(context *cx, request *self, void *data) {
    const procedure_arguments *arguments = data;
    const value home = given_environment(cx, self, arguments->environment);
    const value name = home != FAILED ? given_symbol(cx, self, arguments->name, "name") : FAILED;
    if (name == FAILED || !given(cx, self, arguments->model.function != NULL, "function")) {
        return FAILED;
    }
    if (arguments->model.minimum > arguments->model.maximum) {
        return refuse(self, FOSTER_INVALID_ARGUMENT,
                      fail(cx, ERROR_RANGE, NIL, "`minimum`, %zu, is more than `maximum`, %zu",
                           arguments->model.minimum, arguments->model.maximum));
    }
    const value made = take_awaited(cx, home, name);
    if (made == FAILED) {
        return FAILED;
    }
    host_procedure *procedure = object_of(made);
    procedure->minimum = arguments->model.minimum;
    procedure->maximum = arguments->model.maximum;
    procedure->data = arguments->model.data;
    __atomic_store_n(&procedure->function, arguments->model.function, __ATOMIC_RELEASE);
    return done_if(environment_define(cx, home, name, made));
}

foster_status foster_define_procedure(foster_ref environment, const char *name, size_t minimum,
                                      size_t maximum, foster_procedure *function, void *data) {
    procedure_arguments arguments = {
        environment,
        name,
        {.minimum = minimum, .maximum = maximum, .function = function, .data = data}};
    return request_run(REQUEST(define_procedure, &arguments), NULL);
}

typedef struct {
    const char *name;
    void *address;
    const char *parameter;
} symbol_arguments;

static value register_symbol(context *cx, request *self, void *data) {
    const symbol_arguments *arguments = data;
    return done_if(given_string(cx, self, arguments->name, "name") != FAILED &&
                   given(cx, self, arguments->address != NULL, arguments->parameter) &&
                   c_symbol_register(cx, arguments->name, arguments->address));
}

foster_status foster_register_function(const char *name, foster_fn function) {
    symbol_arguments arguments = {name, (void *)(uintptr_t)function, "function"};
    return request_run(REQUEST(register_symbol, &arguments), NULL);
}

foster_status foster_register_variable(const char *name, void *address) {
    symbol_arguments arguments = {name, address, "address"};
    return request_run(REQUEST(register_symbol, &arguments), NULL);
}

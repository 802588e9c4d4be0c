/* The host's C functions, as Scheme procedures and as symbols for (foster ffi). */
#include "ffi/embed/procedure.h"

#include "ffi/call/library.h"
#include "ffi/embed/finalizer.h"
#include "ffi/embed/gift.h"
#include "ffi/embed/host-call.h"
#include "ffi/embed/sized.h"
#include "runtime/compile/compile.h"
#include "runtime/compile/environment.h"
#include "runtime/value/label.h"
#include "runtime/value/root-table.h"
#include "runtime/value/table.h"
#include "runtime/vm/boundary/runtime-to-scheme.h"

typedef struct {
    native head;
    size_t minimum, maximum;
    foster_procedure *function; /* NULL while it is awaited; stored last, with release order */
    void *data;
    bool has_destructor;
    use_count uses; /* counted only if it has a destructor */
    value home;     /* the environment that it was defined in, or #f */
    value exporter; /* the cell of a host's library that exports it, or #f */
    value target;   /* what an awaited one calls, once the host has exported that; otherwise #f */
} host_procedure;

static host_procedure *as_host_procedure(value v) {
    return object_of(v);
}

static bool is_awaited(const host_procedure *procedure) {
    return __atomic_load_n(&procedure->function, __ATOMIC_ACQUIRE) == NULL;
}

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
    if (result == ABSENT) {
        return fail(cx, ERROR_FOREIGN, NIL, "the host gave a released reference as the result");
    }
    return receive_gift(cx, call.result, result) ? result : FAILED;
}

static value call_function(context *cx, const host_procedure *procedure, const value *args,
                           size_t count) {
    const foster_scope scope = scope_open(cx, SCOPE_OF_PROCEDURE);
    if (scope == 0) {
        return FAILED;
    }
    const value result = call_in_scope(cx, procedure, args, count);
    scope_close(cx, scope, SCOPE_OF_PROCEDURE);
    return result;
}

static value call_defined(context *cx, host_procedure *procedure, const value *args, size_t count) {
    if (count < procedure->minimum || count > procedure->maximum) {
        return wrong_count(cx, procedure->minimum, procedure->maximum, count);
    }
    if (!procedure->has_destructor) {
        return call_function(cx, procedure, args, count);
    }
    if (!begin_use(&procedure->uses)) {
        return fail(cx, ERROR_FOREIGN, NIL,
                    "this procedure was garbage, and the host has destroyed its data");
    }
    const value result = call_function(cx, procedure, args, count);
    end_use(&procedure->uses);
    return result;
}

static value call_host_procedure(context *cx, const native *head, const value *args, size_t count) {
    host_procedure *procedure = as_host_procedure(object_value(head));
    if (LIKELY(!is_awaited(procedure))) {
        return call_defined(cx, procedure, args, count);
    }
    const value target = slot_get(&procedure->target);
    if (!is_true(target)) {
        return fail(cx, ERROR_UNBOUND, LIST(cx, head->name),
                    "the host has not defined this procedure, which the image needs:");
    }
    return is_host_procedure(target) ? call_defined(cx, as_host_procedure(target), args, count)
                                     : call_procedure(cx, target, args, count);
}

bool is_host_procedure(value v) {
    return is_kind(v, KIND_NATIVE) && ((const native *)object_of(v))->call == call_host_procedure;
}

value home_of_host_procedure(value procedure) {
    return as_host_procedure(procedure)->home;
}

value export_of_host_procedure(value procedure) {
    return slot_get(&as_host_procedure(procedure)->exporter);
}

/* ---- Procedures that an image needs ----
 *
 * ROOT_AWAITED_PROCEDURES has a table by name for each environment, those of the host's libraries
 * included. */

static value make_awaited(context *cx, value home, value name) {
    host_procedure *made = allocate(cx, sizeof *made);
    if (made != NULL) {
        made->head = (native){header_for(KIND_NATIVE), name, .call = call_host_procedure};
        made->home = home;
        made->exporter = made->target = FALSE_VALUE;
    }
    return object_value(made);
}

/* Returns the procedure that is awaited under that name, which is `fresh` if there was none. */
static value add_awaited(context *cx, value home, value name, value fresh) {
    const value homes = root_table(cx, ROOT_AWAITED_PROCEDURES);
    const value awaited = homes != FAILED ? table_add(cx, homes, home, make_table(cx)) : FAILED;
    return awaited != FAILED ? table_add(cx, awaited, name, fresh) : FAILED;
}

/* What a call of `object` comes to: a procedure that is not awaited, or #f. */
static value final_target(value object) {
    if (is_host_procedure(object) && is_awaited(as_host_procedure(object))) {
        return slot_get(&as_host_procedure(object)->target);
    }
    return is_procedure(object) ? object : FALSE_VALUE;
}

/* Takes the awaited procedure of that name, if there is one and no other thread takes it first.
 * Otherwise gives #f. One may be awaited under two names, and have been served under the other. */
static value take_awaited(context *cx, value home, value name) {
    const value awaited = root_table_get(cx, ROOT_AWAITED_PROCEDURES, home);
    const value found = awaited != ABSENT ? table_get(awaited, name) : ABSENT;
    const bool is_taken = found != ABSENT && table_remove(cx, awaited, name);
    return is_taken && !is_true(final_target(found)) ? found : FALSE_VALUE;
}

value await_host_procedure(context *cx, value home, value name) {
    const value known = table_get(as_environment(home)->cells, name);
    const value defined = known != ABSENT ? cell_value(known) : ABSENT;
    return is_host_procedure(defined) && label_of(defined) == name
               ? defined
               : add_awaited(cx, home, name, make_awaited(cx, home, name));
}

value await_exported_procedure(context *cx, value variable, value home, value name) {
    const value exported = cell_value(variable);
    if (is_procedure(exported)) {
        return exported;
    }
    value found =
        is_true(home) ? await_host_procedure(cx, home, name) : make_awaited(cx, home, name);
    if (found != FAILED && is_awaited(as_host_procedure(found))) {
        found = add_awaited(cx, as_cell(variable)->home, as_cell(variable)->name, found);
    }
    if (found != FAILED) {
        slot_replace(&as_host_procedure(found)->exporter, FALSE_VALUE, variable);
    }
    return found;
}

/* Of several variables that export a procedure, the first stands for as long as it has it. */
static void note_exporter(value object, value variable) {
    host_procedure *procedure = as_host_procedure(object);
    const value earlier = slot_get(&procedure->exporter);
    slot_replace(&procedure->head.name, FALSE_VALUE, as_cell(variable)->name);
    if (!is_true(earlier) || cell_value(earlier) != object) {
        slot_set(&procedure->exporter, variable);
    }
}

value note_export(context *cx, value variable, value object) {
    if (is_host_procedure(object)) {
        note_exporter(object, variable);
    }
    const value target = final_target(object);
    const value awaited = is_true(target)
                              ? take_awaited(cx, as_cell(variable)->home, as_cell(variable)->name)
                              : FALSE_VALUE;
    const bool stands_in =
        is_true(awaited) && slot_replace(&as_host_procedure(awaited)->target, FALSE_VALUE, target);
    return stands_in ? awaited : object;
}

/* ---- Making procedures ---- */

static bool check_function(context *cx, request *self, const host_function *function) {
    if (!given(cx, self, function->function != NULL, "function")) {
        return false;
    }
    if (function->minimum > function->maximum) {
        refuse(self, FOSTER_INVALID_ARGUMENT,
               fail(cx, ERROR_RANGE, NIL, "`minimum`, %zu, is more than `maximum`, %zu",
                    function->minimum, function->maximum));
        return false;
    }
    return true;
}

static void fill_in(host_procedure *procedure, const host_function *function) {
    procedure->minimum = function->minimum;
    procedure->maximum = function->maximum;
    procedure->data = function->data;
    procedure->has_destructor = function->destroy != NULL;
    __atomic_store_n(&procedure->function, function->function, __ATOMIC_RELEASE);
}

/* Adding the destructor is the last step that can fail, since it cannot be taken back. So the
 * variable is made before that, and is given its value afterwards. */
value make_host_procedure(context *cx, request *self, value home, value name,
                          const host_function *function, foster_ref *out) {
    if (!check_function(cx, self, function)) {
        return FAILED;
    }
    const value variable = is_true(home) ? define_cell(cx, home, name) : FALSE_VALUE;
    if (variable == FAILED) {
        return FAILED;
    }
    const value awaited = is_true(home) ? take_awaited(cx, home, name) : FALSE_VALUE;
    const value made = is_true(awaited) ? awaited : make_awaited(cx, home, name);
    const foster_ref ref = out != NULL ? reference_make(cx, made) : FOSTER_NONE;
    if (made == FAILED || (out != NULL && ref == FOSTER_NONE)) {
        return FAILED;
    }
    host_procedure *procedure = as_host_procedure(made);
    const host_finalizer destructor = {function->destroy, function->data, &procedure->uses};
    if (function->destroy != NULL && !finalizer_add_host(cx, made, destructor)) {
        reference_release(cx, ref);
        return FAILED;
    }
    fill_in(procedure, function);
    if (is_true(variable)) {
        set_cell_value(variable, made);
    }
    if (out != NULL) {
        *out = ref;
    }
    return UNSPECIFIED;
}

typedef struct {
    bool defines;
    foster_ref environment;
    const char *name;
    host_function function;
    foster_ref *out;
} procedure_order;

static value make_procedure(context *cx, request *self, void *data) {
    const procedure_order *order = data;
    const value home =
        order->defines ? given_environment(cx, self, order->environment) : FALSE_VALUE;
    if (home == FAILED) {
        return FAILED;
    }
    const value name = order->defines || order->name != NULL
                           ? given_symbol(cx, self, order->name, "name")
                           : FALSE_VALUE;
    return name != FAILED ? make_host_procedure(cx, self, home, name, &order->function, order->out)
                          : FAILED;
}

foster_status foster_define_procedure(foster_ref environment, const char *name, size_t minimum,
                                      size_t maximum, foster_procedure *function, void *data) {
    procedure_order order = {
        true, environment, name, {minimum, maximum, function, data, NULL}, NULL};
    return request_run(REQUEST(make_procedure, &order), NULL);
}

foster_status foster_from_procedure(size_t minimum, size_t maximum, foster_procedure *function,
                                    void *data, const foster_procedure_options *options,
                                    foster_ref *out) {
    if (out == NULL) {
        return request_lacks_output(__func__);
    }
    foster_procedure_options chosen;
    const foster_status status = read_sized_options(__func__, &chosen, sizeof chosen, options);
    procedure_order order = {chosen.environment != FOSTER_NONE,
                             chosen.environment,
                             chosen.name,
                             {minimum, maximum, function, data, chosen.destroy},
                             out};
    *out = FOSTER_NONE;
    return status == FOSTER_OK ? request_run(REQUEST(make_procedure, &order), NULL) : status;
}

/* ---- Symbols for (foster ffi) ---- */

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

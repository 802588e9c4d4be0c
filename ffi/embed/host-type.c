/* The host's own types: wraps pointers as their objects, and asks the host how one prints, compares
 * and hashes. */
#include "ffi/embed/host-call.h"
#include "ffi/embed/pointer.h"
#include "ffi/embed/procedure.h"
#include "ffi/embed/sized.h"
#include "runtime/compile/search.h"
#include "runtime/value/keyed-hash.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"
#include "runtime/vm/boundary/runtime-to-scheme.h"

/* The room that a printer gets at first, in bytes. */
enum { FIRST_TEXT_SIZE = 128 };

/* The functions are copied, since an older host's struct may be shorter than this release's. */
typedef struct {
    host_pointer wrapper;
    const foster_host_type *type;
    int (*print)(void *pointer, char *buffer, size_t size);
    int (*equal)(void *a, void *b);
    uint64_t (*hash)(void *pointer);
} typed_object;

static typed_object *as_typed(value v) {
    return object_of(v);
}

static bool is_of_type(value v, const foster_host_type *type) {
    return has_host_type(v) && as_typed(v)->type == type;
}

/* ---- Calling a type's functions ----
 *
 * The printer, equal? and hashing keep their work in C frames, which are not roots during a foreign
 * call. So the foreign call is made by a procedure, which call_procedure runs with those frames
 * kept. The host's function may then block, and call Foster. */

typedef struct {
    native head;
    host_code *body;
    typed_object *object, *other; /* the two are the same, except for `equal` */
    char *buffer;                 /* for `print`, as are the next two */
    size_t size;
    int length;
    bool are_equal;
    uint64_t hash;
} type_call;

static value run_type_call(context *cx, const native *head,
                           const value *args __attribute__((unused)),
                           size_t count __attribute__((unused))) {
    type_call *call = object_of(object_value(head));
    use_count *uses = &call->object->wrapper.uses, *other_uses = &call->other->wrapper.uses;
    if (!begin_use(uses)) {
        return UNSPECIFIED;
    }
    bool succeeded = true;
    if (begin_use(other_uses)) {
        const foster_scope scope = scope_open(cx, SCOPE_OF_PROCEDURE);
        succeeded = scope != 0 && call_host(cx, call->body, call, FALSE_VALUE);
        scope_close(cx, scope, SCOPE_OF_PROCEDURE);
        end_use(other_uses);
    }
    end_use(uses);
    return done_if(succeeded);
}

/* Runs a copy of `model`, and gives that copy with its results; or NULL. The results stay zero if
 * an object has been finalized. */
static const type_call *call_type_function(context *cx, type_call model) {
    type_call *call = allocate(cx, sizeof *call);
    if (call == NULL) {
        return NULL;
    }
    *call = model;
    call->head =
        (native){header_for(KIND_NATIVE), model.object->wrapper.head.name, .call = run_type_call};
    return call_procedure(cx, object_value(call), NULL, 0) != FAILED ? call : NULL;
}

static foster_status invoke_print(void *data) {
    type_call *call = data;
    call->length = call->object->print(call->object->wrapper.pointer, call->buffer, call->size);
    return FOSTER_OK;
}

static foster_status invoke_equal(void *data) {
    type_call *call = data;
    call->are_equal =
        call->object->equal(call->object->wrapper.pointer, call->other->wrapper.pointer) != 0;
    return FOSTER_OK;
}

static foster_status invoke_hash(void *data) {
    type_call *call = data;
    call->hash = call->object->hash(call->object->wrapper.pointer);
    return FOSTER_OK;
}

static const type_call *print_into_new_buffer(context *cx, typed_object *self, size_t size) {
    const value room = make_bytevector(cx, NULL, size);
    if (room == FAILED) {
        return NULL;
    }
    return call_type_function(cx, (type_call){.body = invoke_print,
                                              .object = self,
                                              .other = self,
                                              .buffer = (char *)as_bytevector(room)->bytes,
                                              .size = size});
}

/* A text that outgrows the second buffer too is cut short. */
static value describe_object(context *cx, value object) {
    typed_object *self = as_typed(object);
    if (self->print == NULL) {
        return FALSE_VALUE;
    }
    const type_call *call = print_into_new_buffer(cx, self, FIRST_TEXT_SIZE);
    if (call != NULL && call->length >= FIRST_TEXT_SIZE) {
        call = print_into_new_buffer(cx, self, (size_t)call->length + 1);
    }
    if (call == NULL) {
        return FAILED;
    }
    return call->length > 0 ? string_from_c(cx, call->buffer) : FALSE_VALUE;
}

static value compare_objects(context *cx, value object, value other) {
    typed_object *self = as_typed(object);
    if (!is_of_type(other, self->type)) {
        return FALSE_VALUE;
    }
    const bool is_same = self->wrapper.pointer == as_typed(other)->wrapper.pointer;
    if (is_same || self->equal == NULL) {
        return make_boolean(is_same);
    }
    const type_call *call = call_type_function(
        cx, (type_call){.body = invoke_equal, .object = self, .other = as_typed(other)});
    return call != NULL ? make_boolean(call->are_equal) : FAILED;
}

static bool hash_object(context *cx, value object, uint32_t *hash) {
    typed_object *self = as_typed(object);
    uint64_t word = (uintptr_t)self->wrapper.pointer;
    if (self->hash != NULL) {
        const type_call *call =
            call_type_function(cx, (type_call){.body = invoke_hash, .object = self, .other = self});
        if (call == NULL) {
            return false;
        }
        word = call->hash;
    }
    hasher state = begin_hash();
    add_to_hash(&state, word);
    *hash = (uint32_t)end_hash(state, KIND_HOST_OBJECT, 0) & HASH_MASK;
    return true;
}

static const host_object_hooks hooks = {describe_object, compare_objects, hash_object};

/* ---- The API ---- */

typedef struct {
    const foster_host_type *address; /* which tells the type from all others */
    foster_host_type fields;
} given_type;

static foster_status read_type(const char *function, const foster_host_type *type,
                               given_type *out) {
    out->address = type;
    const foster_status status =
        read_sized_options(function, &out->fields, sizeof out->fields, type);
    if (status != FOSTER_OK) {
        return status;
    }
    if (out->fields.name == NULL) {
        return status_fail(FOSTER_INVALID_ARGUMENT, "%s: %s is NULL", function,
                           type == NULL ? "`type`" : "the type's `name`");
    }
    if ((out->fields.equal == NULL) != (out->fields.hash == NULL)) {
        return status_fail(FOSTER_INVALID_ARGUMENT,
                           "%s: the type %s must have both `equal` and `hash`, or neither",
                           function, out->fields.name);
    }
    return FOSTER_OK;
}

typedef struct {
    given_type type;
    void *pointer;
    void (*finalize)(void *pointer);
    foster_ref *out;
} wrapping;

static value wrap(context *cx, request *self, void *data) {
    const wrapping *order = data;
    const foster_host_type *fields = &order->type.fields;
    const value name = given_symbol(cx, self, fields->name, "name");
    typed_object *made =
        name != FAILED ? allocate_object(cx, KIND_HOST_OBJECT, sizeof *made) : NULL;
    if (made == NULL) {
        return FAILED;
    }
    made->wrapper.head.name = name;
    made->wrapper.head.hooks = &hooks;
    made->wrapper.pointer = order->pointer;
    made->type = order->type.address;
    made->print = fields->print;
    made->equal = fields->equal;
    made->hash = fields->hash;
    return give_wrapper(cx, &made->wrapper, order->finalize, order->out);
}

foster_status foster_from_host_object(void *pointer, const foster_host_type *type,
                                      void (*finalize)(void *pointer), foster_ref *out) {
    if (out == NULL) {
        return request_lacks_output(__func__);
    }
    *out = FOSTER_NONE;
    wrapping order = {.pointer = pointer, .finalize = finalize, .out = out};
    const foster_status status = read_type(__func__, type, &order.type);
    return status == FOSTER_OK ? request_run(REQUEST(wrap, &order), NULL) : status;
}

typedef struct {
    given_type type;
    foster_ref object;
    void *out;
} inspection;

static value unwrap(context *cx, request *self, void *data) {
    const inspection *order = data;
    const value found = given_value(cx, self, order->object, "object");
    return found != FAILED ? give_pointer(cx, self, found, is_of_type(found, order->type.address),
                                          order->type.fields.name, (void **)order->out)
                           : FAILED;
}

foster_status foster_to_host_object(foster_ref object, const foster_host_type *type, void **out) {
    if (out == NULL) {
        return request_lacks_output(__func__);
    }
    *out = NULL;
    inspection order = {.object = object, .out = (void *)out};
    const foster_status status = read_type(__func__, type, &order.type);
    return status == FOSTER_OK ? request_run(REQUEST(unwrap, &order), NULL) : status;
}

static value test_type(context *cx, request *self, void *data) {
    const inspection *order = data;
    const value found = given_value(cx, self, order->object, "object");
    if (found == FAILED || !given(cx, self, order->type.address != NULL, "type")) {
        return FAILED;
    }
    *(int *)order->out = is_of_type(found, order->type.address);
    return found;
}

foster_status foster_is_host_object(foster_ref object, const foster_host_type *type, int *out) {
    inspection order = {{.address = type}, object, out};
    return request_fill(REQUEST(test_type, &order), out, sizeof *out);
}

static foster_status apply_predicate(const foster_ref *args, size_t count __attribute__((unused)),
                                     foster_ref *result, void *type) {
    int fits;
    const foster_status status = foster_is_host_object(args[0], type, &fits);
    return status == FOSTER_OK ? foster_from_boolean(fits, result) : status;
}

typedef struct {
    given_type type;
    foster_ref environment;
    foster_ref *out;
} predicate_order;

static value make_predicate(context *cx, request *self, void *data) {
    const predicate_order *order = data;
    const value home = order->environment != FOSTER_NONE
                           ? given_environment(cx, self, order->environment)
                           : FALSE_VALUE;
    const value stem =
        home != FAILED ? given_string(cx, self, order->type.fields.name, "name") : FAILED;
    const value text = stem != FAILED ? with_suffix(cx, stem, "?") : FAILED;
    const value name =
        text != FAILED ? intern(cx, as_string(text)->characters, as_string(text)->length) : FAILED;
    const host_function function = {1, 1, apply_predicate, (void *)order->type.address, NULL};
    return name != FAILED ? make_host_procedure(cx, self, home, name, &function, order->out)
                          : FAILED;
}

foster_status foster_host_predicate(const foster_host_type *type, foster_ref environment,
                                    foster_ref *out) {
    if (out == NULL) {
        return request_lacks_output(__func__);
    }
    *out = FOSTER_NONE;
    predicate_order order = {.environment = environment, .out = out};
    const foster_status status = read_type(__func__, type, &order.type);
    return status == FOSTER_OK ? request_run(REQUEST(make_predicate, &order), NULL) : status;
}

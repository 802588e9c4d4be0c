/* The general path of a foreign call, through libffi; ffi/native/call.c has the compiled one. It
 * converts the arguments onto the C stack, and gathers in the list `kept` whatever the collector
 * must not free during the call. */
#include "ffi/call/foreign-function.h"

#include "ffi/call/library.h"
#include "ffi/callback/make.h"
#include "ffi/callback/release.h"
#include "ffi/data/convert.h"
#include "ffi/data/va-list.h"
#include "ffi/os/abi.h"
#include "ffi/os/varargs.h"
#include "ffi/parse/parse.h"
#include "ffi/parse/source.h"
#include "ffi/types/scalar.h"
#include "ffi/types/scoped-primitive.h"
#include "ffi/types/signature.h"
#include "runtime/value/c-text.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"
#include "runtime/vm/boundary/scheme-to-host.h"
#include "runtime/vm/state/vm-thread.h"

/* Room for any scalar. A struct takes as many cells as it needs. */
typedef union {
    ffi_arg word;
    uint64_t bits;
    long double extended;
    char bytes[16];
} frame_cell;

static size_t cells_for(const c_type *type) {
    return c_has_members(type) ? (c_size(type) + sizeof(frame_cell) - 1) / sizeof(frame_cell) : 1;
}

static bool keep(context *cx, value item, value *kept) {
    const value longer = cons(cx, item, *kept);
    *kept = longer != FAILED ? longer : *kept;
    return longer != FAILED;
}

/* A heap block's address is aligned, so as a value it looks like a fixnum; but it still keeps the
 * block alive. */
static bool keep_block(context *cx, const void *block, value *kept) {
    return keep(cx, (value)block, kept);
}

static bool pointer_argument(context *cx, const c_type *type, value v, value *kept,
                             void **address) {
    if (c_is_function_pointer(type) && is_procedure(v) && !is_foreign_function(v)) {
        callback_options options = CALLBACK_DEFAULTS;
        options.lifetime = CALLBACK_FOR_ONE_CALL;
        v = make_callback(cx, type->target, v, &options);
        if (v == FAILED) {
            return false;
        }
    }
    if (is_callback(v) && !keep(cx, v, kept)) {
        callback_call_ended(cx, v);
        return false;
    }
    return c_address(cx, type, v, KEPT_BY_CALLER, address) &&
           (!is_string(v) || keep_block(cx, *address, kept));
}

static bool struct_argument(context *cx, const c_type *type, value v, value *kept, void *place) {
    void *built = c_build(cx, type, v, KEPT_BY_CALLER);
    if (built == NULL || !keep_block(cx, built, kept)) {
        return false;
    }
    memcpy(place, built, c_size(type));
    return true;
}

static bool store_argument(context *cx, const c_type *type, value v, value *kept, void *place) {
    if (type->form == C_POINTER) {
        return pointer_argument(cx, type, v, kept, (void **)place);
    }
    if (type->form == C_VA_LIST) {
        void *word = *(void **)place = c_va_list_word(cx, v);
        return word != NULL && (!VA_LIST_IS_PASSED_BY_ADDRESS || keep_block(cx, word, kept));
    }
    return c_has_members(type) ? struct_argument(cx, type, v, kept, place)
                               : c_store(cx, type, v, place, KEPT_BY_NOTHING);
}

void release_one_call_callbacks(context *cx, value kept) {
    for (; is_pair(kept); kept = cdr(kept)) {
        if (is_callback(car(kept))) {
            callback_call_ended(cx, car(kept));
        }
    }
}

/* The C type for an integer that is passed for `...`. An integer that fits in a word is passed as a
 * whole word, which works whether the callee reads an int or a long. */
static const char *integer_type_for(value v) {
    int64_t number;
    uint64_t magnitude;
    if (integer_to_int64(v, &number) && number < 0) {
        return number >= INTPTR_MIN ? "intptr_t" : "long long";
    }
    if (integer_to_uint64(v, &magnitude) && magnitude <= UINTPTR_MAX) {
        return "uintptr_t";
    }
    return "unsigned long long";
}

/* The C type of an argument that is passed for `...`, or NULL. If c-typed made the argument, it is
 * replaced by the value inside. */
static const c_type *type_for(context *cx, value *argument) {
    const value v = *argument;
    const value stated = is_pair(v) ? car(v) : FALSE_VALUE;
    if (is_c_type(stated)) {
        *argument = cdr(v);
        const c_type *type = object_of(stated);
        if (type->form > C_LONG_DOUBLE) {
            wrong_type(cx, "the type of a number or a pointer", stated);
            return NULL;
        }
        return type;
    }
    if (is_exact_integer(v) || is_character(v) || v == TRUE_VALUE) {
        return c_scalar(cx, v == TRUE_VALUE   ? "bool"
                            : is_character(v) ? "int"
                                              : integer_type_for(v));
    }
    return is_real(v) ? c_scalar(cx, "double") : c_void_pointer(cx);
}

/* Stores an argument for `...` with C's default promotions. Returns the promoted type, or NULL. */
static ffi_type *store_extra(context *cx, value v, value *kept, frame_cell *place) {
    const c_type *type = type_for(cx, &v);
    if (type == NULL || !store_argument(cx, type, v, kept, place)) {
        return NULL;
    }
    if (type->form == C_FLOAT) {
        float single;
        memcpy(&single, place, sizeof single);
        memcpy(place, &(double){single}, sizeof(double));
        return &ffi_type_double;
    }
    if (c_is_integral(type) && type->size < sizeof(int)) {
        memcpy(place, &(int){(int)c_load_bits(type, place)}, sizeof(int));
        return &ffi_type_sint;
    }
    return scalar_ffi_type(type);
}

/* Machine code accepts, beside pointers to the parameter's own target, the first other type that
 * has suited it. */
static void note_pointer_type(const foreign_function *self, size_t index, value given) {
    if (!is_c_pointer(given) || other_pointer_type(self, index) != NULL) {
        return;
    }
    const c_type *type = as_c_pointer(given)->type;
    const c_type *none = NULL;
    const c_type *parameter = self->head.type->parameters[index];
    if (parameter->form == C_POINTER && type->target != parameter->target) {
        atomic_compare_exchange_strong(&((foreign_function *)self)->other_pointer_types[index],
                                       &none, type);
    }
}

/* What libffi is given for one call. */
typedef struct {
    frame_cell *next; /* the first cell that is not yet used */
    void **places;
    ffi_type **types;
    value kept;
} argument_list;

static bool store_arguments(context *cx, const foreign_function *self, const value *args,
                            size_t count, argument_list *list) {
    const c_type *type = self->head.type;
    for (size_t i = 0; i < count; i++) {
        list->places[i] = list->next;
        if (i >= type->length) {
            list->types[i] = store_extra(cx, args[i], &list->kept, list->next++);
        } else if (store_argument(cx, type->parameters[i], args[i], &list->kept, list->next)) {
            list->types[i] = self->signature->cif.arg_types[i];
            list->next += cells_for(type->parameters[i]);
            note_pointer_type(self, i, args[i]);
        } else {
            list->types[i] = NULL;
        }
        if (list->types[i] == NULL) {
            c_explain(cx, "argument %zu", i + 1);
            return false;
        }
    }
    return true;
}

bool end_foreign_call(context *cx, const foreign_call *call) {
    const bool returned = foreign_call_end(cx, call);
    thread_of(cx)->foreign_errors = os_errors_read(thread_of(cx)->errors);
    return returned;
}

value foreign_word_result(context *cx, const c_type *type, uint64_t word) {
    const value result = c_word_value(cx, type, word);
    return LIKELY(result != FAILED) ? result : c_explain(cx, "result");
}

static bool call_through_libffi(context *cx, const foreign_function *self, size_t count,
                                const argument_list *list, frame_cell *result) {
    const c_code callee = (c_code)foreign_address(object_value(self));
    const int mishandled = self->signature->mishandled;
    ffi_cif *cif = &self->signature->cif;
    ffi_cif extended;
    if (self->head.type->variadic) {
        if (ffi_prep_cif_var(&extended, FFI_DEFAULT_ABI, cif->nargs, (unsigned)count, cif->rtype,
                             list->types) != FFI_OK) {
            return fail(cx, ERROR_FOREIGN, NIL, "libffi does not accept these arguments") != FAILED;
        }
        cif = &extended;
    }
    foreign_call call;
    foreign_call_begin(cx, &call, list->kept, self->event_loop);
    os_errors_write(thread_of(cx)->errors, thread_of(cx)->foreign_errors);
    if (LIKELY(mishandled == ABI_NO_ARGUMENT)) {
        ffi_call(cif, callee, result, list->places);
    } else {
        abi_call_around(cif, mishandled, callee, result, list->places);
    }
    return end_foreign_call(cx, &call);
}

/* libffi widens an integer result to an ffi_arg. */
static value load_result(context *cx, const c_type *type, const frame_cell *result) {
    const bool is_word =
        type->form == C_POINTER || (c_is_integral(type) && type->size <= sizeof(ffi_arg));
    return is_word ? foreign_word_result(cx, type, result->word) : c_load(cx, type, result);
}

static value invoke_foreign(context *cx, const native *callee, const value *args, size_t count) {
    const foreign_function *self = (const foreign_function *)callee;
    const c_type *type = self->head.type;
    if (foreign_code(cx, &self->head) == NULL) {
        return FAILED;
    }
    const size_t most = type->variadic ? C_MAX_PARAMETERS : type->length;
    if (UNLIKELY(count < type->length || count > most)) {
        return wrong_count(cx, type->length, type->variadic && count < most ? SIZE_MAX : most,
                           count);
    }
    frame_cell *result = ON_STACK(frame_cell, self->frame_cells + count - type->length);
    void **places = ON_STACK(void *, count + 1);
    ffi_type **types = ON_STACK(ffi_type *, count + 1);
    argument_list list = {result + cells_for(type->target), places, types, NIL};
    const bool returned = store_arguments(cx, self, args, count, &list) &&
                          call_through_libffi(cx, self, count, &list, result);
    release_one_call_callbacks(cx, list.kept);
    return returned ? load_result(cx, type->target, result) : FAILED;
}

/* Threads that race to do this store the same values. */
static bool prepare_signature(context *cx, foreign_function *self) {
    const c_type *type = self->head.type;
    signature *shape = signature_of(cx, type);
    if (shape == NULL) {
        return false;
    }
    size_t cells = cells_for(type->target);
    for (size_t i = 0; i < type->length; i++) {
        cells += cells_for(type->parameters[i]);
    }
    self->signature = shape;
    self->frame_cells = cells;
    return true;
}

/* Puts the declaration's name and place before the stored error. */
static void blame_declaration(context *cx, const c_declaration *declared) {
    if (!has_foreign_error(cx)) {
        return;
    }
    const condition *cause = as_condition(cx->condition);
    const char *subject = problem_in_words(
        cx, declared, declared->is_inline ? "is inline, and cannot be used" : "cannot be used");
    const char *message = subject != NULL ? string_to_c(cx, cause->message) : NULL;
    if (message != NULL) {
        fail(cx, ERROR_FOREIGN, cause->irritants, "%s: %s", subject, message);
    }
}

static void *find_declared_code(context *cx, foreign_function *self) {
    const c_declaration *declared = self->declaration;
    if (declared->problem != NULL) {
        refuse_declaration(cx, declared);
        return NULL;
    }
    void *found =
        prepare_signature(cx, self) ? c_symbol_find(cx, self->library, declared->meaning) : NULL;
    if (found != NULL && declared->kind == DECLARED_VARIABLE) {
        found = NULL;
        fail(cx, ERROR_FOREIGN, NIL, "it was not there when its name was defined");
    }
    if (found == NULL) {
        blame_declaration(cx, declared);
    }
    return found;
}

/* Looks up the function's address at its first use. Threads that race to do so agree on the address
 * that was stored first. */
static void *find_code(context *cx, const foreign_head *head) {
    foreign_function *self = (foreign_function *)head;
    void *found = self->declaration != NULL ? find_declared_code(cx, self)
                                            : c_symbol_find(cx, self->library, head->native.name);
    void *known = NULL;
    __atomic_compare_exchange_n(&self->head.code, &known, found, false, __ATOMIC_ACQ_REL,
                                __ATOMIC_ACQUIRE);
    return known != NULL ? known : found;
}

static foreign_function *allocate_function(context *cx, value library, value name,
                                           const c_type *type, bool event_loop) {
    foreign_function *self =
        name != FAILED && type != NULL
            ? allocate(cx, sizeof(foreign_function) + type->length * sizeof(c_type *))
            : NULL;
    if (self != NULL) {
        const native procedure = {header_for(KIND_NATIVE), name, invoke_foreign, .is_foreign = true,
                                  .is_light = true};
        *self = (foreign_function){.head = {procedure, type, NULL, find_code},
                                   .event_loop = event_loop,
                                   .library = library};
    }
    return self;
}

value make_foreign_function(context *cx, value library, value name, const c_type *type,
                            void *address, bool event_loop) {
    foreign_function *self = allocate_function(cx, library, name, type, event_loop);
    if (self == NULL || !prepare_signature(cx, self)) {
        return FAILED;
    }
    self->head.code = address;
    return object_value(self);
}

/* What is no function is never called, so any type will do for it. */
static const c_type *type_for_calls(context *cx, const c_declaration *declared) {
    if (declared->type != NULL && declared->type->form == C_FUNCTION) {
        return declared->type;
    }
    const c_type *nothing = c_scalar(cx, "void");
    return nothing != NULL ? c_function_of(cx, nothing, NULL, 0, true) : NULL;
}

value make_declared_function(context *cx, const c_declaration *declared, value libraries,
                             bool event_loop) {
    foreign_function *self =
        allocate_function(cx, libraries, declared->name, type_for_calls(cx, declared), event_loop);
    if (self != NULL) {
        self->declaration = declared;
    }
    return object_value(self);
}

uintptr_t foreign_address(value procedure) {
    return is_foreign_function(procedure)
               ? (uintptr_t)__atomic_load_n(&((const foreign_head *)object_of(procedure))->code,
                                            __ATOMIC_ACQUIRE)
               : 0;
}

SCOPED_PRIMITIVE(c_typed, "(c-typed type value)",
                 "An argument for the ... of a variadic function, to be passed as that type.") {
    return cons(cx, object_value(c_type_argument(cx, scope, args[0])), args[1]);
}

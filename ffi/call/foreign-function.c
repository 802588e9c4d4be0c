/* Calls C functions. invoke_foreign dispatches to one of four invoke_ functions, chosen from the C
 * function's type when the procedure was made. The chosen function converts the arguments onto the
 * C stack, and gathers in the list `kept` whatever the collector must not free during the call. */
#include "ffi/call/foreign-function.h"

#include "ffi/call/library.h"
#include "ffi/callback/make.h"
#include "ffi/callback/release.h"
#include "ffi/data/convert.h"
#include "ffi/os/abi.h"
#include "ffi/types/parse.h"
#include "ffi/types/signature.h"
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
        v = make_callback(cx, object_value(type), v, &options);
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

__attribute__((cold)) static value bad_argument(context *cx, size_t index, value kept) {
    release_one_call_callbacks(cx, kept);
    return c_explain(cx, "argument %zu", index + 1);
}

/* Takes the thread outside, and sets errno. It is always inlined, because the recorded call site
 * must lie in the function that has `call` as a local variable. */
__attribute__((always_inline)) static inline void
begin_call(context *cx, const foreign_function *self, foreign_call *call, value kept) {
    foreign_call_begin(cx, call, kept, self->event_loop);
    os_errors_write(thread_of(cx)->errors, thread_of(cx)->foreign_errors);
}

/* Makes the thread managed again, and saves errno. Returns false if a callback's failure was
 * waiting for the call to return. */
static inline bool end_call(context *cx, const foreign_call *call, value kept) {
    const bool returned = foreign_call_end(cx, call);
    thread_of(cx)->foreign_errors = os_errors_read(thread_of(cx)->errors);
    if (kept != NIL) {
        release_one_call_callbacks(cx, kept);
    }
    return returned;
}

static inline value word_result(context *cx, const c_type *type, uint64_t word) {
    const value result = type->form == C_VOID ? UNSPECIFIED : c_word_value(cx, type, word);
    return LIKELY(result != FAILED) ? result : c_explain(cx, "result");
}

static bool is_word(const c_type *type) {
    return type->form == C_POINTER || (c_is_integral(type) && type->size <= sizeof(uintptr_t));
}

/* Most of C's functions take and return only words, and those need no libffi. */
static bool takes_words(const c_type *type) {
    bool words = ABI_PASSES_WORDS && !type->variadic && type->length <= ABI_WORD_COUNT &&
                 (is_word(type->target) || type->target->form == C_VOID);
    for (size_t i = 0; words && i < type->length; i++) {
        words = is_word(type->parameters[i]);
    }
    return words;
}

IGNORES_FUNCTION_TYPES __attribute__((always_inline)) static inline value
call_with_words(context *cx, const foreign_head *head, const uintptr_t *words, value kept) {
    foreign_call call;
    begin_call(cx, (const foreign_function *)head, &call, kept);
    abi_word_function *callee =
        (abi_word_function *)(uintptr_t)__atomic_load_n(&head->code, __ATOMIC_RELAXED);
    const uintptr_t result = callee(words[0], words[1], words[2], words[3], words[4], words[5]);
    return end_call(cx, &call, kept) ? word_result(cx, head->type->target, result) : FAILED;
}

IGNORES_FUNCTION_TYPES static value invoke_with_words(context *cx, const foreign_head *head,
                                                      const value *args, size_t count) {
    const c_type *type = head->type;
    if (UNLIKELY(count != type->length)) {
        return wrong_count(cx, type->length, type->length, count);
    }
    uintptr_t words[ABI_WORD_COUNT] = {0};
    value kept = NIL;
    for (size_t i = 0; i < count; i++) {
        const c_type *parameter = type->parameters[i];
        uint64_t bits;
        void *address;
        if (parameter->form != C_POINTER && c_integer_bits(cx, parameter, args[i], &bits)) {
            words[i] = (uintptr_t)bits;
        } else if (parameter->form == C_POINTER &&
                   pointer_argument(cx, parameter, args[i], &kept, &address)) {
            words[i] = (uintptr_t)address;
        } else {
            return bad_argument(cx, i, kept);
        }
    }
    return call_with_words(cx, head, words, kept);
}

/* The fastest path, for a function of integers only. A fixnum from `least` to `greatest` fits every
 * parameter, so it needs no check against the type of the parameter that it is passed for. */
IGNORES_FUNCTION_TYPES static value invoke_with_integers(context *cx, const foreign_head *head,
                                                         const value *args, size_t count) {
    const foreign_function *self = (const foreign_function *)head;
    if (UNLIKELY(count != head->type->length)) {
        return invoke_with_words(cx, head, args, count);
    }
    uintptr_t words[ABI_WORD_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        const intptr_t number = fixnum_of(args[i]);
        if (UNLIKELY(!is_fixnum(args[i]) || number < self->least || number > self->greatest)) {
            return invoke_with_words(cx, head, args, count);
        }
        words[i] = (uintptr_t)number;
    }
    return call_with_words(cx, head, words, NIL);
}

static void choose_word_invoker(foreign_function *self) {
    self->head.invoke = invoke_with_integers;
    self->least = FIXNUM_MIN;
    self->greatest = FIXNUM_MAX;
    for (size_t i = 0; i < self->head.type->length; i++) {
        const c_type *parameter = self->head.type->parameters[i];
        if (parameter->form == C_POINTER) {
            self->head.invoke = invoke_with_words;
            return;
        }
        if (parameter->minimum > self->least) {
            self->least = (intptr_t)parameter->minimum;
        }
        if (parameter->maximum < (uint64_t)self->greatest) {
            self->greatest = (intptr_t)parameter->maximum;
        }
    }
}

/* Converts the fixed arguments into `frame`, after the cells for the result, and puts their
 * addresses in `places`. Returns the first unused cell, or NULL on failure. */
static frame_cell *store_fixed(context *cx, const c_type *type, const value *args, value *kept,
                               frame_cell *frame, void **places) {
    frame += cells_for(type->target);
    for (size_t i = 0; i < type->length; i++) {
        places[i] = frame;
        if (!store_argument(cx, type->parameters[i], args[i], kept, frame)) {
            bad_argument(cx, i, *kept);
            return NULL;
        }
        frame += cells_for(type->parameters[i]);
    }
    return frame;
}

static value call_through_libffi(context *cx, const foreign_function *self, ffi_cif *cif,
                                 value kept, frame_cell *result, void **places) {
    const c_code callee = (c_code)(uintptr_t)__atomic_load_n(&self->head.code, __ATOMIC_RELAXED);
    const int mishandled = self->signature->mishandled;
    foreign_call call;
    begin_call(cx, self, &call, kept);
    if (LIKELY(mishandled == ABI_NO_ARGUMENT)) {
        ffi_call(cif, callee, result, places);
    } else {
        abi_call_around(cif, mishandled, callee, result, places);
    }
    if (!end_call(cx, &call, kept)) {
        return FAILED;
    }
    const c_type *type = self->head.type->target;
    return is_word(type) ? word_result(cx, type, result->word) : c_load(cx, type, result);
}

static value invoke_fixed(context *cx, const foreign_head *head, const value *args, size_t count) {
    const foreign_function *self = (const foreign_function *)head;
    if (UNLIKELY(count != head->type->length)) {
        return wrong_count(cx, head->type->length, head->type->length, count);
    }
    frame_cell *frame = ON_STACK(frame_cell, self->frame_cells);
    void **places = ON_STACK(void *, count + 1);
    value kept = NIL;
    if (store_fixed(cx, head->type, args, &kept, frame, places) == NULL) {
        return FAILED;
    }
    return call_through_libffi(cx, self, &self->signature->cif, kept, frame, places);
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

static value invoke_variadic(context *cx, const foreign_head *head, const value *args,
                             size_t count) {
    const foreign_function *self = (const foreign_function *)head;
    const ffi_cif *fixed = &self->signature->cif;
    if (count < fixed->nargs || count > C_MAX_PARAMETERS) {
        return wrong_count(cx, fixed->nargs, count < fixed->nargs ? SIZE_MAX : C_MAX_PARAMETERS,
                           count);
    }
    frame_cell *frame = ON_STACK(frame_cell, self->frame_cells + count - fixed->nargs);
    void **places = ON_STACK(void *, count + 1);
    ffi_type **types = ON_STACK(ffi_type *, count + 1);
    value kept = NIL;
    frame_cell *next = store_fixed(cx, head->type, args, &kept, frame, places);
    if (next == NULL) {
        return FAILED;
    }
    memcpy((void *)types, (const void *)fixed->arg_types, fixed->nargs * sizeof(ffi_type *));
    for (size_t i = fixed->nargs; i < count; i++) {
        places[i] = next;
        types[i] = store_extra(cx, args[i], &kept, next++);
        if (types[i] == NULL) {
            return bad_argument(cx, i, kept);
        }
    }
    ffi_cif cif;
    if (ffi_prep_cif_var(&cif, FFI_DEFAULT_ABI, fixed->nargs, (unsigned)count, fixed->rtype,
                         types) != FFI_OK) {
        release_one_call_callbacks(cx, kept);
        return fail(cx, ERROR_FOREIGN, NIL, "libffi does not accept these arguments");
    }
    return call_through_libffi(cx, self, &cif, kept, frame, places);
}

/* Looks up the function's address at its first use. Threads that race to do so agree on the address
 * that was stored first. */
static void *find_code(context *cx, const foreign_head *head) {
    void *found = c_symbol_find(cx, ((const foreign_function *)head)->library, head->native.name);
    void *known = NULL;
    __atomic_compare_exchange_n(&((foreign_head *)head)->code, &known, found, false,
                                __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return known != NULL ? known : found;
}

static value invoke_foreign(context *cx, const native *self, const value *args, size_t count) {
    const foreign_head *function = (const foreign_head *)self;
    return foreign_code(cx, function) != NULL ? function->invoke(cx, function, args, count)
                                              : FAILED;
}

value make_foreign_function(context *cx, value library, value name, const c_type *type,
                            void *address, bool event_loop) {
    signature *shape = name != FAILED ? signature_of(cx, type) : NULL;
    foreign_function *self = shape != NULL ? allocate(cx, sizeof(foreign_function)) : NULL;
    if (self == NULL) {
        return FAILED;
    }
    const native procedure = {header_for(KIND_NATIVE), name, invoke_foreign, .is_foreign = true,
                              .is_light = true};
    *self = (foreign_function){.head = {procedure, type, address, find_code, invoke_fixed},
                               .signature = shape,
                               .frame_cells = cells_for(type->target),
                               .event_loop = event_loop,
                               .library = library};
    if (type->variadic) {
        self->head.invoke = invoke_variadic;
    } else if (takes_words(type)) {
        choose_word_invoker(self);
    }
    for (size_t i = 0; i < type->length; i++) {
        self->frame_cells += cells_for(type->parameters[i]);
    }
    return object_value(self);
}

uintptr_t foreign_address(value procedure) {
    return is_foreign_function(procedure)
               ? (uintptr_t)((const foreign_head *)object_of(procedure))->code
               : 0;
}

LIGHT_PRIMITIVE(c_typed, "(c-typed type value)",
                "An argument for the ... of a variadic function, to be passed as that type.") {
    return cons(cx, object_value(c_type_argument(cx, args[0])), args[1]);
}

LIGHT_PRIMITIVE(c_errno, "(c-errno)", "errno, as this thread's latest foreign call left it.") {
    return make_fixnum(thread_of(cx)->foreign_errors.number);
}

LIGHT_PRIMITIVE(c_errno_set, "(c-errno-set! number)",
                "Sets errno for this thread's next foreign call.") {
    const c_type *type = c_scalar(cx, "int");
    return type != NULL && c_store(cx, type, args[0], &thread_of(cx)->foreign_errors.number,
                                   KEPT_BY_NOTHING)
               ? UNSPECIFIED
               : FAILED;
}

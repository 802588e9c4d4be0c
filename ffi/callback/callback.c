/* The callback engine: what runs between C's call of a function pointer and a Scheme procedure. A
 * call that succeeds takes no lock, calls no malloc, and writes nothing that threads share. */
#include "ffi/callback/callback.h"

#include "ffi/callback/break.h"
#include "ffi/callback/incoming-call.h"
#include "ffi/callback/queue.h"
#include "ffi/callback/trampoline.h"
#include "ffi/status/status.h"
#include "ffi/types/parse.h"
#include "runtime/trace/report.h"
#include "runtime/value/cell.h"
#include "runtime/value/pair.h"
#include "runtime/value/string.h"
#include "runtime/value/table.h"
#include "runtime/vm/boundary/host-to-scheme-inline.h"
#include "runtime/vm/deadline/cleanup-allowance.h"
#include "runtime/vm/deadline/deadline.h"
#include "runtime/vm/run/run-procedure-inline.h"

typedef struct {
    callback_head head;
    value target;           /* a procedure, or the cell of one */
    const value *procedure; /* `target`, or that cell's contents */
    callback_lifetime lifetime;
    bool converts_floats;
    bool plain;            /* it may be called any number of times, for any time */
    uintptr_t small_words; /* a word below this is its own value, for every parameter */
    int64_t time_limit;
    const fallback *fallback; /* the slot's copy may change while a released callback still runs */
    value fallback_procedure;
    value declared_fallback; /* these two are as its options had them */
    size_t queue_length;
    const callback_failure *last_failure;
    callback_slot *slot;
    call_queue *queue; /* or NULL */
} callback;

/* ---- Running ---- */

static bool start_clock(context *cx, const callback *self) {
    if (LIKELY(self->time_limit == 0)) {
        return true;
    }
    const int64_t now = foster_clock();
    return set_deadline(cx, self->time_limit < FOSTER_NEVER - now ? now + self->time_limit
                                                                  : FOSTER_NEVER);
}

static value procedure_of(context *cx, const callback *self) {
    const value procedure = callback_procedure(object_value(self));
    return procedure != ABSENT
               ? procedure
               : fail(cx, ERROR_UNBOUND, LIST(cx, as_cell(self->target)->name), "unbound variable");
}

static inline bool finish(context *cx, const c_type *type, value v, void *result) {
    if (UNLIKELY(v == FAILED)) {
        return false;
    }
    if (UNLIKELY(!store_result(cx, type->target, v, result))) {
        c_explain(cx, "result of callback %s", type->spelling);
        return false;
    }
    return true;
}

__attribute__((always_inline)) static inline bool attempt(context *cx, const callback *self,
                                                          void *result, void *const *arguments) {
    const c_type *type = self->head.type;
    value *args = ON_STACK(value, type->length + 1);
    if (self->converts_floats) {
        need_floating(entry_of(cx));
    }
    for (size_t i = 0; i < type->length; i++) {
        args[i] = c_load(cx, type->parameters[i], arguments[i]);
        if (UNLIKELY(args[i] == FAILED)) {
            c_explain(cx, "argument %zu of callback %s", i + 1, type->spelling);
            return false;
        }
    }
    const value procedure = procedure_of(cx, self);
    return procedure != FAILED && start_clock(cx, self) &&
           finish(cx, type, run_procedure(cx, procedure, args, type->length), result);
}

/* What must stay alive while the fallback procedure runs. */
typedef struct {
    object_header header;
    callback_failure shown;
    failure cause;
    const callback *callback;
} incident;

#define PLAIN_FAILURE(status, number, text) [status] = {status, text, FALSE_VALUE},
static const callback_failure plain_failures[] = {FOSTER_STATUSES(PLAIN_FAILURE)};

/* NULL if the heap is full. */
static const incident *record_failure(context *cx, callback *self, const failure *cause) {
    const char *message = describe_failure(cx, cause);
    value raised = cause->raised;
    if (cause->status == FOSTER_EXITED || cause->status == FOSTER_ESCAPED) {
        const value text = string_from_c(cx, message);
        raised = text != FAILED ? make_condition(cx, ERROR_FOREIGN, text, NIL) : FAILED;
    }
    incident *record = raised != FAILED ? allocate(cx, sizeof(incident)) : NULL;
    if (record != NULL) {
        *record =
            (incident){header_for(KIND_INTERNAL), {cause->status, message, raised}, *cause, self};
    }
    __atomic_store_n(&self->last_failure,
                     record != NULL ? &record->shown : &plain_failures[cause->status],
                     __ATOMIC_RELEASE);
    return record;
}

static bool attempt_fallback(context *cx, activation *base, const incident *record, void *result) {
    const callback *self = record->callback;
    const c_type *type = self->head.type;
    value rest = cons(cx, record->shown.condition, callback_arguments(cx, base));
    if (rest == FAILED) {
        return false;
    }
    value *args = ON_STACK(value, type->length + 1);
    for (size_t i = 0; i <= type->length; i++, rest = cdr(rest)) {
        args[i] = car(rest);
    }
    activation_keep(base, object_value(record));
    /* The deadline may be a caller's, whose alarm has rung already. */
    return set_deadline(cx, FOSTER_NEVER) && start_clock(cx, self) &&
           finish(cx, type, run_procedure(cx, self->fallback_procedure, args, type->length + 1),
                  result);
}

/* Not inlined, so that the status is that of the thread on which the call ended. */
__attribute__((noinline)) static bool succeed(void) {
    status_succeed();
    return false;
}

/* Whether the call has a result after all, from whoever held it. */
static bool is_rescued(context *cx, activation *base, const callback *self, void *result,
                       void *const *arguments) {
    value given;
    for (verdict next; (next = judge_failed_callback(cx, base, &given)) != VERDICT_FALL_BACK;) {
        if (next == VERDICT_RETRY ? attempt(cx, self, result, arguments)
                                  : finish(cx, self->head.type, given, result)) {
            return true;
        }
    }
    return false;
}

/* Gives C a result after a failure, and sets the status. Returns whether to report it. */
__attribute__((cold, noinline)) static bool recover(context *cx, activation *base, callback *self,
                                                    const ffi_cif *cif, void *result,
                                                    void *const *arguments) {
    if (is_rescued(cx, base, self, result, arguments)) {
        return succeed();
    }
    const failure cause = entry_failure(cx);
    const incident *record = record_failure(cx, self, &cause);
    bool report = cause.report;
    bool recovered = false;
    if (record != NULL && self->fallback_procedure != FALSE_VALUE) {
        recovered = attempt_fallback(cx, base, record, result);
        report |= !recovered && entry_failure(cx).report;
    }
    if (!recovered) {
        give_fallback(self->fallback, cif, result);
    }
    status_fail_entry(cx, &cause);
    return report;
}

__attribute__((cold)) static bool turn_away(const callback_slot *slot, foster_status status,
                                            void *result) {
    give_fallback(__atomic_load_n(&slot->fallback, __ATOMIC_ACQUIRE), &slot->signature->cif,
                  result);
    status_fail_plainly(status);
    return true;
}

/* The slot's callback, kept alive by the entry; or NULL. No collection can come between the load
 * and the keep, so a racing release is harmless. */
static inline callback *take_callback(const context *cx, activation *base,
                                      const callback_slot *slot) {
    callback *self = __atomic_load_n(&slot->callback, __ATOMIC_ACQUIRE);
    if (UNLIKELY(self == NULL ||
                 __atomic_load_n(&slot->generation, __ATOMIC_RELAXED) != cx->world->generation)) {
        return NULL;
    }
    activation_keep(base, tag_pointer(self, TAG_OBJECT));
    return self;
}

/* Whether an earlier callback has found that the foreign call above is out of time. */
static inline bool follows_abort(const activation *base) {
    return parent_of(base) != NULL && parent_of(base)->state.failure.pending.kind == TRANSFER_ABORT;
}

/* C may call back millions of times more, as qsort does, so these get no condition or trace. */
static bool cut_short(const activation *base, callback *self, const c_call *call) {
    const foster_status status =
        base->state.deadline.interrupted ? FOSTER_INTERRUPTED : FOSTER_TIMED_OUT;
    const callback_failure *known = __atomic_load_n(&self->last_failure, __ATOMIC_ACQUIRE);
    if (known == NULL || known->status != status) {
        __atomic_store_n(&self->last_failure, &plain_failures[status], __ATOMIC_RELEASE);
    }
    give_fallback(self->fallback, &call->slot->signature->cif, call->result);
    status_fail_plainly(status);
    return false;
}

/* Either of these returns whether there is a failure to report. Neither is inlined, so that their
 * locals are roots. `failed` says that the call was made already. */
__attribute__((noinline)) static bool run(context *cx, activation *base, c_call *call,
                                          bool failed) {
    const ffi_cif *cif = &call->slot->signature->cif;
    void *places[DIRECT_WORDS];
    for (size_t i = 0; i < DIRECT_WORDS; i++) {
        places[i] = &call->words[i];
    }
    void *const *arguments = call->arguments != NULL ? call->arguments : places;
    callback *self =
        failed ? object_of(base->run.origin.kept) : take_callback(cx, base, call->slot);
    if (UNLIKELY(self == NULL || (self->lifetime == CALLBACK_FOR_ONE_USE &&
                                  !callback_release(cx, object_value(self))))) {
        return turn_away(call->slot, FOSTER_STALE, call->result);
    }
    if (UNLIKELY(!failed && follows_abort(base)) &&
        (self->fallback_procedure == FALSE_VALUE || is_used_up(parent_of(base)))) {
        return cut_short(base, self, call);
    }
    if (UNLIKELY(failed || !attempt(cx, self, call->result, arguments))) {
        return recover(cx, base, self, cif, call->result, arguments);
    }
    return succeed();
}

/* The commonest case, with no step that it can do without. */
__attribute__((noinline)) static bool run_words(context *cx, activation *base, c_call *call) {
    const callback *self = take_callback(cx, base, call->slot);
    const value procedure =
        LIKELY(self != NULL && self->plain) ? slot_get(self->procedure) : ABSENT;
    if (UNLIKELY(!is_closure(procedure) || follows_abort(base))) {
        return run(cx, base, call, false);
    }
    const c_type *type = self->head.type;
    value args[DIRECT_WORDS];
    for (size_t i = 0; i < type->length; i++) {
        const uintptr_t word = call->words[i];
        if (LIKELY(word < self->small_words)) {
            args[i] = make_fixnum((intptr_t)word);
        } else if ((args[i] = c_word_value(cx, type->parameters[i], word)) == FAILED) {
            return run(cx, base, call, false);
        }
    }
    if (UNLIKELY(!finish(cx, type, run_procedure_inline(cx, base, procedure, args, type->length),
                         call->result))) {
        return run(cx, base, call, true);
    }
    return succeed();
}

/* The hook may move this fiber too. */
__attribute__((cold, noinline)) static void report_failure(sys_errors host_errors) {
    status_report();
    sys_errors_write(host_errors);
}

__attribute__((always_inline)) static inline void serve(c_call *call, bool in_words) {
    const sys_errors host_errors = sys_errors_read();
    vm_entry *entry = NULL;
    const foster_status status = host_enter_inline(&entry, call, ENTRY_CALLBACK);
    if (UNLIKELY(status != FOSTER_OK)) {
        turn_away(call->slot, status, call->result);
        report_failure(host_errors);
        return;
    }
    entry->base.run.origin.c_caller = call;
    const bool report = in_words ? run_words(&entry->cx, &entry->base, call)
                                 : run(&entry->cx, &entry->base, call, false);
    const vm_thread *thread = host_leave_inline(entry);
    if (UNLIKELY(report)) {
        report_failure(host_errors);
    } else {
        os_errors_write(thread->errors, host_errors);
    }
}

static void handle_call(ffi_cif *cif, void *result, void **arguments, void *slot) {
    (void)cif;
    serve(&(c_call){slot, result, arguments, {0}}, false);
}

static uintptr_t handle_words(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e,
                              void *slot) {
    ffi_arg result = 0;
    serve(&(c_call){slot, &result, NULL, {a, b, c, d, e}}, true);
    return (uintptr_t)result;
}

static const slot_handler handler = {handle_call, handle_words};

/* ---- Making and releasing ---- */

/* ROOT_CALLBACKS has each live callback under this key. No two closures are within four bytes. */
static value key_for(uintptr_t address) {
    return make_fixnum((intptr_t)(address >> 2));
}

static bool is_short_lived(const callback *self) {
    return self->lifetime != CALLBACK_UNTIL_RELEASED;
}

/* By the time that a queued call runs, its caller has gone on. */
static bool check_queue(context *cx, const c_type *type, const callback_options *options) {
    bool takes_text = false;
    for (size_t i = 0; i < type->length; i++) {
        takes_text = takes_text || c_is_text(type->parameters[i]);
    }
    if (type->target->form != C_VOID || takes_text) {
        fail(cx, ERROR_FOREIGN, NIL,
             "a queued callback must return void and take no const char *, unlike %s",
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
    if (type->variadic) {
        fail(cx, ERROR_FOREIGN, NIL, "a callback cannot be variadic, as %s is", type->spelling);
    } else if (!is_procedure(target) && !is_kind(target, KIND_CELL)) {
        wrong_type(cx, "a procedure", target);
    } else if (options->fallback_procedure != FALSE_VALUE &&
               !is_procedure(options->fallback_procedure)) {
        wrong_type(cx, "a fallback procedure", options->fallback_procedure);
    } else {
        return options->queue_length == 0 || check_queue(cx, type, options);
    }
    return false;
}

static bool may_hold_floats(const c_type *type) {
    return !c_is_integral(type) && type->form != C_POINTER && type->form != C_VOID;
}

static bool may_convert_floats(const c_type *function) {
    bool found = may_hold_floats(function->target);
    for (size_t i = 0; i < function->length; i++) {
        found = found || may_hold_floats(function->parameters[i]);
    }
    return found;
}

static uintptr_t count_small_words(const c_type *function) {
    uint64_t greatest = FIXNUM_MAX;
    for (size_t i = 0; i < function->length; i++) {
        const c_type *parameter = function->parameters[i];
        if (!c_is_integral(parameter) || parameter->form == C_BOOL) {
            return 0;
        }
        greatest = parameter->maximum < greatest ? parameter->maximum : greatest;
    }
    return (uintptr_t)greatest + 1;
}

static value install(context *cx, callback *self, signature *shape, size_t queue_length) {
    const value live = root_table(cx, ROOT_CALLBACKS);
    self->slot = live != FAILED
                     ? slot_take(cx, shape, is_short_lived(self), self->fallback, &handler)
                     : NULL;
    if (self->slot == NULL) {
        return FAILED;
    }
    self->queue = queue_length > 0 ? make_queue(cx, self->slot, queue_length) : NULL;
    self->head.code = self->queue != NULL ? queue_code(self->queue) : self->slot->code;
    if ((queue_length > 0 && self->queue == NULL) ||
        !table_set(cx, live, key_for((uintptr_t)self->head.code), object_value(self))) {
        if (self->queue != NULL) {
            queue_close(self->queue);
        }
        slot_release(cx, self->slot);
        return FAILED;
    }
    __atomic_store_n(&self->slot->callback, self, __ATOMIC_RELEASE);
    return object_value(self);
}

value make_idle_callback(context *cx, value type) {
    const c_type *function = type != FAILED ? c_function_type_argument(cx, type) : NULL;
    callback *self = function != NULL ? allocate(cx, sizeof(callback)) : NULL;
    if (self != NULL) {
        self->head =
            (callback_head){header_for(KIND_CALLBACK), function->text, function, .released = true};
    }
    return object_value(self);
}

value start_callback(context *cx, value idle, value target, const callback_options *options) {
    callback *self = object_of(idle);
    const c_type *function = self->head.type;
    signature *shape =
        check_parts(cx, function, target, options) ? signature_of(cx, function) : NULL;
    if (shape == NULL) {
        return FAILED;
    }
    *self = (callback){
        .head = {.header = header_for(KIND_CALLBACK), .name = function->text, .type = function},
        .target = target,
        .procedure = is_kind(target, KIND_CELL) ? &as_cell(target)->contents : &self->target,
        .lifetime = options->lifetime,
        .converts_floats = may_convert_floats(function),
        .plain = options->lifetime != CALLBACK_FOR_ONE_USE && options->time_limit == 0,
        .small_words = count_small_words(function),
        .time_limit = options->time_limit,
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

value make_callback(context *cx, value type, value target, const callback_options *options) {
    const value idle = target != FAILED ? make_idle_callback(cx, type) : FAILED;
    return idle != FAILED ? start_callback(cx, idle, target, options) : FAILED;
}

value callback_recipe(value object, callback_options *options) {
    const callback *self = object_of(object);
    *options = CALLBACK_DEFAULTS;
    options->lifetime = self->lifetime;
    options->time_limit = self->time_limit;
    options->fallback = self->declared_fallback;
    options->fallback_procedure = self->fallback_procedure;
    options->queue_length = self->queue_length;
    return self->target;
}

c_code callback_code(value object) {
    return (c_code)(uintptr_t)((const callback *)object_of(object))->head.code;
}

value callback_procedure(value object) {
    const value target = ((const callback *)object_of(object))->target;
    return is_kind(target, KIND_CELL) ? cell_value(target) : target;
}

value callback_at(const context *cx, c_code function) {
    const value live = root_get(cx, ROOT_CALLBACKS);
    return live != FALSE_VALUE ? table_get(live, key_for((uintptr_t)function)) : ABSENT;
}

bool callback_release(context *cx, value object) {
    callback *self = object_of(object);
    if (__atomic_exchange_n(&self->head.released, true, __ATOMIC_RELAXED)) {
        return false;
    }
    if (self->queue != NULL) {
        queue_close(self->queue);
    }
    /* The slot lets go first, so that it never leads to a callback that is no longer a root. */
    __atomic_store_n(&self->slot->callback, NULL, __ATOMIC_RELEASE);
    table_remove(cx, root_get(cx, ROOT_CALLBACKS), key_for((uintptr_t)self->head.code));
    slot_release(cx, self->slot);
    return true;
}

uint64_t callback_dropped(value object) {
    const callback *self = object_of(object);
    return self->queue != NULL ? queue_dropped(self->queue) : 0;
}

void callback_call_ended(context *cx, value object) {
    if (((const callback *)object_of(object))->lifetime == CALLBACK_FOR_ONE_CALL) {
        callback_release(cx, object);
    }
}

const callback_failure *callback_last_failure(value object, bool clear) {
    callback *self = object_of(object);
    return clear ? __atomic_exchange_n(&self->last_failure, NULL, __ATOMIC_ACQ_REL)
                 : __atomic_load_n(&self->last_failure, __ATOMIC_ACQUIRE);
}

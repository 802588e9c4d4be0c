/* Records a callback's failure, and finds a result for C all the same. */
#include "ffi/callback/recover.h"

#include "ffi/callback/apply.h"
#include "ffi/callback/break.h"
#include "ffi/callback/fallback.h"
#include "ffi/status/status.h"
#include "runtime/trace/report.h"
#include "runtime/value/string.h"
#include "runtime/vm/run/activation-lifetime.h"
#include "runtime/vm/sandbox/enter.h"

/* A failure, with all that must stay alive while the fallback procedure runs. */
typedef struct {
    object_header header;
    callback_failure shown;
    failure cause;
    const c_callback *callback;
} failed_call;

#define PLAIN_FAILURE(status, number, text) [status] = {status, text, FALSE_VALUE},
static const callback_failure plain_failures[] = {FOSTER_STATUSES(PLAIN_FAILURE)};

/* Sets the callback's `last_failure`. Returns NULL if the heap is too full for a record. */
static const failed_call *record_failure(context *cx, c_callback *self, const failure *cause) {
    const char *message = describe_failure(cx, cause);
    value raised = cause->raised;
    if (cause->status == FOSTER_EXITED || cause->status == FOSTER_ESCAPED) {
        const value text = string_from_c(cx, message);
        raised = text != FAILED ? make_condition(cx, ERROR_FOREIGN, text, NIL) : FAILED;
    }
    failed_call *record = raised != FAILED ? allocate(cx, sizeof(failed_call)) : NULL;
    if (record != NULL) {
        *record = (failed_call){
            header_for(KIND_INTERNAL), {cause->status, message, raised}, *cause, self};
    }
    callback_swap_failure(self, record != NULL ? &record->shown : &plain_failures[cause->status]);
    return record;
}

static bool apply_fallback_procedure(context *cx, const failed_call *record, void *result) {
    const c_callback *self = record->callback;
    const c_type *type = self->head.type;
    value rest = cons(cx, record->shown.condition, callback_arguments(cx, callback_activation(cx)));
    if (rest == FAILED) {
        return false;
    }
    const size_t count = 1 + argument_count(type);
    value *args = ON_STACK(value, count);
    for (size_t i = 0; i < count; i++, rest = cdr(rest)) {
        args[i] = car(rest);
    }
    activation_keep(callback_activation(cx), object_value(record));
    /* set_deadline with FOSTER_NEVER leaves the deadline as it is, but sets the thread's alarm
     * again. That is needed because the activation may have inherited a caller's deadline, whose
     * alarm has already fired. */
    return set_deadline(cx, FOSTER_NEVER) && start_time_limit(cx, self) &&
           return_to_c(cx, type, run_procedure(cx, self->fallback_procedure, args, count), result);
}

/* Whether a break ended with a result for C: a value from the debugger, or a retry that worked. */
static bool recover_by_break(context *cx, c_callback *self, const incoming_call *call) {
    value given;
    for (verdict next; (next = verdict_on_failure(cx, &given)) != VERDICT_FALL_BACK;) {
        if (next == VERDICT_RETRY ? apply_callback(cx, self, call)
                                  : return_to_c(cx, self->head.type, given, call->result)) {
            return true;
        }
    }
    return false;
}

/* Not inlined, so that its locals lie in the span that the collector scans. */
__attribute__((noinline)) bool recover_from_failure(context *cx, const incoming_call *call) {
    c_callback *self = object_of(callback_activation(cx)->run.origin.kept);
    if (recover_by_break(cx, self, call)) {
        status_succeed();
        return false;
    }
    const failure cause = entry_failure(cx);
    /* The record and the fallback procedure are the host's, and must not lack for memory. */
    sandbox *const box = step_out_of_sandbox(cx);
    if (box != NULL) {
        start_dynamic_state(callback_activation(cx));
    }
    const failed_call *record = record_failure(cx, self, &cause);
    bool report = cause.report;
    bool recovered = false;
    if (record != NULL && self->fallback_procedure != FALSE_VALUE) {
        recovered = apply_fallback_procedure(cx, record, call->result);
        report |= !recovered && entry_failure(cx).report;
    }
    if (!recovered) {
        give_fallback(self->fallback, &call->trampoline->signature->cif, call->result);
    }
    callback_activation(cx)->sandbox = box;
    status_fail_entry(cx, &cause);
    return report;
}

void refuse_call(const incoming_call *call, foster_status status) {
    give_fallback(__atomic_load_n(&call->trampoline->fallback, __ATOMIC_ACQUIRE),
                  &call->trampoline->signature->cif, call->result);
    status_fail_plainly(status);
}

void skip_call_after_abort(const context *cx, c_callback *self, const incoming_call *call) {
    const foster_status status =
        callback_activation(cx)->state.deadline.interrupted ? FOSTER_INTERRUPTED : FOSTER_TIMED_OUT;
    const callback_failure *known = __atomic_load_n(&self->last_failure, __ATOMIC_ACQUIRE);
    if (known == NULL || known->status != status) {
        callback_swap_failure(self, &plain_failures[status]);
    }
    give_fallback(self->fallback, &call->trampoline->signature->cif, call->result);
    status_fail_plainly(status);
}

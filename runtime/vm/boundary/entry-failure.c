/* Decides where an entry's failure goes: to its C caller, to Scheme code further out, or to the
 * host's failure hook. */
#include "runtime/vm/boundary/entry-failure.h"

#include "runtime/vm/inspect/backtrace.h"
#include "runtime/vm/run/enclosing-call.h"
#include "runtime/vm/run/raise.h"

transfer stored_transfer(context *cx) {
    if (cx->condition == TRANSFERRING) {
        if (entry_of(cx)->transfer.kind == TRANSFER_ABORT) {
            /* Withdraw the alarm. The code that describes the failure polls, and would otherwise be
             * aborted too. */
            withdraw_request(thread_of(cx), REQUEST_ALARM);
        }
        return entry_of(cx)->transfer;
    }
    place_condition(cx, cx->condition, FALSE_VALUE);
    return (transfer){.kind = TRANSFER_RAISE, .raised = cx->condition, .trace = FALSE_VALUE};
}

static foster_status status_of(const transfer *what) {
    if (what->kind == TRANSFER_EXIT) {
        return FOSTER_EXITED;
    }
    return what->raised == ABSENT ? FOSTER_ESCAPED : status_of_raised(what->raised);
}

failure failure_by(const transfer *what) {
    return (failure){status_of(what), what->raised == ABSENT ? FALSE_VALUE : what->raised,
                     what->trace, !what->reported};
}

/* Stores a transfer in `caller`, where it will continue when that activation's foreign call
 * returns. If several callbacks fail under one call, the first failure is kept, unless a later
 * failure is an exit or an abort of higher severity. */
static void set_pending(activation *caller, transfer what) {
    const transfer_kind earlier = caller->state.failure.pending.kind;
    if (earlier == TRANSFER_NONE || (what.kind >= TRANSFER_EXIT && what.kind > earlier)) {
        modify(caller)->failure.pending = what;
    }
}

failure entry_failure(context *cx) {
    activation *self = current_activation(cx);
    need_floating(current_activation(cx));
    transfer what = passed_outward(self, stored_transfer(cx));
    if (is_mutable(what.raised, KIND_CONDITION)) {
        what.trace = trace_of(cx, what.raised);
    }
    unwind_host_frames(cx, self);
    activation *caller = confirm_parent(thread_of(cx), self);
    const bool goes_on = caller != NULL && is_in_foreign_call(caller) &&
                         (self->run.origin.kind == ENTRY_CALLBACK || !is_raise(&what));
    const bool unhandled = !goes_on || what.kind == TRANSFER_UNCAUGHT ||
                           (what.kind == TRANSFER_RAISE && caller->state.dynamic.handlers == NIL);
    failure outcome = failure_by(&what);
    outcome.report = outcome.report && unhandled;
    if (goes_on) {
        what.reported = what.reported || unhandled;
        set_pending(caller, what);
    }
    return outcome;
}

/* Decides which failures stop in the debugger, and calls the break handler for those. */
#include "ffi/callback/break.h"

#include "ffi/callback/failure-log.h"
#include "ffi/callback/fallback.h"
#include "ffi/callback/incoming-call.h"
#include "runtime/trace/report.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/symbol.h"
#include "runtime/vm/boundary/runtime-to-scheme.h"
#include "runtime/vm/deadline/deadline.h"

static value break_handler(const context *cx) {
    return root_get(cx, ROOT_BREAK_HANDLER);
}

void forget_break_handler(world *inherited) {
    inherited->roots[ROOT_BREAK_HANDLER] = FALSE_VALUE;
}

/* Calls the procedure, and moves the deadlines of the current activation and its ancestors later by
 * the time that it took. An interrupt still ends the call. */
static value call_with_deadlines_paused(context *cx, value procedure, value argument) {
    activation *self = current_activation(cx);
    const int64_t deadline = self->state.deadline.time;
    const int64_t start = foster_clock();
    postpone_deadline(self, FOSTER_NEVER);
    const value result = call_procedure(cx, procedure, &argument, 1);
    modify(self)->deadline.time =
        self->state.deadline.interrupted ? self->state.deadline.time : deadline;
    const int64_t spent = foster_clock() - start;
    for (activation *each = self; each != NULL; each = parent_of(each)) {
        postpone_deadline(each, spent);
    }
    foster_thread_request(cx->thread, REQUEST_ALARM); /* the next poll sets the timer again */
    return result;
}

/* Whether the transfer ends the callback in `owner` by mistake. That is so if the transfer is the
 * callback's own timeout, or a raise that no handler is left to catch. An exit, an escape and an
 * interrupt are deliberate. */
static bool is_unhandled_error(const activation *owner, const transfer *what) {
    if (what->kind == TRANSFER_ABORT) {
        return !owner->state.deadline.interrupted && what->depth == owner->state.nesting.depth &&
               status_of_raised(what->raised) == FOSTER_TIMED_OUT;
    }
    return what->kind == TRANSFER_UNCAUGHT ||
           (what->kind == TRANSFER_RAISE &&
            (parent_of(owner) == NULL || parent_of(owner)->state.dynamic.handlers == NIL));
}

/* Logs the failure. If it is an unhandled error and there is a break handler, calls the handler.
 * Returns the handler's answer, (retry) or (return . value); or else #t, which means that the call
 * fails as usual. The failure that the context has stored is preserved. */
static value log_and_break(context *cx, const activation *owner, const transfer *what) {
    const value stored = cx->condition;
    const transfer under_way = entry_of(cx)->transfer;
    const value record = log_failure(cx, owner, what);
    const value handler =
        record != FAILED && is_unhandled_error(owner, what) ? break_handler(cx) : FALSE_VALUE;
    const value answer =
        is_true(handler) ? call_with_deadlines_paused(cx, handler, record) : FAILED;
    cx->condition = stored;
    entry_of(cx)->transfer = under_way;
    return is_pair(answer) ? answer : TRUE_VALUE;
}

static bool has_verdict(const transfer *what) {
    return what->verdict != NULL;
}

void break_at_failure(context *cx, transfer *what) {
    if (!is_true(break_handler(cx)) || has_verdict(what) || what->kind == TRANSFER_RAISE) {
        return;
    }
    const activation *owner = current_activation(cx);
    while (parent_of(owner) != NULL && !is_in_foreign_call(parent_of(owner))) {
        owner = parent_of(owner);
    }
    if (callback_of(owner) != ABSENT && is_unhandled_error(owner, what)) {
        what->verdict = log_and_break(cx, owner, what);
    }
}

verdict verdict_on_failure(context *cx, value *result) {
    activation *owner = callback_activation(cx);
    const transfer what = stored_transfer(cx);
    if (what.raised == ABSENT) {
        return VERDICT_FALL_BACK; /* an escape with no raise is not logged */
    }
    const value answer = has_verdict(&what) ? what.verdict : log_and_break(cx, owner, &what);
    entry_of(cx)->transfer.verdict = NULL; /* an enclosing callback needs its own verdict */
    if (!is_pair(answer) || owner->state.deadline.interrupted) {
        return VERDICT_FALL_BACK;
    }
    restart_deadline(owner);
    *result = cdr(answer);
    return is_symbol_named(car(answer), "retry") ? VERDICT_RETRY : VERDICT_RETURN;
}

/* ---- For (foster private break) ---- */

PRIMITIVE(replace_break_handler, "(%replace-break-handler! old new)",
          "If the break handler is old, makes it new and returns #t. Either may be #f, for none.") {
    return make_boolean(slot_replace(&cx->world->roots[ROOT_BREAK_HANDLER], args[0], args[1]));
}

PRIMITIVE(check_result, "(%check-result callback obj)",
          "Raises unless the callback can return obj.") {
    const c_type *type = ((const callback_head *)object_of(args[0]))->type;
    const signature *shape = signature_of(cx, type);
    return shape != NULL && make_fallback(cx, type->target, &shape->cif, args[1]) != NULL
               ? UNSPECIFIED
               : c_explain(cx, "result of callback %s", type->spelling);
}

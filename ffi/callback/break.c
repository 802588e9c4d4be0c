/* Keeps the latest failed callbacks, and hands a failing one to a holder: a Scheme procedure that
 * runs on the failing thread, above the failed frames, until it has a verdict. */
#include "ffi/callback/break.h"

#include "ffi/callback/fallback.h"
#include "ffi/callback/incoming-call.h"
#include "runtime/number/number.h"
#include "runtime/trace/report.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/value/symbol.h"
#include "runtime/value/vector.h"
#include "runtime/vm/boundary/runtime-to-scheme.h"
#include "runtime/vm/deadline/deadline.h"
#include "runtime/vm/threads/thread.h"

enum { FAILURES_KEPT = 16 };

/* What ROOT_FAILED_CALLBACKS holds, from the first failure or request on. Scheme never sees it. */
typedef struct {
    object_header header;
    value holder; /* for the next failure, or #f */
    atomic_size_t count;
    value latest[FAILURES_KEPT]; /* a ring of vectors, and of zeroes at first */
} failure_log;

static failure_log *log_if_any(const world *home) {
    const value found = slot_get(&home->roots[ROOT_FAILED_CALLBACKS]);
    return is_true(found) ? object_of(found) : NULL;
}

/* NULL if the heap is full. */
static failure_log *log_of(context *cx) {
    failure_log *made =
        log_if_any(cx->world) == NULL ? allocate_object(cx, KIND_INTERNAL, sizeof *made) : NULL;
    if (made != NULL) {
        made->holder = FALSE_VALUE;
        slot_replace(&cx->world->roots[ROOT_FAILED_CALLBACKS], FALSE_VALUE, object_value(made));
    }
    return log_if_any(cx->world);
}

static value holder_of(const context *cx) {
    const failure_log *log = log_if_any(cx->world);
    return log != NULL ? slot_get(&log->holder) : FALSE_VALUE;
}

void forget_hold(world *inherited) {
    failure_log *log = log_if_any(inherited);
    if (log != NULL) {
        log->holder = FALSE_VALUE;
    }
}

/* ---- Recording ---- */

/* Adds a vector that (foster private hold) takes apart, and returns it. */
static value record(context *cx, const activation *base, const transfer *what) {
    need_floating(entry_of(cx));
    const failure cause = failure_by(what);
    failure_log *log = log_of(cx);
    const scheme_thread *thread = log != NULL ? current_thread(cx) : NULL;
    if (thread == NULL) {
        return FAILED;
    }
    const size_t earlier = atomic_fetch_add(&log->count, 1);
    const value fields = LIST(cx, integer_from_uint64(cx, (uint64_t)earlier + 1),
                              integer_from_int64(cx, foster_clock()), thread->head.name,
                              callback_of(base), callback_arguments(cx, base), cause.raised,
                              string_from_c(cx, describe_failure(cx, &cause)), cause.trace);
    const value made = fields != FAILED ? vector_from_list(cx, fields) : FAILED;
    if (made != FAILED) {
        slot_set(&log->latest[earlier % FAILURES_KEPT], made);
    }
    return made;
}

/* ---- Holding ---- */

/* The thread's deadlines stand still meanwhile. An interrupt still ends the call. */
static value call_off_the_clock(context *cx, value procedure, value argument) {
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

/* Whether it ends this entry, with no handler left that might take it. An exit, an escape and an
 * interrupt are meant to. */
static bool is_accident(const activation *base, const transfer *what) {
    if (what->kind == TRANSFER_ABORT) {
        return !base->state.deadline.interrupted && what->depth == base->state.nesting.depth &&
               status_of_raised(what->raised) == FOSTER_TIMED_OUT;
    }
    return what->kind == TRANSFER_UNCAUGHT ||
           (what->kind == TRANSFER_RAISE &&
            (parent_of(base) == NULL || parent_of(base)->state.dynamic.handlers == NIL));
}

/* Gives the holder's verdict, (retry) or (return . value); or else #t. */
static value try_case(context *cx, const activation *base, const transfer *what) {
    const value stored = cx->condition;
    const transfer under_way = entry_of(cx)->transfer;
    const value failed = record(cx, base, what);
    const value holder = failed != FAILED && is_accident(base, what) ? holder_of(cx) : FALSE_VALUE;
    const value answer = is_true(holder) ? call_off_the_clock(cx, holder, failed) : FAILED;
    cx->condition = stored;
    entry_of(cx)->transfer = under_way;
    return is_pair(answer) ? answer : TRUE_VALUE;
}

static bool is_tried(const transfer *what) {
    return what->verdict != NULL;
}

void break_at_failure(context *cx, transfer *what) {
    if (!is_true(holder_of(cx)) || is_tried(what) || what->kind == TRANSFER_RAISE) {
        return;
    }
    const activation *base = current_activation(cx);
    while (parent_of(base) != NULL && !is_in_foreign_call(parent_of(base))) {
        base = parent_of(base);
    }
    if (callback_of(base) != ABSENT && is_accident(base, what)) {
        what->verdict = try_case(cx, base, what);
    }
}

verdict judge_failed_callback(context *cx, activation *base, value *result) {
    const transfer what = stored_transfer(cx);
    if (what.raised == ABSENT) {
        return VERDICT_FALL_BACK; /* a plain escape is no mishap */
    }
    const value answer = is_tried(&what) ? what.verdict : try_case(cx, base, &what);
    entry_of(cx)->transfer.verdict = NULL; /* a callback further out gets its own */
    if (!is_pair(answer) || base->state.deadline.interrupted) {
        return VERDICT_FALL_BACK;
    }
    restart_deadline(base);
    *result = cdr(answer);
    return is_symbol_named(car(answer), "retry") ? VERDICT_RETRY : VERDICT_RETURN;
}

/* ---- For (foster private hold) ---- */

PRIMITIVE(failed_callbacks, "(%failed-callbacks)", "The failures that are kept, in no order.") {
    const failure_log *log = log_if_any(cx->world);
    value found = NIL;
    for (size_t i = 0; log != NULL && i < FAILURES_KEPT; i++) {
        const value each = slot_get(&log->latest[i]);
        found = is_vector(each) ? cons(cx, each, found) : found;
    }
    return found;
}

PRIMITIVE(replace_holder, "(%replace-holder! old new)",
          "Has the next failure given to the procedure new, or to none for #f. False, and nothing "
          "changes, unless old was to have it.") {
    failure_log *log = log_of(cx);
    return log != NULL ? make_boolean(slot_replace(&log->holder, args[0], args[1])) : FAILED;
}

PRIMITIVE(check_result, "(%check-result callback obj)",
          "Raises unless the callback can return obj.") {
    const c_type *type = ((const callback_head *)object_of(args[0]))->type;
    const signature *shape = signature_of(cx, type);
    return shape != NULL && make_fallback(cx, type->target, &shape->cif, args[1]) != NULL
               ? UNSPECIFIED
               : c_explain(cx, "result of callback %s", type->spelling);
}

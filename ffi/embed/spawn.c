/* Starts native threads. Each runs its thunk in an entry of its own, as a host's thread would. */
#include "ffi/embed/request.h"
#include "runtime/text/print.h"
#include "runtime/value/buffer.h"
#include "runtime/value/pair.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"
#include "runtime/vm/boundary/scheme-to-host.h"
#include "runtime/vm/deadline/deadline.h"
#include "runtime/vm/sandbox/enter.h"
#include "runtime/vm/threads/thread.h"

/* How long a failed thread waits to be joined before it tells the failure hook, in nanoseconds. */
#define JOIN_TIMEOUT INT64_C(1000000000)

enum { LONGEST_NAME = 60 };

/* How a new thread tells its starter whether it could enter Scheme. The struct lies in the
 * starter's frame, which also keeps the thread's object alive until the answer comes. */
typedef struct {
    scheme_thread *thread;
    const world *home;
    int64_t deadline; /* for a sandbox's thread: that of the call which started it */
    foster_status status;
    _Atomic uint32_t answered;
} launch;

/* Wakes the starter. The caller must not use `plan` afterwards, since the starter may have
 * returned. */
static void answer(launch *plan, foster_status status) {
    plan->status = status;
    plan->answered = 1;
    foster_wake_one(&plan->answered);
}

/* The thread's name as C text, or `otherwise` if it has none. NULL, with a condition stored, on
 * failure. */
static const char *name_of(context *cx, const scheme_thread *self, const char *otherwise) {
    byte_buffer text = {0};
    if (!is_true(self->head.name)) {
        return otherwise;
    }
    return print_value(cx, &text, self->head.name, PRINT_DISPLAY, LONGEST_NAME) &&
                   buffer_append(cx, &text, "", 1)
               ? (const char *)text.bytes
               : NULL;
}

/* Waits up to JOIN_TIMEOUT for another thread to join this one. A shutdown cuts the wait short. */
static bool is_joined_soon(context *cx, scheme_thread *self) {
    const int64_t deadline = foster_clock() + JOIN_TIMEOUT;
    self->join_event.watchers++;
    while (!self->joined && !self->terminating && foster_clock() < deadline) {
        foster_thread_wait(cx->thread, &self->join_event.changes, 0, deadline);
        foster_thread_safepoint(cx->thread);
    }
    return self->joined;
}

/* Tells the failure hook. The entry stays open meanwhile, so that a shutdown waits for the hook. */
static void tell_host(context *cx) {
    foreign_call call;
    foreign_call_begin(cx, &call, FALSE_VALUE, true);
    status_report_blamed();
    foreign_call_end(cx, &call);
}

static void end_by_raise(context *cx, scheme_thread *self, const failure *what) {
    const char *name = name_of(cx, self, NULL);
    byte_buffer who = {0};
    const bool named = name != NULL && buffer_format(cx, &who, "in the thread %s%c", name, '\0');
    status_fail_entry(cx, what);
    status_blame(named ? (const char *)who.bytes : "in a thread");
    const value words = string_from_c(cx, status_latest_message());
    self->result = what->raised;
    self->failure = words != FAILED ? words : FALSE_VALUE;
    end_thread(self, THREAD_RAISED);
    if (!is_joined_soon(cx, self)) {
        tell_host(cx);
    }
}

static void run_thunk(context *cx, scheme_thread *self, int64_t deadline) {
    const bool may_run = self->sandbox == NULL ||
                         (begin_sandbox_call(cx, self->sandbox) && set_deadline(cx, deadline));
    /* A refund would put back the deadline that its own threads inherit, and so on without end. */
    modify(current_activation(cx))->sandboxed.has_had_refund = true;
    const value thunk = may_run ? self->thunk : FAILED;
    cx->parameters = self->parameters;
    self->thunk = FALSE_VALUE;
    self->parameters = NIL;
    const value result = run_procedure(cx, thunk, NULL, 0);
    const failure what = result != FAILED ? (failure){.raised = result} : entry_failure(cx);
    if (what.status == FOSTER_OK || what.status == FOSTER_EXITED) {
        self->result = what.raised;
        end_thread(self, THREAD_RETURNED);
    } else if (what.status == FOSTER_INTERRUPTED) {
        end_thread(self, THREAD_TERMINATED);
    } else {
        end_by_raise(cx, self, &what);
    }
}

/* The new thread's whole life in Scheme. `data` points to a pointer to the launch, which is set to
 * NULL here to show that the starter has been answered. */
static value run_new_thread(context *cx, request *call __attribute__((unused)), void *data) {
    launch **waiting = data;
    launch *plan = *waiting;
    scheme_thread *self = plan->thread;
    *waiting = NULL;
    if (cx->world != plan->home) {
        answer(plan, FOSTER_NOT_RUNNING);
        return UNSPECIFIED;
    }
    const int64_t deadline = plan->deadline;
    become_thread(cx, self);
    answer(plan, FOSTER_OK);
    if (self->terminating || (self->sandbox != NULL && self->sandbox->is_released)) {
        end_thread(self, THREAD_TERMINATED);
    } else {
        run_thunk(cx, self, deadline);
    }
    return UNSPECIFIED;
}

static void run_native_thread(void *data) {
    launch *waiting = data;
    const foster_status status = request_run(REQUEST(run_new_thread, &waiting), NULL);
    if (waiting != NULL) {
        answer(waiting, status);
    }
    foster_threads_refund(THREAD_COST);
}

typedef struct {
    const char *name;
    launch *plan;
    foster_status status;
} spawn_arguments;

static void spawn_outside(void *data) {
    spawn_arguments *arguments = data;
    arguments->status = foster_thread_spawn(arguments->name, 0, run_native_thread, arguments->plan);
    if (arguments->status != FOSTER_OK) {
        foster_threads_refund(THREAD_COST);
    }
}

/* The wait is short, and cannot be abandoned while the new thread may use `plan`. So requests are
 * put off until after it. */
static foster_status await_answer(context *cx, launch *plan) {
    uint32_t requests = 0;
    while (plan->answered == 0) {
        foster_thread_wait(cx->thread, &plan->answered, 0, FOSTER_NEVER);
        requests |= foster_thread_safepoint(cx->thread);
    }
    foster_thread_request(cx->thread, requests);
    return plan->status;
}

PRIMITIVE(thread_start, "(thread-start! thread)", "Starts a new thread, and returns it.") {
    EXPECT(is_thread, args[0], "a thread");
    launch plan = {
        .thread = as_thread(args[0]), .home = cx->world, .deadline = current_deadline(cx)};
    if (plan.thread->sandbox != NULL && !has_time_left(current_activation(cx))) {
        return fail(cx, ERROR_LIMIT, NIL,
                    "a sandbox cannot start a thread once its call is out of time");
    }
    const char *name = name_of(cx, plan.thread, "foster-thread");
    if (name == NULL) {
        return FAILED;
    }
    if (!foster_thread_charge(cx->thread, THREAD_COST)) {
        return out_of_memory(cx);
    }
    thread_stage fresh = THREAD_NEW;
    if (!atomic_compare_exchange_strong(&plan.thread->stage, &fresh, THREAD_STARTED)) {
        foster_threads_refund(THREAD_COST);
        return fail(cx, ERROR_GENERAL, LIST(cx, args[0]),
                    "expected a thread that has been neither started nor terminated, got");
    }
    spawn_arguments arguments = {name, &plan, FOSTER_OK};
    foster_thread_outside(cx->thread, spawn_outside, &arguments);
    const foster_status status =
        arguments.status == FOSTER_OK ? await_answer(cx, &plan) : arguments.status;
    if (status != FOSTER_OK) {
        end_thread(plan.thread, THREAD_TERMINATED);
    }
    /* A shutdown would have terminated it a moment later, so that is no error. */
    return status == FOSTER_OK || status == FOSTER_NOT_RUNNING
               ? args[0]
               : fail(cx, ERROR_LIMIT, NIL, "cannot start another thread: %s",
                      foster_status_text(status));
}

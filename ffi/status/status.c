/* Keeps each thread's last status and message, and tells the failure hook. */
#include "ffi/status/status.h"

#include "common/hook-slot.h"
#include "common/os/errors.h"
#include "ffi/os/host.h"
#include "ffi/status/copy-trace.h"
#include "runtime/text/standard.h"
#include "runtime/trace/report.h"
#include "runtime/vm/deadline/deadline.h"
#include "runtime/vm/state/vm-thread.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Thread_local foster_status thread_status;

static _Thread_local failure_record latest;

static hook_slot failure_hook;

/* A thread is inside the failure hook while its `hook_era` equals `current_era`. A hook on a fiber
 * may return on another thread, which cannot clear the first thread's variable. It advances
 * `current_era` instead. */
static _Thread_local uintptr_t hook_era;
static _Atomic uintptr_t current_era = 1;
static _Thread_local uintptr_t hook_frame;

/* Takes ownership of `message`, which is malloc'd so that it may have any length and survives a
 * shutdown. NULL stands for the status's own text. */
static void keep_message(char *message) {
    free(os_take_thread_text());
    os_keep_thread_text(message);
}

foster_status status_restore(foster_status status) {
    thread_status = status;
    vm_thread *thread = this_vm_thread();
    if (thread != NULL) {
        thread->may_have_failed = true;
    }
    return status;
}

static foster_status record(foster_status status, char *message) {
    keep_message(message);
    latest = (failure_record){latest.serial + 1, status, 0, EXIT_FAILURE, FOSTER_NEVER};
    return status_restore(status);
}

foster_status status_fail_plainly(foster_status status) {
    return record(status, NULL);
}

foster_status status_fail(foster_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *message = length >= 0 ? malloc((size_t)length + 1) : NULL;
    if (message != NULL) {
        va_start(arguments, format);
        (void)vsnprintf(message, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return record(status, message);
}

static int exit_code_of(value argument) {
    if (is_fixnum(argument)) {
        const intptr_t number = fixnum_of(argument);
        return number == (int)number ? (int)number : EXIT_FAILURE;
    }
    return argument == TRUE_VALUE ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Keeps the failure with the calling entry too, if that is on a fiber. By the time that its host
 * procedure passes the failure on, it may be on another thread, or this thread may have had other
 * fibers' failures. */
static void tell_fiber(const context *cx, const failure *what) {
    vm_entry *calling = outer_entry(entry_of(cx));
    if (calling != NULL && calling->on_fiber) {
        calling->fiber.status = what->status;
        calling->fiber.raised = what->raised;
    }
}

foster_status status_fail_entry(context *cx, const failure *what) {
    cx->is_unmetered = true; /* the message is short, and the host's */
    status_fail(what->status, "%s", describe_failure(cx, what));
    cx->is_unmetered = false;
    latest.deadline = current_deadline(cx);
    if (what->status == FOSTER_EXITED) {
        latest.exit_code = exit_code_of(what->raised);
    } else if (what->status != FOSTER_ESCAPED) {
        thread_values_of(cx)->last_raised = what->raised;
        thread_values_of(cx)->last_trace = what->trace;
        thread_values_of(cx)->last_sandbox = current_activation(cx)->sandbox;
        latest.raised_in = cx->world->generation;
        tell_fiber(cx, what);
    }
    return what->status;
}

void status_blame(const char *who) {
    const failure_record blamed = latest;
    status_fail(blamed.status, "%s: %s", who, status_latest_message());
    latest = blamed;
}

failure_record status_latest_failure(void) {
    return latest;
}

const char *status_latest_message(void) {
    const char *message = os_thread_text();
    return message != NULL ? message : foster_status_text(latest.status);
}

value status_latest_raised(const context *cx) {
    return latest.raised_in == cx->world->generation ? thread_values_of(cx)->last_raised : ABSENT;
}

/* Not inlined, so that its locals lie in the span. */
__attribute__((noinline)) static foster_status copy_last_trace(context *cx, foster_frame **out) {
    if (status_latest_raised(cx) == ABSENT) {
        return FOSTER_NOT_FOUND; /* it was raised in an earlier world */
    }
    return copy_trace(cx, thread_values_of(cx)->last_trace, out) ? FOSTER_OK : FOSTER_OUT_OF_MEMORY;
}

foster_status foster_last_trace(foster_frame **out) {
    if (out == NULL) {
        return FOSTER_INVALID_ARGUMENT;
    }
    *out = NULL;
    if (thread_status == FOSTER_OK || latest.raised_in == 0) {
        return FOSTER_NOT_FOUND;
    }
    context *cx;
    foster_status status = host_enter(&cx, __builtin_frame_address(0), ENTRY_CALL);
    if (status == FOSTER_OK) {
        status = copy_last_trace(cx, out);
        host_leave(cx);
    }
    return status;
}

/* How long printing a failure may wait for the reader of stderr once the call's deadline has
 * passed, in nanoseconds. */
#define HURRIED_REPORT_TIME INT64_C(10000000)

/* Prints the failure and its trace in one write, so that two threads' reports do not mingle. */
static void print_failure(const char *preface) {
    const bool is_over = latest.status == FOSTER_TIMED_OUT || latest.status == FOSTER_INTERRUPTED;
    const int64_t deadline = is_over ? 0 : latest.deadline;
    foster_frame *frames;
    foster_last_trace(&frames);
    const char *message = status_latest_message();
    size_t size = sizeof "foster: \n" + strlen(preface) + strlen(message);
    for (const foster_frame *each = frames; each != NULL; each = each->next) {
        size += strlen(each->text) + strlen("  \n");
    }
    char *text = malloc(size);
    if (text != NULL) {
        size_t used = (size_t)snprintf(text, size, "foster: %s%s\n", preface, message);
        for (const foster_frame *each = frames; each != NULL; each = each->next) {
            used += (size_t)snprintf(text + used, size - used, "  %s\n", each->text);
        }
    }
    const char *shown = text != NULL ? text : message;
    const int64_t soon = foster_clock() + HURRIED_REPORT_TIME;
    standard_put(stderr, shown, strlen(shown), deadline > soon ? deadline : soon);
    free(text);
    free(frames);
}

/* What is put back after the hook, which may call Foster and fail. */
typedef struct {
    failure_record failure;
    char *message;        /* the hook's own, which no other failure frees; or NULL */
    const uintptr_t *era; /* the first thread's variable, only to be compared */
    sys_errors host_errors;
} hook_call;

/* Not inlined: the compiler would reuse the addresses that thread-locals had before the hook. */
__attribute__((noinline)) static void return_from_hook(const hook_call *call) {
    const bool same_thread = call->era == &hook_era;
    if (same_thread) {
        hook_era = 0;
    } else {
        atomic_fetch_add(&current_era, 1);
    }
    const bool has_condition = same_thread && latest.serial == call->failure.serial;
    record(call->failure.status, call->message);
    latest.raised_in = has_condition ? call->failure.raised_in : 0;
    latest.exit_code = call->failure.exit_code;
    sys_errors_write(call->host_errors);
}

static void call_failure_hook(host_hook listener, sys_errors host_errors) {
    const hook_call call = {latest, os_take_thread_text(), &hook_era, host_errors};
    const foster_status status = call.failure.status;
    keep_message(call.message != NULL ? strdup(call.message) : NULL);
    hook_era = current_era;
    hook_frame = (uintptr_t)__builtin_frame_address(0);
    ((foster_failure_hook *)listener.function)(
        status, call.message != NULL ? call.message : foster_status_text(status), listener.data);
    return_from_hook(&call);
}

/* Whether the caller runs under the failure hook. The hook may have switched to another fiber,
 * whose failures it must still be told of, so the stack is checked too. */
static bool is_inside_hook(void) {
    if (hook_era != current_era) {
        return false;
    }
    const vm_thread *thread = this_vm_thread();
    if (thread == NULL) {
        return true;
    }
    const char *here = __builtin_frame_address(0);
    return on_own_stack(thread, (const void *)hook_frame)
               ? on_own_stack(thread, here)
               : hook_frame - (uintptr_t)here < FOSTER_STACK_RESERVE;
}

static void report(const char *preface) {
    const sys_errors host_errors = sys_errors_read();
    const host_hook listener = hook_get(&failure_hook);
    if (listener.function != NULL && !is_inside_hook()) {
        call_failure_hook(listener, host_errors);
    } else {
        print_failure(preface);
        sys_errors_write(host_errors);
    }
}

void status_report(void) {
    report("a callback failed: ");
}

void status_report_blamed(void) {
    report("");
}

foster_status foster_set_failure_hook(foster_failure_hook *function, void *data) {
    hook_set(&failure_hook, (host_hook){(foster_fn)function, data});
    return status_succeed();
}

foster_status foster_last_status(void) {
    return thread_status;
}

const char *foster_last_message(void) {
    return thread_status == FOSTER_OK ? "" : status_latest_message();
}

int foster_last_exit_code(void) {
    return thread_status == FOSTER_OK ? EXIT_SUCCESS : latest.exit_code;
}

/* Calls the host, and turns the status that it returns into a condition. */
#include "ffi/embed/host-call.h"

#include "ffi/status/status.h"
#include "runtime/value/condition.h"
#include "runtime/value/pair.h"
#include "runtime/vm/boundary/scheme-to-host.h"
#include "runtime/vm/state/vm-thread.h"

/* The kind of condition that gives a host this status again. */
static error_kind kind_for(foster_status status) {
#define STATUS_OF_KIND(kind, name, status) [kind] = (status),
    static const foster_status statuses[] = {ERROR_KINDS(STATUS_OF_KIND)};
#undef STATUS_OF_KIND
    for (size_t kind = 0; status != FOSTER_RAISED && kind < COUNT_OF(statuses); kind++) {
        if (statuses[kind] == status) {
            return (error_kind)kind;
        }
    }
    return ERROR_FOREIGN;
}

/* Stores the condition for a status that host code returned. If the status is that of an API call
 * made since `serial_before`, that call's failure is passed on, even if calls that succeeded have
 * followed it, as for cleaning up. */
static void raise_status(context *cx, foster_status status, uint64_t serial_before) {
    const vm_entry *entry = entry_of(cx);
    const failure_record latest = status_latest_failure();
    const bool passed_on = latest.serial != serial_before && latest.status == status;
    const value raised = passed_on ? status_latest_raised(cx) : ABSENT;
    if (entry->fiber.status == status) {
        fail_with(cx, entry->fiber.raised);
    } else if (raised != ABSENT) {
        fail_with(cx, raised);
    } else {
        fail(cx, kind_for(status), NIL, "%s",
             passed_on ? status_latest_message() : foster_status_text(status));
    }
}

static void forget_failure(context *cx) {
    entry_of(cx)->fiber.status = FOSTER_OK;
    entry_of(cx)->fiber.raised = NULL;
}

bool call_host(context *cx, host_code *body, void *data, value kept) {
    const uint64_t serial_before = status_latest_failure().serial;
    const uint64_t thread_before = thread_of(cx)->id;
    foreign_call call;
    forget_failure(cx);
    foreign_call_begin(cx, &call, kept, false);
    const foster_status status = body(data);
    if (!foreign_call_end(cx, &call)) {
        return false;
    }
    if (status != FOSTER_OK) {
        /* Each thread counts its own failures, from 1. */
        raise_status(cx, status, thread_of(cx)->id == thread_before ? serial_before : 0);
    }
    forget_failure(cx);
    return status == FOSTER_OK;
}

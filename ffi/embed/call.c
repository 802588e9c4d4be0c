/* foster_call. Like a callback, it enters as light code, and leaves the floating-point environment
 * alone until the procedure needs it. It goes on as an ordinary request only where it must. */
#include "ffi/embed/gift.h"
#include "ffi/embed/reference-tables.h"
#include "ffi/embed/request.h"
#include "ffi/status/status-inline.h"
#include "runtime/value/flonum.h"
#include "runtime/value/light.h"
#include "runtime/value/vector.h"
#include "runtime/vm/boundary/host-to-scheme-inline.h"
#include "runtime/vm/run/run-procedure-inline.h"
#include "runtime/vm/sandbox/enter.h"

/* A call with more arguments than this gathers them in the heap. */
enum { MOST_ARGUMENTS_ON_STACK = 16 };

/* Ends the call as a request does, given what its procedure returned. */
static foster_status finish(context *cx, const request *self, value outcome, foster_ref *result) {
    foster_ref made = FOSTER_NONE;
    const foster_status status = request_finish(cx, self, outcome, result != NULL ? &made : NULL);
    if (result != NULL) {
        *result = made;
    }
    return status;
}

/* Puts the entry in the state that a request starts in. */
static request become_request(context *cx) {
    end_light(cx);
    need_floating(current_activation(cx));
    return (request){.function = "foster_call"};
}

/* Takes any number of arguments, and says which reference is wrong. */
__attribute__((noinline)) static foster_status call_slowly(context *cx, foster_ref procedure,
                                                           const foster_ref *args, size_t count,
                                                           foster_ref *result) {
    request self = become_request(cx);
    const value callee =
        given_value_that(cx, &self, procedure, "procedure", is_procedure, "a procedure");
    const value values = callee != FAILED ? given_values(cx, &self, args, count, "args") : FAILED;
    const value outcome =
        values != FAILED ? run_procedure(cx, callee, as_vector(values)->items, count) : FAILED;
    return finish(cx, &self, outcome, result);
}

__attribute__((noinline)) static foster_status finish_slowly(context *cx, value outcome,
                                                             foster_ref *result) {
    const request self = become_request(cx);
    return finish(cx, &self, outcome, result);
}

/* False if there are too many arguments, or if one is anything but a live handle. A procedure that
 * is given a flonum will probably need floating point, which costs less to set up here than from
 * machine code. */
static inline bool gather_arguments(activation *self, const handle_table *references,
                                    const foster_ref *args, size_t count,
                                    value values[MOST_ARGUMENTS_ON_STACK]) {
    if (UNLIKELY(count > MOST_ARGUMENTS_ON_STACK) || UNLIKELY(args == NULL && count != 0)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        values[i] = handle_get(references, args[i]);
        if (UNLIKELY(values[i] == ABSENT)) {
            return false;
        }
        if (is_immediate_flonum(values[i])) {
            need_floating(self);
        }
    }
    return true;
}

static inline bool enter_with_arguments(context *cx, sandbox *box, const foster_ref *args,
                                        const value *values, size_t count) {
    bool entered = enter_sandbox(cx, box);
    for (size_t i = 0; entered && i < count; i++) {
        entered = receive_gift(cx, args[i], values[i]);
    }
    return entered;
}

/* Whether only reference_make will do for the result of a procedure that has that origin. */
static inline bool may_need_origin(value origin, value outcome) {
    return is_heap_value(outcome) && (origin != NULL || own_sandbox(outcome) != NULL);
}

/* Not inlined, so that its locals lie in the span that the collector scans. It writes `result`
 * last, since that may point to one of the arguments. */
__attribute__((noinline)) static foster_status call_managed(vm_entry *entry, foster_ref procedure,
                                                            const foster_ref *args, size_t count,
                                                            foster_ref *result) {
    context *cx = &entry->cx;
    handle_tables *tables = handle_tables_of(cx->world);
    value origin = NULL;
    const value callee = handle_read(&tables->references, procedure, &origin);
    value values[MOST_ARGUMENTS_ON_STACK];
    if (UNLIKELY(!is_procedure(callee)) ||
        !gather_arguments(&entry->base, &tables->references, args, count, values)) {
        return call_slowly(cx, procedure, args, count, result);
    }
    if (origin != NULL &&
        !enter_with_arguments(cx, sandbox_of_origin(origin), args, values, count)) {
        return finish_slowly(cx, FAILED, result);
    }
    const value outcome = run_procedure_inline(cx, &entry->base, callee, values, count);
    if (UNLIKELY(outcome == FAILED)) {
        return finish_slowly(cx, outcome, result);
    }
    if (result != NULL) {
        const foster_ref made =
            UNLIKELY(is_values(outcome) || entry->on_fiber || may_need_origin(origin, outcome))
                ? FOSTER_NONE
                : reference_try_make(tables, entry->thread, outcome);
        if (UNLIKELY(made == FOSTER_NONE)) {
            return finish_slowly(cx, outcome, result);
        }
        *result = made;
    }
    return status_succeed_on(entry->thread);
}

foster_status foster_call(foster_ref procedure, const foster_ref *args, size_t count,
                          foster_ref *result) {
    vm_entry *entry = NULL;
    foster_status status = host_enter_as(&entry, __builtin_frame_address(0), ENTRY_CALL, true);
    if (UNLIKELY(status != FOSTER_OK)) {
        if (result != NULL) {
            *result = FOSTER_NONE;
        }
        return status_fail_plainly(status);
    }
    status = call_managed(entry, procedure, args, count, result);
    host_leave_inline(entry);
    return status;
}
